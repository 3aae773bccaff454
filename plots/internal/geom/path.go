package geom

import "slices"

// Path is a line whose places are found by their distance along it.
type Path struct {
	Points    []Point
	distances []float64
}

// NewPath measures a line of one point or more.
func NewPath(points []Point) Path {
	distances := make([]float64, len(points))
	for i := 1; i < len(points); i++ {
		distances[i] = distances[i-1] + points[i].Sub(points[i-1]).Len()
	}
	return Path{points, distances}
}

// Length is the distance from one end to the other.
func (p Path) Length() float64 { return p.distances[len(p.distances)-1] }

// At returns the point at a distance from the start, or the nearer end.
func (p Path) At(distance float64) Point {
	i, _ := slices.BinarySearch(p.distances, min(distance, p.Length()))
	if i == 0 {
		return p.Points[0]
	}
	share := (min(distance, p.Length()) - p.distances[i-1]) / (p.distances[i] - p.distances[i-1])
	return p.Points[i-1].Add(p.Points[i].Sub(p.Points[i-1]).Scale(share))
}

// Between returns the part from one distance to a greater one.
func (p Path) Between(from, to float64) []Point {
	first, _ := slices.BinarySearch(p.distances, from)
	last, _ := slices.BinarySearch(p.distances, to)
	return slices.Compact(slices.Concat([]Point{p.At(from)}, p.Points[first:last], []Point{p.At(to)}))
}
