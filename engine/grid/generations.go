package grid

import (
	"math"
	"sync/atomic"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// generations is Totalistic.Apply for whole rows.
type generations struct {
	rows
	rule         Totalistic
	neighborhood Neighborhood
	flags        [][3][]uint8 // by worker: 1 where three rows hold a 1, with a cell beyond each end
	invalidState atomic.Bool  // some cell holds what is not a state
}

// Apply implements Rule.
func (g *generations) Apply(cursor *Cursor) error {
	if threads := g.pool.Threads(); len(g.flags) < threads {
		g.flags = make([][3][]uint8, threads)
	}
	g.runParallel(cursor, g)
	if g.invalidState.Swap(false) {
		return g.rule.Apply(cursor) // which names the first
	}
	return nil
}

// Do implements engine.Task.
func (g *generations) Do(worker, block int) {
	top, bottom := g.span(block)
	flags := &g.flags[worker]
	above, here, below := g.flag(top-1, flags[0]), g.flag(top, flags[1]), flags[2]
	for y := top; y <= bottom; y++ {
		below = g.flag(y+1, below)
		g.stepRow(g.to.row(y), g.from.row(y), above, here, below)
		above, here, below = here, below, above
	}
	*flags = [...][]uint8{above, here, below}
}

func (g *generations) flag(y int, flags []uint8) []uint8 {
	width := g.from.Width
	flags = scratch.Resize(flags, width+2)
	clear(flags)
	for x, value := range g.at(y, nil) {
		var flag uint8
		if math.Float64bits(value) == math.Float64bits(1) { // which takes no branch
			flag = 1
		}
		flags[x+1] = flag
	}
	if g.from.Edges == Wrap {
		flags[0], flags[width+1] = flags[width], flags[1]
	}
	return flags
}

func (g *generations) stepRow(next, values []float64, above, here, below []uint8) {
	// The diagonals are all that the neighbourhoods differ in.
	var falling, rising uint8
	if g.neighborhood != VonNeumann {
		falling = 1
	}
	if g.neighborhood == Moore {
		rising = 1
	}
	states := g.rule.States
	makesOne := [...]uint16{g.rule.Birth, g.rule.Survival, 0}
	for x, value := range values {
		state := int(value)
		if uint(state) >= uint(states) || float64(state) != value {
			g.invalidState.Store(true)
			return
		}
		a, h, b := (*[3]uint8)(above[x:]), (*[3]uint8)(here[x:]), (*[3]uint8)(below[x:])
		count := a[1] + h[0] + h[2] + b[1] + falling*(a[0]+b[2]) + rising*(a[2]+b[0])
		// Cells follow no pattern that a processor could predict, so this is arithmetic and not branches.
		older := (state + 1) * min(state, states-1-state, 1)
		one := int(makesOne[min(state, 2)] >> (count & 15) & 1)
		next[x] = float64(older + one*(1-older))
	}
}
