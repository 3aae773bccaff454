package world

import (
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
	event Event
	hear  func(Hit) error
}

// Listen calls a function at each event of one kind, in order of time. It may change the world in any way.
// If it removes one of the bodies, later listeners still hear of the event.
func (w *World) Listen(event Event, hear func(Hit) error) *Listener {
	l := &Listener{event: event, hear: hear}
	w.listeners.Add(w.Model, l)
	return l
}

func (w *World) report(event Event, p pairing, m *meeting, result blow) error {
	listeners := w.listeners.Live()
	if !slices.ContainsFunc(listeners, func(l *Listener) bool { return l.event == event }) {
		return nil
	}
	hit := Hit{Time: w.Time(), A: p.a, B: p.b, Point: result.point, Normal: m.gap.Normal, Speed: max(m.closing, -m.closing), Impulse: result.impulse}
	if p.isPlain() {
		hit.Point = w.touchPoint(p, m.gap.Normal)
	}
	if p.plane != nil {
		hit.Surface = p.plane.String()
	} else if p.b.traits.Sensor {
		hit.A, hit.B, hit.Normal = p.b, p.a, hit.Normal.Neg()
	}
	suspects := w.layout.movable
	if w.step.search.happened > thoroughProbes && len(suspects) > smallIsland {
		suspects = []*Body{p.a, p.b}
	}
	return w.guard(suspects, func() error {
		return w.Event(func() error {
			for _, l := range listeners {
				if l.event == event && l.Alive() {
					if err := l.hear(hit); err != nil {
						return err
					}
				}
			}
			return nil
		})
	})
}

// touchPoint is where a meets the other thing: the middle of the patch, if they meet face to face.
func (w *World) touchPoint(p pairing, normal vec.Vec3) vec.Vec3 {
	pos, shape := p.a.Pos(), p.a.shape()
	var offset vec.Vec3
	if p.b != nil {
		offset = w.Offset(pos, p.b.Pos())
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
			reach := p.b.shape().Half.At(axis)
			along = (max(offset.At(axis)-reach, -half) + min(offset.At(axis)+reach, half)) / 2
		}
		point = point.With(axis, point.At(axis)+along)
	}
	return point
}

// HasListeners implements engine.EventSource.
func (f flow) HasListeners() bool { return len(f.listeners.Live()) > 0 }
