package world_test

import (
	"context"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// harmonicTrap pulls bodies to the origin.
type harmonicTrap struct {
	On world.Selection
	K  float64
}

func (h harmonicTrap) Validate(w *world.World) error { return h.On.Validate(w) }

func (harmonicTrap) Flags() world.Flags { return 0 }

func (h harmonicTrap) Apply(s *world.Stage) error {
	for _, b := range s.Bodies(h.On) {
		s.AddForce(b, b.Pos().Scale(-h.K))
	}
	return nil
}

func (h harmonicTrap) PotentialEnergy(w *world.World, only *world.Body) (float64, error) {
	return h.On.Sum(w, only, func(b *world.Body) (float64, error) { return h.K * b.Pos().Len2() / 2, nil })
}

// A law of your own. After half a period, π√(m/k), the body is on the far side with the same energy.
func ExampleLaw() {
	w := world.New()
	def := world.DefaultBody()
	def.Pos = vec.XY(1, 0)
	b, err := w.AddBody(def)
	check(err)
	_, err = w.AddForce(harmonicTrap{K: 4})
	check(err)

	check(w.Run(context.Background(), math.Pi/2))
	energy, err := w.Energy()
	check(err)
	fmt.Printf("x = %.3f m, %.3f J\n", b.Pos().X, energy)
	// Output: x = -1.000 m, 2.000 J
}
