package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/nbody"
	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/vec"
)

// The SI values of the constants (CODATA 2022).
const (
	NewtonG  = 6.67430e-11
	CoulombK = 8.9875517862e9
)

// Gravitation attracts every pair of bodies.
//
//	U = −G m₁ m₂ / √(r² + Softening²)
type Gravitation struct {
	On           Selection
	G, Softening float64
	// Tree sums in n log n time and approximately: a cell narrower than Theta times its distance acts as one mass.
	Tree  bool
	Theta float64
}

// Coulomb is the force between every pair of charged bodies.
//
//	U = K q₁ q₂ / √(r² + Softening²)
type Coulomb struct {
	On           Selection
	K, Softening float64
}

func init() {
	registerForce("gravitation", func(a *Archive, r *checkpoint.Record, g *Gravitation) {
		a.ExchangeSelection(r, &g.On)
		r.Number("g", &g.G)
		r.Number("softening", &g.Softening)
		r.Bool("tree", &g.Tree)
		r.Number("theta", &g.Theta)
	})
	registerForce("coulomb", func(a *Archive, r *checkpoint.Record, c *Coulomb) {
		a.ExchangeSelection(r, &c.On)
		r.Number("k", &c.K)
		r.Number("softening", &c.Softening)
	})
}

// Validate implements ForceDef.
func (g Gravitation) Validate(w *World) error {
	if g.Tree && !(g.Theta > 0 && g.Theta <= 1) {
		return fmt.Errorf("theta must be above 0 and at most 1, not %g", g.Theta)
	}
	return cmp.Or(g.On.Validate(w), checkFinite("G", g.G), checkNonNegative("softening", g.Softening))
}

// Validate implements ForceDef.
func (c Coulomb) Validate(w *World) error {
	return cmp.Or(c.On.Validate(w), checkFinite("k", c.K), checkNonNegative("softening", c.Softening))
}

// Flags implements ForceDef.
func (Gravitation) Flags() Flags { return 0 }

// Flags implements ForceDef.
func (Coulomb) Flags() Flags { return 0 }

// Includes implements PairLaw.
func (g Gravitation) Includes(b *Body) bool { return g.general().Includes(b) }

// Includes implements PairLaw.
func (c Coulomb) Includes(b *Body) bool { return c.general().Includes(b) }

// Apply implements Law.
func (g Gravitation) Apply(s *Stage) error { return g.general().Apply(s) }

// Apply implements Law.
func (c Coulomb) Apply(s *Stage) error { return c.general().Apply(s) }

// PotentialEnergy implements Law.
func (g Gravitation) PotentialEnergy(w *World, only *Body) (float64, error) {
	return g.general().PotentialEnergy(w, only)
}

// PotentialEnergy implements Law.
func (c Coulomb) PotentialEnergy(w *World, only *Body) (float64, error) {
	return c.general().PotentialEnergy(w, only)
}

func (g Gravitation) general() inverseSquare {
	law := inverseSquare{on: g.On, constant: -g.G, softening: g.Softening}
	if g.Tree {
		law.theta = g.Theta
	}
	return law
}

func (c Coulomb) general() inverseSquare {
	return inverseSquare{on: c.On, electric: true, constant: c.K, softening: c.Softening}
}

// inverseSquare is either law. A positive constant repels.
type inverseSquare struct {
	on                  Selection
	electric            bool
	constant, softening float64
	theta               float64 // 0 for the direct sum
}

// sources is the scratch space in which such a law is summed.
type sources struct {
	law    nbody.Law
	theta  float64
	bodies []*Body
	cloud  nbody.Cloud
	direct nbody.Direct
	tree   nbody.Tree
}

func (l inverseSquare) strength(b *Body) float64 {
	if l.electric {
		return b.traits.Charge
	}
	return b.Mass()
}

func (l inverseSquare) Includes(b *Body) bool {
	return l.on.Has(b) && (!l.electric || l.strength(b) != 0)
}

func (l inverseSquare) isSource(b *Body) bool { return l.on.Has(b) && l.strength(b) != 0 }

func (l inverseSquare) Apply(s *Stage) error {
	if !slices.ContainsFunc(s.bodies, l.Includes) {
		return nil
	}
	from := l.gather(s.world, &s.world.scratch.sources)
	err := from.sum(s.world, nbody.Forces)
	if err != nil {
		return err
	}
	finite := true
	for i, b := range from.bodies {
		force := from.cloud.Force(i)
		s.AddForce(b, force)
		if finite && !force.Finite() {
			finite = false
			err = l.checkApart(from, i)
		}
	}
	if err == nil && s.world.layout.testParticles > 0 && !l.electric {
		return l.attractTestParticles(s, from)
	}
	return err
}

func (l inverseSquare) PotentialEnergy(w *World, only *Body) (float64, error) {
	if only == nil {
		return l.gather(w, &w.scratch.sources).potential(w)
	}
	var total numeric.Sum
	if l.isSource(only) {
		pos, scale := only.Pos(), l.constant*l.strength(only)
		for _, b := range w.bodies.Live() {
			if b != only && l.isSource(b) {
				total.Add(scale * l.strength(b) / math.Sqrt(w.Offset(pos, b.Pos()).Len2()+l.softening*l.softening))
			}
		}
	}
	return total.Value(), nil
}

// gather notes the law, and where its bodies now are.
func (l inverseSquare) gather(w *World, s *sources) *sources {
	bodies := w.bodies.Live()
	s.law = nbody.Law{Constant: l.constant, Softening: l.softening, Period: w.bounds.Period}
	s.theta = l.theta
	s.bodies = slices.Grow(s.bodies[:0], len(bodies))
	s.cloud.Reset(len(bodies))
	for _, b := range bodies {
		if l.isSource(b) {
			s.bodies = append(s.bodies, b)
			s.cloud.Add(w.bounds.Wrap(b.Pos()), l.strength(b))
		}
	}
	return s
}

func (s *sources) sum(w *World, want nbody.Quantity) error {
	switch {
	case s.theta == 0:
		return s.direct.Sum(w.model, &s.cloud, s.law, want)
	case s.law.Period != vec.Vec3{}:
		return errors.New(`gravitation's tree does not reach round wrapped bounds; use method = "direct"`)
	}
	return s.tree.Sum(w.model, &s.cloud, s.law, s.theta, want)
}

func (s *sources) potential(w *World) (float64, error) {
	if err := s.sum(w, nbody.Energies); err != nil {
		return 0, err
	}
	var total numeric.Sum
	for _, term := range s.cloud.Energies() {
		total.Add(term)
	}
	return total.Value(), nil
}

// checkApart names two bodies at one point, if that is why the force on the one numbered i is not finite.
func (l inverseSquare) checkApart(from *sources, i int) error {
	name := "gravitation"
	if l.electric {
		name = "the Coulomb force"
	}
	for j, other := range from.bodies {
		if l.softening == 0 && j != i && from.cloud.Pos(j) == from.cloud.Pos(i) {
			return coincident(from.bodies[i], other, name+" is infinite", ", or give the force some softening")
		}
	}
	return nil
}
