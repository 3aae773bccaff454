// Package graph is a network of named nodes joined by edges with costs, such as a road map.
package graph

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

// Graph has nodes named by values of type N, and one-way edges. Its zero value is empty.
type Graph[N comparable] struct {
	names []N
	ids   map[N]int64
	edges edges
}

// edges is the graph as gonum searches it. Its own graphs list neighbours in the order of a Go map,
// so they would break ties differently from run to run.
type edges struct {
	onward [][]graph.Node // by id, in the order of adding
	costs  map[[2]int64]float64
}

// From implements traverse.Graph.
func (e edges) From(id int64) graph.Nodes { return iterator.NewOrderedNodes(e.onward[id]) }

// Edge implements traverse.Graph.
func (e edges) Edge(from, to int64) graph.Edge {
	if cost, joined := e.Weight(from, to); joined {
		return simple.WeightedEdge{F: simple.Node(from), T: simple.Node(to), W: cost}
	}
	return nil
}

// Weight implements path.Weighted.
func (e edges) Weight(from, to int64) (float64, bool) {
	cost, joined := e.costs[[2]int64{from, to}]
	return cost, joined
}

func (g *Graph[N]) node(name N) int64 {
	if g.ids == nil {
		g.ids = map[N]int64{}
		g.edges.costs = map[[2]int64]float64{}
	}
	id, known := g.ids[name]
	if !known {
		id = int64(len(g.names))
		g.ids[name] = id
		g.names = append(g.names, name)
		g.edges.onward = append(g.edges.onward, nil)
	}
	return id
}

// SetEdge adds the edge from one node to another, and the nodes if they are new, or changes its cost.
// A cost of +Inf closes it.
func (g *Graph[N]) SetEdge(from, to N, cost float64) error {
	if !(cost >= 0) {
		return fmt.Errorf("an edge's cost must be 0 or more, not %g", cost)
	}
	ends := [2]int64{g.node(from), g.node(to)}
	if _, joined := g.edges.costs[ends]; !joined {
		g.edges.onward[ends[0]] = append(g.edges.onward[ends[0]], simple.Node(ends[1]))
	}
	g.edges.costs[ends] = cost
	return nil
}

// Nodes lists the nodes in the order in which they were first named.
func (g *Graph[N]) Nodes() []N { return slices.Clone(g.names) }

// Has reports whether an edge has named the node.
func (g *Graph[N]) Has(name N) bool {
	_, known := g.ids[name]
	return known
}

// Cost is the cost of the edge from one node to another, if there is one.
func (g *Graph[N]) Cost(from, to N) (cost float64, joined bool) {
	if !g.Has(from) || !g.Has(to) {
		return 0, false
	}
	return g.edges.Weight(g.ids[from], g.ids[to])
}

// Path is the cheapest route, both ends included, and its cost; or nil and +Inf if there is none.
// Of routes that cost the same it takes the same one for the same calls of SetEdge.
func (g *Graph[N]) Path(from, to N) (route []N, cost float64) {
	if !g.Has(from) || !g.Has(to) {
		return nil, math.Inf(1)
	}
	nodes, cost := path.DijkstraFromTo(simple.Node(g.ids[from]), simple.Node(g.ids[to]), g.edges)
	for _, node := range nodes {
		route = append(route, g.names[node.ID()])
	}
	return route, cost
}
