package bindings

import (
	"fmt"
	"strconv"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/graph"
	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// luaGraph is a graph whose nodes are Lua strings and numbers.
type luaGraph struct {
	graph.Graph[glua.LValue]
	oneWay bool // the default for its edges
}

var nodeType = declare.OneOf(
	declare.Map(declare.String, func(name string) (glua.LValue, error) { return glua.LString(name), nil }),
	declare.Map(declare.Number, func(name float64) (glua.LValue, error) { return glua.LNumber(name), nil }),
).Described("a node's name: a string or a number")

func declareGraph(w *Workbench) {
	class := declare.NewClass[*luaGraph](w.registry, "Graph", "Nodes joined by edges with costs, such as a road map or a web of friends. Made by `sim.graph`.").
		Print(func(g *luaGraph) string { return "Graph: " + english.Count(len(g.Nodes()), "node") })
	declare.Stored(class, "one_way", declare.Boolean, "New edges lead only from their first node to their second.",
		func(g *luaGraph) *bool { return &g.oneWay }).Default(false)
	declare.Func1(w.namespace("sim"), "graph", "A new graph: an empty one, or a network of some `kind`.",
		declare.Options(graphKind, graphNodes, graphDegree, graphRewire, graphSeed, class).Arg("options"),
		func(given *declare.Given) (any, error) {
			g, err := w.newGraph(given)
			if err != nil {
				return nil, err
			}
			return g, given.Apply(g)
		}).Returns("Graph").Example(`
		local roads = sim.graph()
		roads:edge("home", "bridge", 4)
		roads:edge("bridge", "school", 3)
		roads:edge("home", "school", 9)
		local route, cost = roads:path("home", "school")
		print(table.concat(route, ", "), cost)`)

	a, b := nodeType.Arg("a"), nodeType.Arg("b")
	oneWay := declare.Option("one_way", declare.Boolean, "It leads only from `a` to `b`.").DefaultText("the graph's")
	declare.Method4(class, "edge",
		"Joins two nodes, named by strings or numbers, or changes the cost of their edge. A cost of `math.huge` closes it.",
		a, b, nonNegativeOrInf.Arg("cost").Default(1), declare.Options(oneWay).Arg("options"),
		func(g *luaGraph, a, b glua.LValue, cost float64, given *declare.Given) (any, error) {
			err := g.SetEdge(a, b, cost)
			if single, chosen := oneWay.Lookup(given); err == nil && !single && (chosen || !g.oneWay) {
				err = g.SetEdge(b, a, cost)
			}
			return nil, err
		})
	declare.Method2(class, "path",
		"The cheapest route, as a list of nodes from `a` to `b`, and its cost; or nil and the reason if there is none.", a, b,
		func(g *luaGraph, a, b glua.LValue) (any, error) {
			if err := g.checkNodes(a, b); err != nil {
				return nil, err
			}
			route, cost := g.Path(a, b)
			if route == nil {
				return declare.Results{nil, fmt.Sprintf("%s cannot be reached from %s: no open edges lead there", nodeName(b), nodeName(a))}, nil
			}
			return declare.Results{declare.List(route), cost}, nil
		}).Returns("(string|number)[]?", "number|string")
	declare.Method2(class, "cost", "The cost of the edge from `a` to `b`, or nil if there is none.", a, b,
		func(g *luaGraph, a, b glua.LValue) (any, error) {
			if cost, joined := g.Cost(a, b); joined {
				return cost, nil
			}
			return glua.LNil, g.checkNodes(a, b)
		}).Pure().Returns("number?")
	declare.Query0(class, "nodes", "A list of the nodes, in the order in which they were first named.",
		func(g *luaGraph) []any { return declare.List(g.Nodes()) }).Returns("(string|number)[]")
	declareGraphMeasures(w, class)
	declareGraphPictures(w, class)
}

func nodeName(node glua.LValue) string {
	if number, ok := node.(glua.LNumber); ok {
		return lua.FormatNumber(float64(number))
	}
	return strconv.Quote(node.String())
}

func (g *luaGraph) checkNodes(nodes ...glua.LValue) error {
	for _, node := range nodes {
		if g.Has(node) {
			continue
		}
		var names []string
		for _, known := range g.Nodes() {
			if known.String() == node.String() {
				return declare.Errorf("there is no node %s, but there is %s; a string and a number are different names",
					nodeName(node), nodeName(known))
			}
			if known.Type() == glua.LTString && node.Type() == glua.LTString {
				names = append(names, known.String())
			}
		}
		hint := declare.Hint(node.String(), names)
		if hint == "" {
			hint = "; a node exists once an edge has named it"
		}
		return declare.Errorf("there is no node %s%s", nodeName(node), hint)
	}
	return nil
}
