package agent

import (
	"math/rand/v2"

	"github.com/simsh/simsh/engine/world"
)

// Ask gives each body of a group a turn, in an order drawn from the world's stream. The empty name stands for all bodies.
// One that has left the group or the world before its turn is skipped, and one that joins meanwhile gets none.
func Ask(w *world.World, group string, turn func(*world.Body) error) error {
	if core := w.Core(); !core.Watching() {
		if err := core.BeforeChange(); err != nil { // of the stream
			return err
		}
	}
	bodies, members := w.BodiesIn(group), world.Group(group)
	rand.New(w.Random()).Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] })
	for _, b := range bodies {
		if !members.Has(b) {
			continue
		}
		if err := turn(b); err != nil {
			return err
		}
	}
	return nil
}
