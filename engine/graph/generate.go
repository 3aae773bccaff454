package graph

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// These generators take time in proportion to the nodes and edges. Of gonum's, SmallWorldsBB is not the Watts–Strogatz
// graph and has no edges at p = 0, and PreferentialAttachment takes the square of the nodes.

// The most that Generate makes, which take about a gigabyte.
const (
	MaxNodes = 2_000_000
	MaxEdges = 5_000_000
)

// Kind is a family of graphs.
type Kind uint8

// The kinds.
const (
	Ring         Kind = iota // each node is joined to the nearest on a circle
	SmallWorld               // a Ring in which some edges have one end moved (Watts and Strogatz)
	Random                   // edges between pairs drawn evenly (Erdős and Rényi)
	Preferential             // each new node joins others in proportion to their degrees (Barabási and Albert)
)

// Def describes a graph to be generated.
type Def struct {
	Kind   Kind
	Nodes  int
	Degree float64 // the mean, to the nearest edge
	Rewire float64 // the chance that an edge of a SmallWorld has an end moved
}

func (d *Def) edges() int { return d.edgesAmong(d.Nodes) }

func (d *Def) edgesAmong(nodes int) int { return int(math.Round(float64(nodes) * d.Degree / 2)) }

func (d *Def) check() error {
	switch {
	case d.Nodes < 1 || d.Nodes > MaxNodes:
		return fmt.Errorf("nodes must be from 1 to %d, not %d", MaxNodes, d.Nodes)
	case !(d.Degree >= 0 && d.Degree <= float64(d.Nodes-1)):
		return fmt.Errorf("degree must be from 0 to %d, since a node has only so many others, not %g", d.Nodes-1, d.Degree)
	case d.edges() > MaxEdges:
		return fmt.Errorf("%d nodes of degree %g would have %d edges, and the most is %d", d.Nodes, d.Degree, d.edges(), MaxEdges)
	case (d.Kind == Ring || d.Kind == SmallWorld) && math.Mod(d.Degree, 2) != 0:
		return fmt.Errorf("on a ring a node has as many neighbours on each side, so degree must be an even number, not %g", d.Degree)
	case d.Kind == Preferential && d.Degree < 2:
		return fmt.Errorf("each new node brings at least one edge, with two ends, so degree must be 2 or more, not %g", d.Degree)
	case !(d.Rewire >= 0 && d.Rewire <= 1):
		return fmt.Errorf("rewire must be a probability from 0 to 1, not %g", d.Rewire)
	}
	return nil
}

// Generate makes a graph whose edges lead both ways and cost 1. None is repeated, or joins a node to itself.
// name is given each node's number, from 1.
func Generate[N comparable](ctx context.Context, def Def, source rand.Source, name func(int) N) (*Graph[N], error) {
	if err := def.check(); err != nil {
		return nil, err
	}
	b := &builder{Def: def, ctx: ctx, random: rand.New(source), joined: make(map[[2]int32]bool, def.edges())}
	switch def.Kind {
	case Ring:
		b.ring()
	case SmallWorld:
		b.ring()
		b.rewire()
	case Random:
		b.addRandomEdges()
	case Preferential:
		b.attachPreferentially()
	}
	neighbors := make(adjacency, def.Nodes)
	for _, ends := range b.ends {
		neighbors.join(ends[0], ends[1])
	}
	g := &Graph[N]{ids: make(map[N]int32, def.Nodes), edges: edges{indices: map[[2]int32]int32{}}}
	for i := 0; i < def.Nodes && !b.interrupted(); i++ {
		id := g.node(name(i + 1))
		g.edges.outgoing[id] = make([]arc, 0, len(neighbors[id]))
		slices.Sort(neighbors[id])
		for _, to := range neighbors[id] {
			g.edges.add(id, to, 1)
		}
	}
	return g, ctx.Err()
}

type builder struct {
	Def
	ctx    context.Context
	random *rand.Rand
	ends   [][2]int32 // of each edge
	joined map[[2]int32]bool
	polls  int
	ended  bool
}

func (b *builder) interrupted() bool {
	b.polls++
	b.ended = b.ended || b.polls%pollInterval == 0 && b.ctx.Err() != nil
	return b.ended
}

func pair(a, b int32) [2]int32 { return [2]int32{min(a, b), max(a, b)} }

func (b *builder) canJoin(from, to int32) bool { return from != to && !b.joined[pair(from, to)] }

// join does nothing if the nodes are the same, or joined already.
func (b *builder) join(from, to int32) {
	if b.canJoin(from, to) {
		b.joined[pair(from, to)] = true
		b.ends = append(b.ends, [2]int32{from, to})
	}
}

func (b *builder) anyNode() int32 { return b.random.Int32N(int32(b.Nodes)) }

func (b *builder) ring() {
	for reach := 1; reach <= int(b.Degree)/2; reach++ {
		for from := 0; from < b.Nodes && !b.interrupted(); from++ {
			b.join(int32(from), int32((from+reach)%b.Nodes))
		}
	}
}

// rewire goes round the ring once for each length of edge. A node that is joined to all the others keeps its edge.
func (b *builder) rewire() {
	degrees := slices.Repeat([]int{int(b.Degree)}, b.Nodes)
	for i, ends := range b.ends {
		from, to := ends[0], ends[1]
		if b.random.Float64() >= b.Rewire || degrees[from] == b.Nodes-1 {
			continue
		}
		for !b.canJoin(from, to) {
			if b.interrupted() {
				return
			}
			to = b.anyNode()
		}
		delete(b.joined, pair(from, ends[1]))
		b.joined[pair(from, to)] = true
		b.ends[i][1] = to
		degrees[ends[1]]--
		degrees[to]++
	}
}

// addRandomEdges makes G(n, M), whose mean degree is exact.
func (b *builder) addRandomEdges() {
	for len(b.ends) < b.edges() && !b.interrupted() {
		b.join(b.anyNode(), b.anyNode())
	}
}

// attachPreferentially starts from a complete graph of about the wanted degree, and each new node brings the edges that keep that mean.
// An end of an edge drawn evenly is a node drawn in proportion to its degree.
func (b *builder) attachPreferentially() {
	seedNodes := int32(b.Degree) + 1
	for from := range seedNodes {
		for to := int32(0); to < from && !b.interrupted(); to++ {
			b.join(from, to)
		}
	}
	for from := seedNodes; int(from) < b.Nodes; from++ {
		earlier := len(b.ends)
		for len(b.ends) < b.edgesAmong(int(from)+1) {
			if b.interrupted() {
				return
			}
			end := b.random.IntN(2 * earlier)
			b.join(from, b.ends[end/2][end%2])
		}
	}
}
