package bindings

import (
	"io"
	"strings"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// writeReplay runs a model, and writes a page that plays it again, with its narration and charts.
func (w *Workbench) writeReplay(m model, given *declare.Given, to destination, script screenplay) (pictures int, err error) {
	s, err := w.newSubject(m, given)
	if err != nil {
		return 0, err
	}
	var said strings.Builder
	defer func(stdout io.Writer) { w.options.Stdout = stdout }(w.options.Stdout)
	w.options.Stdout = io.MultiWriter(w.options.Stdout, &said)

	_, err = w.save(to, func(file io.Writer) error {
		replay, err := web.NewReplay(file, script.rate)
		if err != nil {
			return err
		}
		// Each frame waits for the next, because the last carries the charts.
		var waiting *web.Frame
		pictures, err = s.shoot(script, 1, func() (err error) {
			if waiting != nil {
				if err := replay.Add(waiting); err != nil {
					return err
				}
			}
			if waiting, err = s.frame(script.interval); waiting.World != nil {
				waiting.World.TrailSpans = mapped(m.(*world.World).Bodies(), func(b *world.Body) float32 { return float32(b.Traits().Trail) })
			}
			waiting.Log, s.abridged = strings.FieldsFunc(said.String(), func(r rune) bool { return r == '\n' }), true
			said.Reset()
			return err
		})
		if err != nil {
			return err
		}
		waiting.Charts = s.charts()
		if err := replay.Add(waiting); err != nil {
			return err
		}
		return replay.Close()
	})
	return pictures, err
}
