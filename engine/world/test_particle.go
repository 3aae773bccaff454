package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// testMass is the inertia that the stepping gives a test particle, so that it can bounce. It is a power of two, and so cancels exactly.
const testMass = 0x1p-200

// isTestParticle reports whether it has no mass. Only gravity and gravitation move it, and it attracts nothing.
func (t *builtTraits) isTestParticle() bool { return t.Traits.Mass == 0 }

func (b *Body) isTestParticle() bool { return b != nil && b.traits.isTestParticle() }

func (b *Body) refuseForce(name string) error {
	return fmt.Errorf("%v has mass = 0, so %q would accelerate it without limit; only gravity and gravitation move a test particle. "+
		"Give it a mass, or leave it out of that force", b, name)
}

// checkTestParticles refuses a link or a pair law that has one. Stage.choose refuses the other laws.
func (l *layout) checkTestParticles() error {
	if l.testParticles == 0 {
		return nil
	}
	for _, f := range l.world.Forces() {
		_, isGravitation := f.law.(Gravitation)
		actsOn := func(b *Body) bool {
			return b.isTestParticle() && (f.isLink() || f.pairLaw != nil && !isGravitation && f.pairLaw.Includes(b))
		}
		bodies := l.bodies
		if f.isLink() {
			bodies = appendLinked(slices.Clone(f.linked), f.ends.A, f.ends.B)
		}
		if index := slices.IndexFunc(bodies, actsOn); index >= 0 {
			return bodies[index].refuseForce(f.Name())
		}
	}
	return nil
}

// attractTestParticles sums the pull of the massive bodies directly, in time that follows the product of the two counts.
func (l inverseSquare) attractTestParticles(s *Stage, from *sources) error {
	for _, b := range s.bodies {
		if !b.isTestParticle() || !l.on.Has(b) {
			continue
		}
		var pull vec.Vec3
		for i, source := range from.bodies {
			offset := s.world.Offset(from.cloud.Pos(i), s.pos[b.index])
			square := offset.Len2() + l.softening*l.softening
			if square == 0 {
				return coincident(b, source, "gravitation is infinite", ", or give the force some softening")
			}
			pull = pull.AddScaled(l.constant*source.traits.Mass/(square*math.Sqrt(square)), offset)
		}
		s.AddForce(b, pull.Scale(testMass))
	}
	return s.world.model.Interrupted()
}
