package graph

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/portable"
)

// A layout minimises the stress Σ (distance − hops)² / hops² over pairs of nodes, by stochastic gradient descent (Zheng, Pawar and
// Goodman). In a large component a few pivots stand in for the nodes nearest them (Ortmann, Klimenta and Brandes), so that the
// cost grows only as the nodes and edges.
const (
	layoutPasses = 30
	// A component has as many pivots as keep it within maxPairs, so up to 700 nodes it has all.
	maxPairs  = 500_000
	minPivots = 24
	// lastStep is the fraction of an edge's error that the last pass removes.
	lastStep = 0.05
	// componentGap is the space between components, in edges.
	componentGap = 1.5
)

// Layout places the nodes in the x-y plane, in the order of Nodes, with an edge about 1 long. It ignores costs and directions,
// and is the same for the same graph. The caller must not change the result.
func (g *Graph[N]) Layout(ctx context.Context) ([]vec.Vec3, error) {
	if g.layout != nil {
		return g.layout, nil
	}
	neighbors, random := g.undirected(), rand.New(rand.NewPCG(1, 2))
	components := neighbors.components()
	layouts := make([][]point, len(components))
	for i, members := range components {
		s := newStress(neighbors.subgraph(members), max(maxPairs/len(neighbors), minPivots), random)
		if err := s.minimize(ctx); err != nil {
			return nil, err
		}
		layouts[i] = s.positions
	}
	pack(layouts)
	g.layout = make([]vec.Vec3, len(neighbors))
	for i, members := range components {
		for j, id := range members {
			g.layout[id] = vec.XY(layouts[i][j].x, layouts[i][j].y)
		}
	}
	return g.layout, nil
}

// subgraph is a component alone, with its nodes numbered by their indices in members, which ascend.
func (a adjacency) subgraph(members []int32) adjacency {
	own := make(adjacency, len(members))
	for i, id := range members {
		own[i] = make([]int32, len(a[id]))
		for j, other := range a[id] {
			index, _ := slices.BinarySearch(members, other)
			own[i][j] = int32(index)
		}
	}
	return own
}

type point struct{ x, y float64 }

// stress is the problem of laying out one component.
type stress struct {
	neighbors adjacency
	random    *rand.Rand
	positions []point
	pivots    []pivot
	diameter  int32
}

type pivot struct {
	node    int32
	hops    []int32   // to each node
	weights []float64 // by hops
}

// newStress takes each pivot as far as possible from those before it.
func newStress(neighbors adjacency, maxPivots int, random *rand.Rand) *stress {
	count := len(neighbors)
	s := &stress{neighbors: neighbors, random: random, positions: make([]point, count)}
	nearest, hopsToNearest := make([]int, count), slices.Repeat([]int32{math.MaxInt32}, count)
	var order []int32
	for next := 0; len(s.pivots) < min(count, maxPivots); next = slices.Index(hopsToNearest, slices.Max(hopsToNearest)) {
		hops := slices.Repeat([]int32{unreached}, count)
		order = neighbors.breadthFirst(int32(next), hops, order[:0])
		for node := range hops {
			if hops[node] < hopsToNearest[node] {
				nearest[node], hopsToNearest[node] = len(s.pivots), hops[node]
			}
		}
		farthest := hops[order[count-1]]
		s.diameter = max(s.diameter, farthest)
		s.pivots = append(s.pivots, pivot{int32(next), hops, make([]float64, farthest+1)})
	}
	// Seen from d hops away, a pivot stands for those of its nodes that are within d/2 of it.
	for node, i := range nearest {
		if weights, from := s.pivots[i].weights, 2*int(hopsToNearest[node]); from < len(weights) {
			weights[from]++
		}
	}
	for _, p := range s.pivots {
		represented := p.weights[0]
		for hops := 1; hops < len(p.weights); hops++ {
			represented += p.weights[hops]
			p.weights[hops] = represented / float64(hops*hops)
		}
	}
	return s
}

// minimize shrinks its step from one that satisfies any pair at once to lastStep.
func (s *stress) minimize(ctx context.Context) error {
	if len(s.positions) == 1 {
		return nil
	}
	size := float64(s.diameter)
	for i := range s.positions {
		s.positions[i] = point{size * s.random.Float64(), size * s.random.Float64()}
	}
	order := s.random.Perm(len(s.positions))
	step := size * size
	decay := portable.Pow(lastStep/step, 1.0/(layoutPasses-1))
	for range layoutPasses {
		s.random.Shuffle(len(s.pivots), func(i, j int) { s.pivots[i], s.pivots[j] = s.pivots[j], s.pivots[i] })
		for _, p := range s.pivots {
			if err := ctx.Err(); err != nil {
				return err
			}
			for node, hops := range p.hops {
				if hops > 1 {
					s.relax(int32(node), p.node, float64(hops), step*p.weights[hops])
				}
			}
		}
		for _, node := range order {
			for _, other := range s.neighbors[node] {
				s.relax(int32(node), other, 1, step)
			}
		}
		step *= decay
	}
	return nil
}

// relax moves a node towards its target distance from another: a fraction of half the way, and at most that half.
func (s *stress) relax(node, other int32, target, fraction float64) {
	p, q := &s.positions[node], s.positions[other]
	dx, dy := p.x-q.x, p.y-q.y
	if distance := math.Sqrt(float64(dx*dx) + float64(dy*dy)); distance > 0 {
		move := min(fraction, 1) * (target - distance) / (2 * distance)
		p.x += float64(move * dx)
		p.y += float64(move * dy)
	}
}

// pack moves the components into rows, from the top left, that together are about square.
func pack(layouts [][]point) {
	lows, sizes := make([]point, len(layouts)), make([]point, len(layouts))
	area, width := 0.0, 0.0
	for i, positions := range layouts {
		low, high := positions[0], positions[0]
		for _, p := range positions {
			low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
		}
		lows[i], sizes[i] = low, point{high.x - low.x + componentGap, high.y - low.y + componentGap}
		area += float64(sizes[i].x * sizes[i].y)
		width = max(width, sizes[i].x)
	}
	width = max(width, math.Sqrt(area))
	left, top, rowHeight := 0.0, 0.0, 0.0
	for i, positions := range layouts {
		if left+sizes[i].x > width {
			left, top, rowHeight = 0, top-rowHeight, 0
		}
		for j := range positions {
			positions[j] = point{positions[j].x - lows[i].x + left, positions[j].y - lows[i].y + top - sizes[i].y}
		}
		left += sizes[i].x
		rowHeight = max(rowHeight, sizes[i].y)
	}
}
