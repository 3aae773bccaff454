package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/simsh/simsh/plots/web"
)

// Rerun is a page's pending request to run the script again, with the sliders' values. It cancels a context,
// so that it also ends a script that is too busy to take commands. It outlives each Loop, and is safe for concurrent use.
type Rerun struct {
	// Allowed says that there is a script to run again.
	Allowed bool

	mu      sync.Mutex
	pending bool
	values  map[string]float64
	speed   float64
	cancel  context.CancelFunc
}

// Intercept reports whether a command was a request to rerun, as Reset is during the script's own run.
// Any other is for the Loop. controls are those of the latest frame.
func (r *Rerun) Intercept(command web.Command, controls web.Controls) (bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	resetsScript := command.Verb == web.Reset && controls.Scripted && r.cancel != nil && r.Allowed
	switch verb := command.Verb; {
	case verb == web.Speed:
		r.speed = command.Value
		return false, nil
	case verb != web.Rerun && verb != web.Set && !resetsScript:
		return false, nil
	case !r.Allowed:
		return false, errors.New("there is no script to run again")
	case verb == web.Set:
		allows := func(slider web.Slider) bool {
			return slider.Name == command.Name && slider.Min <= command.Value && command.Value <= slider.Max
		}
		if !slices.ContainsFunc(controls.Sliders, allows) {
			return false, fmt.Errorf("no parameter %q has %g in its range", command.Name, command.Value)
		}
		if r.values == nil {
			r.values = map[string]float64{}
		}
		r.values[command.Name] = command.Value
	}
	r.pending = true
	if r.cancel != nil {
		r.cancel()
	}
	return true, nil
}

// Until calls work with a context that ends when a rerun is requested, and reports whether one has been.
func (r *Rerun) Until(ctx context.Context, work func(context.Context)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if pending := r.setCancel(cancel); !pending {
		work(ctx)
	}
	return r.setCancel(nil)
}

func (r *Rerun) setCancel(cancel context.CancelFunc) (pending bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancel = cancel
	return r.pending
}

// Begin clears the request, and returns the parameters that have been set since the last.
// It empties the page's queue of commands, but passes the viewer's speed on to the new run.
func (r *Rerun) Begin(commands chan web.Command) map[string]float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(commands) > 0 {
		<-commands
	}
	if r.speed != 0 {
		select {
		case commands <- web.Command{Verb: web.Speed, Value: r.speed}:
		default:
		}
	}
	values := r.values
	r.values = nil
	r.pending = false
	return values
}
