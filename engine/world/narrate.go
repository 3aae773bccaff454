package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/english"
)

// DefaultHardSpeed is the closing speed, in m/s, above which an impact is hard.
const DefaultHardSpeed = 1.5

// Narration says which impacts to tell of.
type Narration struct {
	On   Selection
	Hard float64 // the closing speed above which an impact is hard
}

// Narrator is a Listener that tells of impacts.
type Narrator struct {
	*Listener
	world   *World
	setting *Narration
}

// Narration is what it tells of.
func (n *Narrator) Narration() Narration { return *n.setting }

// SetNarration changes that.
func (n *Narrator) SetNarration(narration Narration) error {
	err := narration.On.Validate(n.world)
	if err == nil {
		engine.Set(n.world.model, &n.setting, &narration)
	}
	return err
}

// Narrate puts each impact of the chosen bodies into a sentence.
func (w *World) Narrate(narration Narration, say func(sentence string) error) (*Narrator, error) {
	if err := narration.On.Validate(w); err != nil {
		return nil, err
	}
	n := &Narrator{world: w, setting: &narration}
	var told []Hit // the other walls of a corner, whose own impacts are still to come
	n.Listener = w.Listen(Collision, func(hit Hit) error {
		narration := n.setting
		const sameInstant = 1e-9 // of a frame
		told = slices.DeleteFunc(told, func(other Hit) bool { return math.Abs(other.Time-hit.Time) > sameInstant*w.DT() })
		index := slices.IndexFunc(told, func(other Hit) bool { return other.A == hit.A && other.Surface == hit.Surface })
		if index >= 0 {
			told = slices.Delete(told, index, index+1)
			return nil
		}
		if !narration.On.Has(hit.A) && (hit.B == nil || !narration.On.Has(hit.B)) {
			return nil
		}
		corner := otherWallsHit(hit)
		told = append(told, corner...)
		return say(narration.sentence(append([]Hit{hit}, corner...)))
	})
	return n, nil
}

// otherWallsHit is the other walls that a body is running into at the instant of a hit on one.
func otherWallsHit(hit Hit) (others []Hit) {
	w := hit.A.world
	pos, vel := w.motionOf(hit.A)
	for _, wall := range w.bounds.walls {
		p := pairing{a: hit.A, plane: wall}
		closing := -wall.def.Normal.Dot(vel)
		if hit.B == nil && p.constraint() == nil && closing > roundOff*norm1(vel) && p.gap(pos, vec.Vec3{}).Width <= p.slop(pos, vel) {
			others = append(others, Hit{Time: hit.Time, A: hit.A, Surface: wall.String(), Normal: wall.def.Normal, Speed: closing})
		}
	}
	return others
}

func (n Narration) sentence(hits []Hit) string {
	first := hits[0]
	var things, axes []string
	var velocity vec.Vec3
	for _, hit := range hits {
		things = append(things, "the "+hit.Surface)
		velocity = velocity.AddScaled(hit.Speed, hit.Normal)
	}
	// An axis is named if it takes a tenth of an impact, which is what shows in a dent.
	const notable = 0.1
	for axis, name := range []string{"x", "y", "z"} {
		if slices.ContainsFunc(hits, func(hit Hit) bool { return hit.Normal.At(axis)*hit.Normal.At(axis) >= notable }) {
			axes = append(axes, name)
		}
	}
	subject, object := first.A, english.List(things)
	switch {
	case len(hits) > 1:
		object = "the corner of " + object
	case first.B != nil && first.A.moves():
		object = first.B.String()
	case first.B != nil:
		subject, object = first.B, first.A.String()
	}
	manner := "gently"
	if velocity.Len() > n.Hard {
		manner = "hard"
	}
	var dented []string
	for _, b := range []*Body{first.A, first.B} {
		if b != nil && b.traits.Deform != (Deform{}) {
			dented = append(dented, b.String())
		}
	}
	result := ""
	switch {
	case len(dented) == 2:
		result = ", and both dent"
	case len(dented) == 1 && dented[0] == subject.String():
		result = ", and dents"
	case len(dented) == 1:
		result = ", and dents it"
	}
	return fmt.Sprintf("t = %.4g s: %v hits %s %s, at %.3g m/s%s along %s.",
		first.Time, subject, object, manner, velocity.Len(), result, english.List(axes))
}
