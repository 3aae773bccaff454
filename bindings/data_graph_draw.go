package bindings

import (
	"fmt"
	"image/color"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/graph"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// maxNamedNodes is the size of the largest graph whose nodes are labelled by default.
const maxNamedNodes = 30

var (
	nodeColors = declare.Option("color",
		declare.OneOf(declare.Loose(declare.String), declare.Loose(declare.Table), declare.Loose(declare.Callback("fun(node: string|number): any"))).
			Described("a colour's name, a table by node, or a function of the node"),
		"One colour for all the nodes, a table of colours by node, or a `function(node)` that returns a colour or nil.")
	nodePalette = declare.Option("palette", declare.NamedOf(colorType),
		"Colours by name, such as `{ healthy = \"gray\", ill = \"red\" }`. `color` may give these names, and the legend lists them.")
	nodePlaces = declare.Option("layout", declare.Table, "A table of a vec for each node.").DefaultText("that of `layout()`")
	nodeLabels = declare.Option("labels", declare.Boolean, "Writes the nodes' names.").
			DefaultText(fmt.Sprintf("true for up to %d nodes", maxNamedNodes))
)

func declareGraphPictures(w *Workbench, class *declare.Class[*luaGraph]) {
	declare.Method0(class, "layout", "A table of a vec for each node, which puts two nodes at a distance of about the number of edges on the shortest path between them. "+
		"It is the same for the same graph, and ignores costs.",
		func(g *luaGraph) (any, error) {
			places, err := g.Layout(w.host.Context())
			if err != nil {
				return nil, err
			}
			table := w.host.State().NewTable()
			for i, node := range g.Nodes() {
				lua.RawSet(w.host.State(), table, node, w.registry.Value(places[i]))
			}
			return table, nil
		}).Returns("table<string|number, Vec>")

	declare.Method1(class, "draw", "A figure of the nodes and edges.",
		declare.Options(nodeColors, nodePalette, nodePlaces, nodeLabels, declare.ClassOf[*plots.Figure](w.registry)).Arg("options"),
		func(g *luaGraph, given *declare.Given) (any, error) {
			nodes, err := w.drawnNodes(g, given)
			if err != nil {
				return nil, prefixed(err)
			}
			f := plots.New(plots.Options{Legend: plots.LegendAbove})
			f.Network(nodes, xslices.Map(g.Links(), func(link graph.Link) plots.Edge { return plots.Edge(link) }))
			for _, key := range nodePalette.Of(given) {
				f.AddLegendKey(key.Name, key.Value)
			}
			return f, given.Apply(f)
		}).Returns("Figure").Example(`
		local friends = sim.graph{ kind = "preferential", nodes = 150, degree = 2 }
		friends:draw{ color = function(node) return friends:degree(node) > 5 and "red" or "silver" end }:save("hubs.png")`)
}

func (w *Workbench) drawnNodes(g *luaGraph, given *declare.Given) ([]plots.Node, error) {
	names := g.Nodes()
	places, err := w.placesOf(g, nodePlaces.Of(given))
	if err != nil {
		return nil, err
	}
	labelled := givenOr(nodeLabels, given, len(names) <= maxNamedNodes)
	nodes := make([]plots.Node, len(names))
	for i, name := range names {
		nodes[i] = plots.Node{X: places[i].X, Y: places[i].Y}
		if nodes[i].Color, err = w.colorOfNode(name, given); err != nil {
			return nil, err
		}
		if text, isText := name.(glua.LString); labelled && isText {
			nodes[i].Name = string(text)
		} else if labelled {
			nodes[i].Name = nodeName(name)
		}
	}
	return nodes, nil
}

// placesOf reads a script's layout, which may be nil.
func (w *Workbench) placesOf(g *luaGraph, layout *glua.LTable) (places []vec.Vec3, _ error) {
	if layout == nil {
		return g.Layout(w.host.Context())
	}
	for _, node := range g.Nodes() {
		place, err := vecType.Convert(w.registry, "the layout's place for node "+nodeName(node), layout.RawGet(node))
		if err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return places, nil
}

// colorOfNode is nil for the default.
func (w *Workbench) colorOfNode(node glua.LValue, given *declare.Given) (_ color.Color, err error) {
	value := glua.LNil
	switch source := nodeColors.Of(given).(type) {
	case string:
		value = glua.LString(source)
	case *glua.LTable:
		value = source.RawGet(node)
	case *glua.LFunction:
		value, err = w.host.Call(source, node)
	}
	if err != nil || glua.LVIsFalse(value) {
		return nil, err
	}
	palette := nodePalette.Of(given)
	if i := slices.IndexFunc(palette, func(key declare.Named[color.Color]) bool { return glua.LString(key.Name) == value }); i >= 0 {
		return palette[i].Value, nil
	}
	return colorType.Convert(w.registry, "the color of node "+nodeName(node), value)
}
