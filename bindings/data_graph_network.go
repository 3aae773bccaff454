package bindings

import (
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/graph"
	"github.com/simsh/simsh/lua/declare"
)

// The options of sim.graph that generate one.
var (
	graphKind = declare.Option("kind", declare.Enum[graph.Kind]("ring", "small_world", "random", "preferential"),
		"Generates the edges. `ring` joins each node to its nearest on a ring, and `small_world` then moves some edges (Watts–Strogatz). "+
			"`random` joins random pairs (Erdős–Rényi). `preferential` joins each new node to earlier ones, in proportion to their degrees (Barabási–Albert).").DefaultText("no edges")
	graphNodes  = declare.Option("nodes", declare.IntegerBetween(1, graph.MaxNodes), "Makes nodes from 1 to this number.").DefaultText("none")
	graphDegree = declare.Option("degree", declare.NonNegative, "The mean number of a node's neighbours. It is even for a ring or a small world.").
			DefaultText("2 for a ring, else 4")
	graphRewire = declare.Option("rewire", declare.Fraction, "In a small world, the chance that an edge has one end moved.").Default(0.1)
	graphSeed   = declare.Option("seed", declare.Natural, "Makes the edges depend on this number alone, and not on the script's other random draws.").
			DefaultText("it draws as `math.random` does")
)

func (w *Workbench) newGraph(given *declare.Given) (*luaGraph, error) {
	kind, hasKind := graphKind.Lookup(given)
	def := graph.Def{Kind: kind, Nodes: graphNodes.Of(given), Rewire: graphRewire.Of(given)}
	switch {
	case !hasKind && (graphDegree.In(given) || graphRewire.In(given) || graphSeed.In(given)):
		return nil, declare.Errorf(`degree, rewire and seed need a kind: "ring", "small_world", "random" or "preferential"`)
	case !hasKind && def.Nodes == 0:
		return &luaGraph{}, nil
	case !hasKind:
	case def.Nodes == 0:
		return nil, declare.Errorf("a kind needs the number of nodes, as in nodes = 100")
	case kind != graph.SmallWorld && graphRewire.In(given) && def.Rewire != 0:
		return nil, declare.Errorf(`rewire is for kind = "small_world"; leave it out, or choose that kind`)
	case kind == graph.Ring:
		def.Degree = givenOr(graphDegree, given, 2)
	default:
		def.Degree = givenOr(graphDegree, given, 4)
	}
	stream := w.host.Random()
	if seed, ok := graphSeed.Lookup(given); ok {
		mixer := rand.NewPCG(uint64(seed), uint64(seed)) // Neighbouring seeds give PCG neighbouring states.
		stream = rand.NewPCG(mixer.Uint64(), mixer.Uint64())
	}
	made, err := graph.Generate(w.host.Context(), def, stream, func(n int) glua.LValue { return glua.LNumber(n) })
	if err != nil {
		return nil, prefixed(err)
	}
	return &luaGraph{Graph: *made}, nil
}

func declareGraphMeasures(w *Workbench, class *declare.Class[*luaGraph]) {
	node := nodeType.Arg("node")
	declare.Method1(class, "neighbors", "A list of the nodes that an edge of finite cost leads to from this one.", node,
		func(g *luaGraph, node glua.LValue) (any, error) {
			if err := g.checkNodes(node); err != nil {
				return nil, err
			}
			return declare.List(g.Neighbors(node)), nil
		}).Pure().Returns("(string|number)[]")
	declare.Method1(class, "degree", "The number of its `neighbors`.", node,
		func(g *luaGraph, node glua.LValue) (any, error) {
			if err := g.checkNodes(node); err != nil {
				return nil, err
			}
			return len(g.Neighbors(node)), nil
		}).Pure().Returns("integer")
	declare.Query0(class, "components", "The connected components, ignoring the directions of edges. Each is a list of nodes, and the largest is first.",
		func(g *luaGraph) []any {
			return xslices.Map(g.Components(), func(nodes []glua.LValue) any { return declare.List(nodes) })
		}).Returns("(string|number)[][]").Example(`
		local web = sim.graph{ kind = "random", nodes = 10000, degree = 2 }
		print(#web:components()[1] / 10000) -- S = 1 - exp(-2 S) gives 0.797`)
	declare.Method0(class, "clustering", "The mean clustering coefficient. That of a node is the fraction of the pairs of its neighbours that are joined. "+
		"A node with fewer than two neighbours counts as 0, and directions are ignored.",
		func(g *luaGraph) (any, error) {
			if len(g.Nodes()) == 0 {
				return nil, declare.Errorf("the graph has no nodes to take a mean over; add an edge first")
			}
			return g.Clustering(w.host.Context())
		}).Returns("number")
}
