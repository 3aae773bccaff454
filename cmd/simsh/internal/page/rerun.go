package page

import (
	"context"
	"maps"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/plots/web"
)

// rerun is a request to run the script again. It cancels a context, so that it also ends a script that is too busy to take commands.
type rerun struct {
	pending bool
	cancel  context.CancelFunc
	// These are the viewer's choices, which the next run keeps.
	moved map[string]bindings.MovedInput
	speed float64
}

// Rerun asks for the script to be run again.
func (s *State) Rerun() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rerun.pending = true
	if s.rerun.cancel != nil {
		s.rerun.cancel()
	}
}

// UntilRerun calls work with a context that ends when a rerun is asked for, and reports whether one has been.
func (s *State) UntilRerun(ctx context.Context, work func(context.Context)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if pending := s.setCancel(cancel); !pending {
		work(ctx)
	}
	return s.setCancel(nil)
}

func (s *State) setCancel(cancel context.CancelFunc) (pending bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rerun.cancel = cancel
	return s.rerun.pending
}

// SetRunning says whether the script is running.
func (s *State) SetRunning(running bool) { s.change(func() { s.status.Running = running }) }

// BeginRerun clears the page and the request for a new run, which keeps the viewer's speed. It gives the inputs that have been moved.
func (s *State) BeginRerun() (moved map[string]bindings.MovedInput) {
	s.change(func() {
		s.log = log{version: s.version}
		s.figures = nil
		s.status.Run++
		s.status.Busy = true
		s.status.Failure = nil
		s.status.Controls.Checks = web.Checks{}
		s.status.Controls.Recordings = nil
		for len(s.commands) > 0 {
			<-s.commands
		}
		if s.rerun.speed != 0 {
			select {
			case s.commands <- web.Command{Verb: web.Speed, Value: s.rerun.speed}:
			default:
			}
		}
		s.rerun.pending = false
		moved = maps.Clone(s.rerun.moved)
	})
	return moved
}
