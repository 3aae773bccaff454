package agent

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"

	"github.com/simsh/simsh/engine/vec"
)

// A shortest path is a taut string: arcs round the outlines' corners, joined by their common tangents.
// A* searches the graph of those tangents, which is worked out only as far as the search goes.

const (
	// widestTurn is the most that a path turns at one waypoint of an arc. Legs along tangents θ apart
	// are longer than the arc by tan(θ/2)/(θ/2), which is then 1.0032.
	widestTurn = math.Pi / 16
	// slightestTurn is the least: its legs stand off the arc by r·θ²/8, well within the tolerance.
	slightestTurn = 2e-7
)

// bend is one way round a corner of an outline. The two ends of the path are bends of radius 0.
type bend struct {
	centre     vec.Vec3
	radius     float64     // negative for clockwise
	sides      [2]vec.Vec3 // directions to the neighbouring corners, or zero
	departures []*tangent  // by angle
	explored   bool
}

// at is where the path is on the bend when it has the given heading.
func (b *bend) at(heading vec.Vec3) vec.Vec3 { return b.centre.AddScaled(-b.radius, left(heading)) }

// sense is 1 for anticlockwise and −1 for clockwise.
func (b *bend) sense() float64 { return math.Copysign(1, b.radius) }

// angle measures a heading in the sense of the bend.
func (b *bend) angle(heading vec.Vec3) float64 { return b.sense() * heading.Angle() }

// exposed is a quick test that the bend is on the rim of its own outline at a heading.
func (b *bend) exposed(heading vec.Vec3) bool {
	const slack = 1e-3 // the full test follows, so this need only never be wrong
	inwards := left(heading).Scale(b.sense())
	return inwards.Dot(b.sides[0]) > -slack && inwards.Dot(b.sides[1]) > -slack
}

// tangent is a clear straight leg from one bend to another. As a node of the graph it is the point where it begins.
type tangent struct {
	id            int64
	from, to      *bend
	heading       vec.Vec3
	angle, length float64
	next          *tangent // round from
}

// ID implements graph.Node.
func (t *tangent) ID() int64 { return t.id }

// tangents is the graph. A tangent leads to the next one round its own bend, and to the first
// round the bend where it arrives.
type tangents struct {
	*obstacleMap
	ctx         context.Context
	bends       []*bend
	nodes       []*tangent // by id
	start, goal *tangent   // of no length
}

// search is the waypoints between two free points.
func (m *obstacleMap) search(ctx context.Context, from, to vec.Vec3) (waypoints []vec.Vec3, found bool) {
	if m.clear(from, to) {
		return nil, true
	}
	g := &tangents{obstacleMap: m, ctx: ctx, bends: []*bend{{centre: to}}}
	g.start, g.goal = g.add(tangent{from: &bend{centre: from}}), g.add(tangent{from: g.bends[0]})
	for _, o := range m.outlines {
		for i, corner := range o.corners {
			before, after := o.corners[(i+len(o.corners)-1)%len(o.corners)], o.corners[(i+1)%len(o.corners)]
			sides := [2]vec.Vec3{before.Sub(corner).Unit(), after.Sub(corner).Unit()}
			g.bends = append(g.bends, &bend{centre: corner, radius: o.radius, sides: sides}, &bend{centre: corner, radius: -o.radius, sides: sides})
		}
	}
	tree, _ := path.AStar(g.start, g.goal, g, func(node, _ graph.Node) float64 {
		t := node.(*tangent)
		return t.from.at(t.heading).Sub(to).Len()
	})
	route, _ := tree.To(g.goal.id)
	return g.waypoints(route), len(route) > 0
}

func (g *tangents) add(t tangent) *tangent {
	t.id = int64(len(g.nodes))
	g.nodes = append(g.nodes, &t)
	return &t
}

// explore finds a bend's departures. With D from centre to centre, and k the change of signed radius,
//
//	length = √(|D|² − k²),  heading = (length·D − k·left(D))/|D|²
func (g *tangents) explore(from *bend) []*tangent {
	if from.explored {
		return from.departures
	}
	from.explored = true
	for _, to := range g.bends {
		between, k := to.centre.Sub(from.centre), to.radius-from.radius
		distance := between.Len()
		if distance == 0 || distance < math.Abs(k)-g.tolerance {
			continue
		}
		length := math.Sqrt(max((distance-k)*(distance+k), 0))
		heading := between.Scale(length).AddScaled(-k, left(between)).Unit()
		if from.exposed(heading) && to.exposed(heading) && g.clear(from.at(heading), to.at(heading)) {
			from.departures = append(from.departures, g.add(tangent{from: from, to: to, heading: heading, angle: from.angle(heading), length: length}))
		}
	}
	slices.SortStableFunc(from.departures, func(a, b *tangent) int { return cmp.Compare(a.angle, b.angle) })
	for i, t := range from.departures {
		t.next = from.departures[(i+1)%len(from.departures)]
	}
	return from.departures
}

// arc is a stretch of a bend, with its angles in the bend's own sense.
type arc struct {
	*bend
	first, turn float64
}

func arcBetween(b *bend, first, last float64) arc {
	if last < first {
		last += 2 * math.Pi
	}
	return arc{b, first, last - first}
}

// link is the arc on the way from a tangent to one that it leads to, and the whole cost of getting there.
func (g *tangents) link(t, next *tangent) (a arc, cost float64) {
	switch {
	case t == g.start:
		return arc{bend: t.from}, 0
	case next == g.goal:
		return arc{bend: next.from}, t.length
	case next.from == t.from:
		a = arcBetween(t.from, t.angle, next.angle)
	default:
		a, cost = arcBetween(t.to, t.to.angle(t.heading), next.angle), t.length
	}
	return a, cost + a.turn*math.Abs(a.radius)
}

// From implements traverse.Graph.
func (g *tangents) From(id int64) graph.Nodes {
	var candidates []*tangent
	switch t := g.nodes[id]; {
	case g.ctx.Err() != nil:
	case t == g.start:
		candidates = g.explore(t.from)
	case t.to == g.goal.from:
		candidates = []*tangent{g.goal}
	default:
		candidates = []*tangent{t.next}
		if onward := g.explore(t.to); len(onward) > 0 {
			first, _ := slices.BinarySearchFunc(onward, t.to.angle(t.heading), func(next *tangent, angle float64) int { return cmp.Compare(next.angle, angle) })
			candidates = append(candidates, onward[first%len(onward)])
		}
	}
	var nodes []graph.Node
	for _, next := range candidates {
		a, _ := g.link(g.nodes[id], next)
		if _, clear := g.legs(a, nil); clear {
			nodes = append(nodes, next)
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

// Edge implements traverse.Graph. A* never calls it.
func (*tangents) Edge(_, _ int64) graph.Edge { return nil }

// Weight implements path.Weighted.
func (g *tangents) Weight(from, to int64) (float64, bool) {
	_, cost := g.link(g.nodes[from], g.nodes[to])
	return cost, true
}

// legs appends the waypoints that follow an arc from outside, closely enough to keep clear, if that can be done.
func (m *obstacleMap) legs(a arc, waypoints []vec.Vec3) (_ []vec.Vec3, clear bool) {
	pieces := math.Ceil(a.turn / widestTurn)
	for i := range int(pieces) {
		waypoints, clear = m.corner(arc{a.bend, a.first + float64(i)*a.turn/pieces, a.turn / pieces}, waypoints)
		if !clear {
			return nil, false
		}
	}
	return waypoints, true
}

// corner appends the point where the tangents at the ends of a short arc meet. In a narrow gap it halves the arc first.
func (m *obstacleMap) corner(a arc, waypoints []vec.Vec3) (_ []vec.Vec3, clear bool) {
	point := func(share, stretch float64) vec.Vec3 {
		return a.at(vec.Polar(stretch, a.sense()*(a.first+share*a.turn)))
	}
	apex, middle := point(0.5, 1/math.Cos(a.turn/2)), point(0.5, 1)
	if m.clear(point(0, 1), apex) && m.clear(apex, point(1, 1)) {
		if math.Abs(a.radius) <= negligible*m.tolerance {
			apex = a.centre // a bare corner
		}
		return append(waypoints, apex), true
	}
	if a.turn < slightestTurn || !m.clear(middle, middle) {
		return nil, false
	}
	waypoints, clear = m.corner(arc{a.bend, a.first, a.turn / 2}, waypoints)
	if !clear {
		return nil, false
	}
	return m.corner(arc{a.bend, a.first + a.turn/2, a.turn / 2}, waypoints)
}

// waypoints follows a route. The arcs on one bend are taken as one where they can be, which needs fewer legs.
func (g *tangents) waypoints(route []graph.Node) (waypoints []vec.Vec3) {
	var arcs []arc
	for i := 1; i < len(route); i++ {
		a, _ := g.link(route[i-1].(*tangent), route[i].(*tangent))
		arcs = append(arcs, a)
	}
	for len(arcs) > 0 {
		whole, count := arcs[0], 1
		for ; count < len(arcs) && arcs[count].bend == whole.bend; count++ {
			whole.turn += arcs[count].turn
		}
		const straight = 1e-12 // the turn that round-off makes of passing a corner without one
		if longer, clear := g.legs(whole, waypoints); clear && whole.turn > straight {
			waypoints = longer
		} else if !clear {
			for _, a := range arcs[:count] {
				waypoints, _ = g.legs(a, waypoints)
			}
		}
		arcs = arcs[count:]
	}
	return waypoints
}
