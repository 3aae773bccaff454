package pde

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/sparse"
)

var axisNames = [2]string{"x", "y"}

// Axis is a range that is cut into equal cells. The y axis of a line is the zero Axis.
type Axis struct {
	Low, High float64
	Cells     int
	Periodic  bool
}

// Nodes counts the ends of the cells, without the last of a periodic axis.
func (a Axis) Nodes() int {
	if a.Periodic {
		return a.Cells
	}
	return a.Cells + 1
}

// Spacing is the width of a cell.
func (a Axis) Spacing() float64 { return (a.High - a.Low) / float64(a.Cells) }

// At is the position of a node, counted from 0.
func (a Axis) At(i int) float64 {
	if i == a.Cells {
		return a.High
	}
	return a.Low + (a.High-a.Low)*float64(i)/float64(a.Cells)
}

// Positions are those of all the nodes.
func (a Axis) Positions() []float64 {
	positions := make([]float64, a.Nodes())
	for i := range positions {
		positions[i] = a.At(i)
	}
	return positions
}

// weight is a node's share of the length, by the trapezoid rule.
func (a Axis) weight(i int) float64 {
	switch {
	case a.Cells == 0:
		return 1
	case !a.Periodic && (i == 0 || i == a.Cells):
		return a.Spacing() / 2
	}
	return a.Spacing()
}

// locate gives the nodes on either side of a position, and the second one's share.
func (a Axis) locate(position float64) (nodes [2]int, share float64, inside bool) {
	const roundOff = 1e-9 // of a cell
	if a.Cells == 0 {
		return nodes, 0, true
	}
	cells := float64(a.Cells)
	place := (position - a.Low) / (a.High - a.Low) * cells
	if a.Periodic {
		place = math.Mod(math.Mod(place, cells)+cells, cells)
	}
	if !(place >= -roundOff && place <= cells+roundOff) {
		return nodes, 0, false
	}
	if nearest := math.Round(place); math.Abs(place-nearest) <= 4*numeric.Epsilon*cells || place < 0 || place > cells {
		place = nearest
	}
	first := min(int(place), a.Cells-1)
	return [2]int{first, (first + 1) % a.Nodes()}, place - float64(first), true
}

// Grid is a line or a rectangle of nodes, which are numbered along x first.
type Grid [2]Axis

// Dims is 1 or 2.
func (g Grid) Dims() int { return 1 + min(g[1].Cells, 1) }

// Size is the number of nodes.
func (g Grid) Size() int { return g[0].Nodes() * g[1].Nodes() }

// Cells has the number along each axis that there is.
func (g Grid) Cells() []int { return []int{g[0].Cells, g[1].Cells}[:g.Dims()] }

func (g Grid) indices(node int) [2]int { return [2]int{node % g[0].Nodes(), node / g[0].Nodes()} }

// stride is the difference between the numbers of neighbours along an axis.
func (g Grid) stride(axis int) int { return [2]int{1, g[0].Nodes()}[axis] }

// Position is where a node is. On a line y is 0.
func (g Grid) Position(node int) (x, y float64) {
	at := g.indices(node)
	return g[0].At(at[0]), g[1].At(at[1])
}

// Place says where a node is, for a message.
func (g Grid) Place(node int) string {
	x, y := g.Position(node)
	if g.Dims() == 1 {
		return fmt.Sprintf("x = %.6g", x)
	}
	return fmt.Sprintf("(x, y) = (%.6g, %.6g)", x, y)
}

// String gives the numbers of cells.
func (g Grid) String() string {
	if g.Dims() == 1 {
		return fmt.Sprintf("%d cells", g[0].Cells)
	}
	return fmt.Sprintf("%d × %d cells", g[0].Cells, g[1].Cells)
}

func (g Grid) sparse() sparse.Grid {
	return sparse.Grid{Nodes: [2]int{g[0].Nodes(), g[1].Nodes()}, Periodic: [2]bool{g[0].Periodic, g[1].Periodic}}
}

// Integral is that of a value for each node, by the trapezoid rule.
func (g Grid) Integral(values []float64) float64 {
	var sum numeric.Sum
	width := g[0].Nodes()
	for j := range g[1].Nodes() {
		for i, value := range values[j*width:][:width] {
			sum.Add(g[0].weight(i) * g[1].weight(j) * value)
		}
	}
	return sum.Value()
}

// interpolate is linear along each axis.
func (g Grid) interpolate(x, y float64, at func(node int) (float64, error)) (sum float64, _ error) {
	var nodes [2][2]int
	var weights [2][2]float64
	for axis, position := range [2]float64{x, y} {
		pair, share, inside := g[axis].locate(position)
		if !inside {
			return 0, fmt.Errorf("%s = %.10g is outside the domain; give a value from %.10g to %.10g",
				axisNames[axis], position, g[axis].Low, g[axis].High)
		}
		nodes[axis], weights[axis] = pair, [2]float64{1 - share, share}
	}
	for corner := range 4 {
		i, j := corner%2, corner/2
		if weight := weights[0][i] * weights[1][j]; weight != 0 {
			value, err := at(nodes[1][j]*g[0].Nodes() + nodes[0][i])
			if err != nil {
				return 0, err
			}
			sum += weight * value
		}
	}
	return sum, nil
}
