// Package page holds what a live page shows, and takes its commands. It stands between a workbench and whatever carries the
// messages, and outlives each run of the script. Only the latest state is kept, so the script never waits for a page.
package page

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/plots/web"
)

// State is safe for concurrent use. With Open, IsOpen and Guests, it is a bindings.Page.
type State struct {
	wanted   atomic.Bool
	commands chan web.Command

	mu      sync.Mutex
	version int
	changed chan struct{} // closed at the next change; nil if nobody waits
	status  web.Status    // without the log and the figures
	frames  *Frames
	log     log
	figures []figure
	rerun   rerun
}

// Frames are those of one moment.
type Frames struct {
	List    []*web.Frame
	version int
	// Encoded is worked out once for all pages, and off the model's goroutine.
	Encoded func() []byte
}

// Update is all that has changed since some version.
type Update struct {
	Version int
	Status  web.Status
	Frames  *Frames
}

// New is the state of a page with nothing on it. The title is for a model that has none, and canRerun says that there is a script.
func New(title string, canRerun bool) *State {
	s := &State{commands: make(chan web.Command, maxQueuedCommands)}
	s.status = web.Status{Title: title, Rerun: canRerun, Busy: true, Controls: web.Controls{Speed: 1}}
	s.frames = newFrames(nil, 0)
	s.rerun.moved = map[string]bindings.MovedInput{}
	s.wanted.Store(true)
	return s
}

func newFrames(list []*web.Frame, version int) *Frames {
	return &Frames{List: list, version: version, Encoded: sync.OnceValue(func() (all []byte) {
		for _, frame := range list {
			encoded, err := frame.Encode()
			if err != nil {
				encoded, _ = (&web.Frame{Model: frame.Model, Title: err.Error()}).Encode()
			}
			all = append(all, encoded...)
		}
		return all
	})}
}

// change makes an edit under the lock, and wakes those who wait for one.
func (s *State) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version++
	edit()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// WantsFrames reports whether a page has asked for an update since the last Show.
func (s *State) WantsFrames() bool { return s.wanted.Load() }

// Show replaces the frames and the controls.
func (s *State) Show(frames []*web.Frame, controls web.Controls) {
	s.wanted.Store(false)
	s.change(func() {
		s.frames = newFrames(frames, s.version)
		s.status.Controls = controls
		s.status.Busy = false
		if controls.Playing {
			s.status.Failure = nil
		}
	})
}

// ShowInputs adds inputs, or updates them. Those of an earlier run stay until the next Show, since the viewer may be dragging one.
func (s *State) ShowInputs(inputs []web.Input) {
	s.change(func() {
		all := slices.Clone(s.status.Controls.Inputs)
		for _, in := range inputs {
			if i := slices.IndexFunc(all, func(other web.Input) bool { return other.Name == in.Name }); i >= 0 {
				all[i] = in
			} else {
				all = append(all, in)
			}
		}
		s.status.Controls.Inputs = all
	})
}

// ShowSharing says where guests join, and who has.
func (s *State) ShowSharing(sharing web.Sharing) { s.change(func() { s.status.Sharing = &sharing }) }

// Next waits until the state's version differs from after, or until ctx ends. A page that has seen no version gives a negative one.
func (s *State) Next(ctx context.Context, after int) Update {
	s.wanted.Store(true)
	if changed := s.changeAfter(after); changed != nil {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	update := Update{Version: s.version, Status: s.status, Frames: s.frames}
	update.Status.NewFrames = s.frames.version > after
	if s.log.version > after {
		update.Status.Log = new(s.log.String())
	}
	for _, f := range s.figures {
		update.Status.Figures = append(update.Status.Figures, f.Figure)
	}
	return update
}

// changeAfter is nil if the change has happened.
func (s *State) changeAfter(version int) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if version != s.version {
		return nil
	}
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// Encode gives the status, and then any new frames. The second part is shared, and must not be changed.
func (u Update) Encode() (status, frames []byte) {
	status, _ = u.Status.Encode() // Its numbers are all finite.
	if u.Status.NewFrames {
		frames = u.Frames.Encoded()
	}
	return status, frames
}
