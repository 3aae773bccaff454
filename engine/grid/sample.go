package grid

import "math"

// corner is one of the four cells around a point, with its bilinear weight.
type corner struct {
	x, y   int
	weight float64
}

func (g *Grid) corners(x, y float64) [4]corner {
	// A point far away is brought near without changing what lies around it, so that its cell fits an int.
	shape := g.Shape()
	split := func(coordinate float64, length int) (int, float64) {
		if shape.Edges == Wrap && shape.Bounded() {
			coordinate = math.Mod(coordinate, float64(length))
		}
		coordinate = min(max(coordinate, -2*MaxCoordinate), 2*MaxCoordinate)
		return int(math.Floor(coordinate)), coordinate - math.Floor(coordinate)
	}
	left, across := split(x, shape.Width)
	top, down := split(y, shape.Height)
	return [...]corner{
		{left, top, (1 - across) * (1 - down)}, {left + 1, top, across * (1 - down)},
		{left, top + 1, (1 - across) * down}, {left + 1, top + 1, across * down},
	}
}

// Sample is the value at a finite point, interpolated between the four nearest cells. The centre of cell (x, y) is the point (x, y).
func (g *Grid) Sample(x, y float64) (amount float64) {
	for _, c := range g.corners(x, y) {
		amount += c.weight * valueAt(g.cells, c.x, c.y)
	}
	return amount
}

// Gradient is the slope of Sample, by central differences one cell to each side.
func (g *Grid) Gradient(x, y float64) (alongX, alongY float64) {
	return (g.Sample(x+1, y) - g.Sample(x-1, y)) / 2, (g.Sample(x, y+1) - g.Sample(x, y-1)) / 2
}
