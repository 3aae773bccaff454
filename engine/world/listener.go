package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
)

// Event is something that happens between bodies.
type Event int

// The events. In Enter and Leave, the Hit's A is the sensor.
const (
	Collision Event = iota
	Enter
	Leave
)

// Hit describes an event. The bodies are already in their state after it.
type Hit struct {
	Time    float64
	A, B    *Body  // B is nil at a plane or a wall
	Surface string // the name of that plane or wall
	Point   vec.Vec3
	Normal  vec.Vec3 // the way that A was pushed
	Speed   float64  // of closing, along the normal
	Impulse float64
}

// Listener is told of one kind of event.
type Listener struct {
	engine.Handle
	event    Event
	callback func(Hit) error
}

// Listen calls a function at each event of one kind, in order of time. It may change the world in any way.
// If it removes one of the bodies, later listeners are still told of the event.
func (w *World) Listen(event Event, callback func(Hit) error) *Listener {
	l := &Listener{event: event, callback: callback}
	w.listeners.Add(w.model, l)
	return l
}

// notify tells the listeners of an event.
func (r *impactResolver) notify(event Event, c *collision) error {
	w := r.world
	listeners := w.listeners.Live()
	if !slices.ContainsFunc(listeners, func(l *Listener) bool { return l.event == event }) {
		return nil
	}
	hit := Hit{
		Time: w.Time(), A: c.a, B: c.b, Surface: c.surfaceName(),
		Point: c.point, Normal: c.normal, Speed: math.Abs(c.closing), Impulse: c.impulse,
	}
	if c.isAnalytic() {
		hit.Point = c.analyticPoint(c.normal)
	}
	if c.b != nil && c.b.traits.Sensor {
		hit.A, hit.B, hit.Normal = c.b, c.a, hit.Normal.Neg()
	}
	suspects := w.layout.movable
	if r.events > thoroughProbes && len(suspects) > smallSet {
		suspects = []*Body{c.a, c.b}
	}
	return w.step.runGuarded(suspects, func() error {
		return w.model.Event(func() error {
			for _, l := range listeners {
				if l.event == event && l.Alive() {
					if err := l.callback(hit); err != nil {
						return err
					}
				}
			}
			return nil
		})
	})
}

// surfaceName is that of the plane, or "".
func (p pairing) surfaceName() string {
	if p.plane == nil {
		return ""
	}
	return p.plane.String()
}

// analyticPoint is where a meets the other thing: the middle of the patch, if they meet face to face.
func (p pairing) analyticPoint(normal vec.Vec3) vec.Vec3 {
	pos, shape := p.a.Pos(), p.a.traits.shape.Bounds()
	var offset vec.Vec3
	if p.b != nil {
		offset = p.a.world.Offset(pos, p.b.Pos())
	}
	point := pos.AddScaled(-shape.Radius, normal)
	for axis := range 3 {
		half, along := shape.Half.At(axis), 0.0
		switch n := normal.At(axis); {
		case n > 0:
			along = -half
		case n < 0:
			along = half
		case p.b != nil:
			reach := p.b.traits.shape.Bounds().Half.At(axis)
			along = (max(offset.At(axis)-reach, -half) + min(offset.At(axis)+reach, half)) / 2
		}
		point = point.With(axis, point.At(axis)+along)
	}
	return point
}

// HasListeners implements engine.EventSource.
func (f flow) HasListeners() bool { return len(f.listeners.Live()) > 0 }
