// Package graph is a network of named nodes joined by edges with costs, such as a road map or a web of acquaintance.
//
// Routes come from gonum. Its graphs list neighbours in the order of a Go map, so the rest is done here, with the same result in every run.
package graph

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/simsh/simsh/engine/vec"
)

// Graph has nodes named by values of type N, and one-way edges. Its zero value is empty.
// An edge that is closed counts only for Cost.
type Graph[N comparable] struct {
	names  []N
	ids    map[N]int32
	edges  edges
	layout []vec.Vec3 // by id, or nil if the graph has changed since
}

// edges is the graph as gonum searches it.
type edges struct {
	outgoing [][]arc            // by id, in the order of adding
	indices  map[[2]int32]int32 // in outgoing, of those after the first scannedArcs, by the ids of the ends
}

// scannedArcs is how many of a node's edges are quicker to search than a map.
const scannedArcs = 32

type arc struct {
	to   int32
	cost float64
}

func (a arc) open() bool { return !math.IsInf(a.cost, 1) }

// From implements traverse.Graph.
func (e edges) From(id int64) graph.Nodes {
	nodes := make([]graph.Node, len(e.outgoing[id]))
	for i, a := range e.outgoing[id] {
		nodes[i] = simple.Node(a.to)
	}
	return iterator.NewOrderedNodes(nodes)
}

// Edge implements traverse.Graph.
func (e edges) Edge(from, to int64) graph.Edge {
	if cost, joined := e.Weight(from, to); joined {
		return simple.WeightedEdge{F: simple.Node(from), T: simple.Node(to), W: cost}
	}
	return nil
}

// Weight implements path.Weighted.
func (e edges) Weight(from, to int64) (float64, bool) {
	if a := e.find(int32(from), int32(to)); a != nil {
		return a.cost, true
	}
	return 0, false
}

// find is nil if there is no such edge.
func (e edges) find(from, to int32) *arc {
	outgoing := e.outgoing[from]
	for i := range outgoing[:min(len(outgoing), scannedArcs)] {
		if outgoing[i].to == to {
			return &outgoing[i]
		}
	}
	if len(outgoing) > scannedArcs {
		if index, joined := e.indices[[2]int32{from, to}]; joined {
			return &outgoing[index]
		}
	}
	return nil
}

// add is for an edge that is new.
func (e edges) add(from, to int32, cost float64) {
	if index := len(e.outgoing[from]); index >= scannedArcs {
		e.indices[[2]int32{from, to}] = int32(index)
	}
	e.outgoing[from] = append(e.outgoing[from], arc{to, cost})
}

func (e edges) isOpen(from, to int32) bool {
	a := e.find(from, to)
	return a != nil && a.open()
}

func (g *Graph[N]) node(name N) int32 {
	if g.ids == nil {
		g.ids = map[N]int32{}
		g.edges.indices = map[[2]int32]int32{}
	}
	id, known := g.ids[name]
	if !known {
		id = int32(len(g.names))
		g.ids[name] = id
		g.names = append(g.names, name)
		g.edges.outgoing = append(g.edges.outgoing, nil)
	}
	return id
}

// SetEdge adds the edge from one node to another, and the nodes if they are new, or changes its cost.
// A cost of +Inf closes it.
func (g *Graph[N]) SetEdge(from, to N, cost float64) error {
	if !(cost >= 0) {
		return fmt.Errorf("an edge's cost must be 0 or more, not %g", cost)
	}
	first, second := g.node(from), g.node(to)
	if known := g.edges.find(first, second); known != nil {
		known.cost = cost
	} else {
		g.edges.add(first, second, cost)
	}
	g.layout = nil
	return nil
}

// Nodes lists the nodes in the order in which they were first named.
func (g *Graph[N]) Nodes() []N { return slices.Clone(g.names) }

// Has reports whether the graph has the node.
func (g *Graph[N]) Has(name N) bool {
	_, known := g.ids[name]
	return known
}

// Cost is the cost of the edge from one node to another, if there is one.
func (g *Graph[N]) Cost(from, to N) (cost float64, joined bool) {
	if !g.Has(from) || !g.Has(to) {
		return 0, false
	}
	return g.edges.Weight(int64(g.ids[from]), int64(g.ids[to]))
}

// Neighbors lists the nodes that edges lead to from one that the graph has, in the order of adding.
func (g *Graph[N]) Neighbors(name N) []N {
	outgoing := g.edges.outgoing[g.ids[name]]
	neighbors := make([]N, 0, len(outgoing))
	for _, a := range outgoing {
		if a.open() {
			neighbors = append(neighbors, g.names[a.to])
		}
	}
	return neighbors
}

// Link joins two different nodes, given by their indices in Nodes.
type Link struct {
	From, To int
	OneWay   bool
}

// Links lists the edges, with a pair that lead both ways as one.
func (g *Graph[N]) Links() (links []Link) {
	for from, outgoing := range g.edges.outgoing {
		for _, a := range outgoing {
			if !a.open() {
				continue
			}
			if oneWay := !g.edges.isOpen(a.to, int32(from)); oneWay || from < int(a.to) {
				links = append(links, Link{from, int(a.to), oneWay})
			}
		}
	}
	return links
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
