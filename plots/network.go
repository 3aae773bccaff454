package plots

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// Node is a dot of a network. Its place must be finite. Color may be nil, and Name empty.
type Node struct {
	X, Y  float64
	Color color.Color
	Name  string
}

// Edge joins two nodes, given by their indices. One that is OneWay is an arrow.
type Edge struct {
	From, To int
	OneWay   bool
}

// Network draws nodes and edges to one scale in x and y, with no axes.
func (f *Figure) Network(nodes []Node, edges []Edge) {
	f.AddBackdrop(&network{slices.Clone(nodes), slices.Clone(edges)})
}

type network struct {
	nodes []Node
	edges []Edge
}

// Extend implements coord.Backdrop.
func (n *network) Extend(e *coord.Extent) {
	e.Perspective = n
	for _, node := range n.nodes {
		e.IncludePoint(node.X, node.Y)
	}
}

// uniformScale is a flat projection that keeps shapes.
type uniformScale struct {
	center, origin geom.Point // in the data, and on the surface
	scale          float64
}

func (p uniformScale) Project(x, y float64) geom.Point {
	return p.origin.Add(geom.Pt(x-p.center.X, p.center.Y-y).Scale(p.scale))
}

// Fit implements coord.Perspective.
func (n *network) Fit(a *coord.Area, e *coord.Extent, _, _ string, _ bool) coord.Projection {
	x, y := e.X.TightAxis(), e.Y.TightAxis() // The margin is in pixels.
	inside := a.Frame.Expand(-min(n.dotSize(a)+12*a.Unit, a.Frame.Height()/4, a.Frame.Width()/4))
	scale := min(inside.Width()/math.Abs(x.High-x.Low), inside.Height()/math.Abs(y.High-y.Low))
	return uniformScale{geom.Pt((x.Low+x.High)/2, (y.Low+y.High)/2), inside.Center(), scale}
}

// dotSize leaves most of the picture to the edges, however many nodes there are.
func (n *network) dotSize(a *coord.Area) float64 {
	side := min(a.Frame.Width(), a.Frame.Height())
	return geom.Clamp(0.26*side/math.Sqrt(float64(len(n.nodes))), 1.5*a.Unit, 18*a.Unit)
}

// Draw implements coord.Backdrop.
func (n *network) Draw(a *coord.Area) {
	size, places := n.dotSize(a), make([]geom.Point, len(n.nodes))
	for i, node := range n.nodes {
		places[i], _ = a.At(node.X, node.Y)
	}
	n.drawEdges(a, places, size)
	const large, pale = 6, 0xc0
	for i, node := range n.nodes {
		if !a.Shows(places[i]) {
			continue
		}
		rgba := color.NRGBAModel.Convert(cmp.Or[color.Color](node.Color, SlotColor(1))).(color.NRGBA)
		if size >= large*a.Unit || theme.Lightness(rgba) > pale {
			a.Mark(places[i:i+1], Circle, size+1.6*a.Unit, theme.Muted)
		}
		a.Mark(places[i:i+1], Circle, size, rgba)
	}
	for i, node := range n.nodes {
		if node.Name != "" && a.Shows(places[i]) {
			above := places[i].Sub(geom.Pt(0, size/2+2*a.Unit))
			a.Write(surface.Label{Text: node.Name, At: above, Anchor: geom.Pt(0.5, 1), Size: legendSize, Color: theme.Text, Backdrop: true})
		}
	}
}

// drawEdges makes them finer and fainter as they grow in number.
func (n *network) drawEdges(a *coord.Area, places []geom.Point, dotSize float64) {
	crowding := math.Pow(100/float64(len(n.edges)), 0.25)
	pen := surface.Pen{Color: theme.Fade(theme.Frame, geom.Clamp(crowding, 0.25, 1)), Width: geom.Clamp(1.3*crowding, 0.5, 1.5) * a.Unit}
	var lines [][]geom.Point
	var arrows [][2]geom.Point
	for _, edge := range n.edges {
		from, to := places[edge.From], places[edge.To]
		if length := to.Sub(from).Len(); edge.OneWay && length > dotSize {
			arrows = append(arrows, [2]geom.Point{from, to.Sub(to.Sub(from).Scale((dotSize/2 + a.Unit) / length))})
		} else {
			lines = a.AppendSegment(lines, from, to)
		}
	}
	a.Stroke(lines, pen)
	coord.DrawArrows(a, arrows, pen)
}
