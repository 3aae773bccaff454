package live

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots/web"
)

// Input is one person's keys and pointer. They change only between frames.
type Input struct {
	Keys    Keys
	Pointer Pointer
}

// newInput makes an Input that records in reads which parts of it the script has read.
func newInput(reads *web.Reads) *Input {
	return &Input{Keys: Keys{reads: reads}, Pointer: Pointer{reads: reads}}
}

// Keys are those that are held.
type Keys struct {
	held web.KeySet
	// scripted are held by the script, until it or the viewer lets go of that very key.
	scripted web.KeySet
	// tapped have been pressed since the last frame. They count as held, or the quickest taps would be missed.
	tapped web.KeySet
	reads  *web.Reads
}

// Read tells a script whether a key is held.
func (k *Keys) Read(key web.KeySet) bool {
	k.reads.Keyboard = true
	k.reads.Keys |= key
	return k.down()&key != 0
}

// Held lists the keys without reading them for a script.
func (k *Keys) Held() []string { return k.down().Names() }

func (k *Keys) down() web.KeySet { return k.held | k.tapped | k.scripted }

// Set holds or releases a key for a script. A reset undoes what a model's callback has set.
func (k *Keys) Set(scope *engine.Scope, key web.KeySet, down bool) {
	type ownKey struct {
		keys *Keys
		key  web.KeySet
	}
	before := k.scripted & key
	scope.BeforeSharedChange(ownKey{k, key}, func() { k.scripted = k.scripted&^key | before })
	k.held &^= key
	k.tapped &^= key
	k.scripted &^= key
	if down {
		k.scripted |= key
	}
}

// hold replaces the keys that are held, and returns those that were not before.
func (k *Keys) hold(keys web.KeySet, frameComing bool) (pressed web.KeySet) {
	pressed = keys &^ k.held
	released := k.held &^ keys
	k.scripted &^= released
	k.held = keys
	k.tapped |= pressed
	if !frameComing {
		k.tapped = 0
	}
	return pressed
}

// Pointer is the mouse or a finger.
type Pointer struct {
	Pos          vec.Vec3
	Down, Active bool
	reads        *web.Reads
}

// Read gives the pointer to a script.
func (p *Pointer) Read() *Pointer {
	p.reads.Pointer = true
	return p
}

// ReadDown tells a script whether the button is held.
func (p *Pointer) ReadDown() bool {
	p.reads.Press = true
	return p.Read().Down
}

// move follows a Point or a Leave.
func (p *Pointer) move(command web.Command) {
	p.Active = command.Verb == web.Point
	p.Down = p.Active && command.Down
	if p.Active {
		p.Pos = vecOf(command.At)
	}
}

func (l *Loop) forgetTaps() {
	l.Input.Keys.tapped = 0
	for _, guest := range l.guests {
		guest.Keys.tapped = 0
	}
}

// Event is something that a viewer or a guest does.
type Event int

// The events, with what a listener is given.
const (
	KeyEvent   Event = iota // the key's name
	ClickEvent              // a vec.Vec3, and a *world.Body or nil
	JoinEvent               // a *Guest
	QuitEvent               // a *Guest
)

// Listener is an engine.ViewHook that is called for an event while its model is in view.
type Listener struct {
	Event Event
	Call  func(arguments ...any) error
	// Keys are those that its code is known to test for.
	Keys web.KeySet

	// known are the guests that it has been told of, and resets is the model's count of resets at that time.
	known  []*Guest
	resets int
}

// notify calls the listeners for an event on some views.
func (l *Loop) notify(views []*view, event Event, arguments ...any) error {
	for _, listener := range listenersOf(views, event) {
		if err := l.call(listener.Listener, arguments...); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loop) call(listener *Listener, arguments ...any) error {
	return l.handleInput(func() error { return listener.Call(arguments...) })
}

// handleInput runs a script's function for the viewer, so that Reset undoes its work even before the first frame.
func (l *Loop) handleInput(handler func() error) error {
	l.changed = true
	for _, v := range l.shown() {
		if err := v.model.Core().MarkStart(l.Host.Context()); err != nil {
			return err
		}
	}
	return l.Scope.HandleInput(handler)
}

type modelListener struct {
	*Listener
	model *engine.Model
}

func listenersOf(views []*view, event Event) (found []modelListener) {
	for _, v := range views {
		for _, listener := range engine.ViewHooks[*Listener](v.model.Core()) {
			if listener.Event == event {
				found = append(found, modelListener{listener, v.model.Core()})
			}
		}
	}
	return found
}
