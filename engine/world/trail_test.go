package world_test

import (
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

func TestATrailTurnsWhereAnEventTurnedItsBody(t *testing.T) {
	s := newScene(t, 1)
	s.must(s.SetDT(0.4))
	b := s.add(func(b *world.BodyDef) { b.Vel, b.Trail = vec.XY(1, 0), 10 })
	_, err := s.At(1, func() error { return b.SetVel(vec.XY(-1, 0)) })
	s.must(err)
	s.step(5)
	if !slices.ContainsFunc(b.Trail(), func(point vec.Vec3) bool { return point.X > 1-1e-12 }) {
		t.Errorf("the trail is %v", b.Trail())
	}
}
