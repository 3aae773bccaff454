package world

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// Target is what a thrust aims at: the Body if that is not nil, else the result of Moving if that is not nil, else the Point.
type Target struct {
	Body   *Body
	Moving func(w *World, t float64) (vec.Vec3, error)
	Point  vec.Vec3
	// Source is free for what stands for Moving in a scripting language.
	Source any
}

// Thrust turns bodies to face a target and pushes them towards it. It stops if the target is removed.
type Thrust struct {
	On     Selection
	Force  float64
	Toward Target
}

func init() {
	registerForce("thrust", func(a *Archive, r *checkpoint.Record, t *Thrust) {
		a.ExchangeSelection(r, &t.On)
		r.Number("force", &t.Force)
		a.Refer(r.Child("toward"), &t.Toward.Body)
		r.Vec("toward_point", &t.Toward.Point)
	})
}

// Validate implements ForceDef.
func (t Thrust) Validate(w *World) error {
	if !t.Toward.Point.Finite() {
		return fmt.Errorf("toward must be finite, not %v", t.Toward.Point)
	}
	if b := t.Toward.Body; b != nil && b.world != w {
		return w.checkOwn(b)
	}
	return cmp.Or(t.On.Validate(w), checkFinite("force", t.Force))
}

// Flags implements ForceDef.
func (t Thrust) Flags() Flags {
	if t.Toward.Moving != nil {
		return DoesWork | Scripted
	}
	return DoesWork
}

// In is where the target is at a world's present time, and false if it has been removed.
func (t Target) In(w *World) (point vec.Vec3, exists bool, err error) {
	switch {
	case t.Body != nil:
		return t.Body.Pos(), t.Body.Alive(), nil
	case t.Moving != nil:
		point, err = t.Moving(w, w.Time())
		return point, err == nil, err
	}
	return t.Point, true, nil
}

// Apply implements Law.
func (t Thrust) Apply(s *Stage) error {
	for _, b := range s.Bodies(t.On) {
		s.focus = b
		target, exists, err := t.Toward.In(s.world)
		if !exists {
			return err
		}
		s.AddForce(b, s.world.inPlane(s.world.Offset(s.pos[b.index], target)).Unit().Scale(t.Force))
	}
	return nil
}

// PotentialEnergy implements Law.
func (Thrust) PotentialEnergy(*World, *Body) (float64, error) { return 0, nil }

// Facing is the direction in which a thrust has turned the body, and false if none acts on it.
func (b *Body) Facing() (direction vec.Vec3, steered bool, err error) {
	w := b.world
	w.layout.update()
	err = w.model.WithoutSideEffects(func() error {
		for _, f := range w.layout.fields {
			if thrust, ok := f.def.(Thrust); ok && thrust.On.Has(b) && b.moves() && thrust.Toward.Body != b {
				target, exists, err := thrust.Toward.In(w)
				direction, steered = w.inPlane(w.Offset(b.Pos(), target)).Unit(), exists
				return err
			}
		}
		return nil
	})
	return direction, steered, err
}
