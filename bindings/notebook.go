package bindings

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/plots"
)

// Output is something for a notebook to show, in each of the forms that it has.
type Output struct {
	Text string
	PNG  []byte
	HTML string
}

// replayGrace is how long a cell that has failed, or been interrupted, has for showing how its runs went.
const replayGrace = 5 * time.Second

// RunCell runs one cell of a notebook, which errors call by this name, and returns its values. A final semicolon hides them.
// The workbench must have Options.Notebook.
func (w *Workbench) RunCell(ctx context.Context, name, code string) (values []Output, err error) {
	// A cell is often edited and run again. It may then give a parameter another default, and must warn again.
	w.params = nil
	w.mistakes.largeAngles = false
	clear(w.warned)
	results, err := w.evalCell(ctx, name, code)
	if err == nil {
		err = w.doInHost(ctx, w.replays.play)
	}
	if err != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), replayGrace)
		defer cancel()
	}
	if err := cmp.Or(err, w.doInHost(ctx, w.replays.endCell)); err != nil {
		return nil, err
	}
	if strings.HasSuffix(strings.TrimSpace(code), ";") {
		results = nil
	}
	add := func(value Output) { values = append(values, value) }
	err = w.present(ctx, results, func(text string) { add(Output{Text: text}) },
		func(value glua.LValue) func() error { return w.richDisplayer(value, add) })
	return values, err
}

// evalCell also knows the prompt's words play and pause.
func (w *Workbench) evalCell(ctx context.Context, name, code string) ([]glua.LValue, error) {
	if word := strings.TrimSpace(code); (word == "play" || word == "pause") && w.host.Lookup(word) == glua.LNil {
		return nil, w.doInHost(ctx, func() error { return w.Play(word == "play") })
	}
	return w.host.EvalNamed(ctx, name, code)
}

// richDisplayer is nil for a value that a notebook shows as text.
func (w *Workbench) richDisplayer(value glua.LValue, show func(Output)) func() error {
	wrapper, isObject := value.(*glua.LUserData)
	if !isObject {
		return nil
	}
	switch object := wrapper.Value.(type) {
	case *plots.Figure:
		return func() error { return w.showInline(object, show) }
	case *table.Table:
		return func() error {
			show(Output{Text: object.String(), HTML: object.HTML()})
			return nil
		}
	}
	return nil
}

func (w *Workbench) showInline(f *plots.Figure, show func(Output)) error {
	w.mistakes.figureOutput = true
	var picture bytes.Buffer
	notes, err := f.Encode(&picture, plots.PNG)
	if err != nil {
		return err
	}
	for _, note := range notes {
		w.warn("%s", note)
	}
	show(Output{Text: describeFigure(f), PNG: picture.Bytes()})
	return nil
}
