package live

import (
	"slices"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/plots/web"
)

// Guest is a person or a program that has joined a shared run.
// Their keys and clicks do not call listeners, since a listener could reset the model.
type Guest struct {
	*Input
	Name string
	// Wrapper caches its Lua value.
	Wrapper any
	id      int
}

// readGuests brings the guests and their input up to date.
func (l *Loop) readGuests() {
	if l.Page == nil {
		return
	}
	var present []*Guest
	for _, now := range l.Page.Guests() {
		guest := xslices.Find(l.guests, func(g *Guest) bool { return g.id == now.ID })
		if guest == nil {
			guest = &Guest{Input: newInput(&l.guestReads), Name: now.Name, id: now.ID}
			l.changed = true
		}
		guest.Keys.hold(now.Keys, l.moving())
		guest.Pointer.move(now.Pointer)
		present = append(present, guest)
	}
	for _, guest := range l.guests {
		if !slices.Contains(present, guest) {
			guest.Keys.hold(0, false)
			guest.Pointer.move(web.Command{Verb: web.Leave})
			l.changed = true
		}
	}
	l.guests = present
}

// guestListeners lists the listeners that have missed a join or a quit. A reset undoes their work, so it makes every guest join again.
// Those for quitting come first, since a newcomer may have the name of a guest who has just left.
func (l *Loop) guestListeners() []modelListener {
	listeners := slices.Concat(listenersOf(l.shown(), QuitEvent), listenersOf(l.shown(), JoinEvent))
	return slices.DeleteFunc(listeners, func(listener modelListener) bool {
		if listener.resets != listener.model.Resets() {
			listener.resets = listener.model.Resets()
			listener.known = nil
		}
		return slices.Equal(listener.known, l.guests)
	})
}

func (l *Loop) guestEventsDue() bool { return len(l.guestListeners()) > 0 }

// notifyGuestListeners calls the listeners for those who have joined or quit. Each guest is noted first, so an error is not repeated.
func (l *Loop) notifyGuestListeners() error {
	for _, listener := range l.guestListeners() {
		for _, guest := range slices.Concat(listener.known, l.guests) {
			i := slices.Index(listener.known, guest)
			event := JoinEvent
			switch present := slices.Contains(l.guests, guest); {
			case present == (i >= 0):
				continue
			case present:
				listener.known = append(listener.known, guest)
			default:
				listener.known = slices.Delete(listener.known, i, i+1)
				event = QuitEvent
			}
			if event != listener.Event {
				continue
			}
			if err := l.call(listener.Listener, guest); err != nil {
				return err
			}
		}
	}
	return nil
}

// bodyStates are those of a world's bodies, or nil for another kind of model.
func bodyStates(m Model) (states []web.BodyState) {
	w, isWorld := m.(*world.World)
	if !isWorld {
		return nil
	}
	triple := func(v vec.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
	for _, b := range w.Bodies() {
		axis, angle := b.Rotation().AxisAngle()
		states = append(states, web.BodyState{
			ID: b.ID(), Name: b.Traits().Name, Pos: triple(b.Pos()), Vel: triple(b.Vel()), Angle: angle * axis.Z, Spin: b.Spin().Z,
		})
	}
	return states
}
