package bindings

import (
	"context"

	"github.com/simsh/simsh/bindings/internal/live"
	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/lua/declare"
)

type (
	// Page is the live page, as the server or another transport implements it.
	Page = live.Page
	// Rerun is a page's pending request to run the script again, in a new workbench.
	Rerun = live.Rerun
)

func newLiveLoop(w *Workbench) *live.Loop {
	return live.New(live.Config{
		Host: w.host, Page: w.options.Page, FollowAll: w.options.ViewAll, Sliders: w.sliders, Warn: w.warn,
		NewRenderer: func(m live.Model) (*picture.Renderer, error) { return newRenderer(w, m, nil) },
	})
}

// Play starts or pauses the model in view, or else the last one made.
func (w *Workbench) Play(on bool) error {
	if on {
		return w.live.Play(nil)
	}
	w.live.Pause()
	return nil
}

// Idle plays the model and serves the page until a request comes, which it returns. An error, or the end of ctx, pauses the model.
func (w *Workbench) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	return w.live.Idle(ctx, requests)
}

func declareView(w *Workbench, drawOptions []declare.Entry) {
	class := w.modelClass()
	declare.Method1(class, "view", "Shows the model on a live page in the browser, and paces its runs from now on. "+
		"The options are those of `draw`. A script that has opened the page waits at its end for Ctrl-C.",
		declare.Options(drawOptions...).Arg("options"),
		func(m model, given *declare.Given) (any, error) {
			if err := m.Core().CheckNotDrawing(); err != nil {
				return nil, err
			}
			if given == nil { // A model in view keeps its options.
				return nil, w.live.View(m, nil)
			}
			renderer, err := newRenderer(w, m, given)
			if err != nil {
				return nil, err
			}
			return nil, w.live.View(m, renderer)
		})
	declare.Method0(class, "play", "Runs the model behind the prompt, or on the live page once the script has ended. "+
		"At the prompt, `play` alone does it for the model in view.",
		func(m model) (any, error) { return nil, w.live.Play(m) })
	declare.Action0(class, "pause", "Ends `play`. At the prompt, `pause` alone does too, as does Ctrl-C.", func(m model) {
		if w.live.Shows(m) {
			w.live.Pause()
		}
	})
}
