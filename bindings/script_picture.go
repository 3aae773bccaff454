package bindings

import (
	"context"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/plots"
)

// ShowLatest shows a figure of the last model that was made, if there is one.
func (w *Workbench) ShowLatest(ctx context.Context) error {
	if w.live.Latest == nil {
		return nil
	}
	return w.host.Do(ctx, func(L *glua.LState) {
		var figure *plots.Figure
		renderer, err := newRenderer(w, w.live.Latest, nil)
		if err == nil {
			figure, err = renderer.Figure()
		}
		if err == nil {
			err = w.showFigure(figure)
		}
		if err != nil {
			w.host.Raise(L, err)
		}
	})
}
