package geom

import (
	"cmp"
	"math"
	"slices"
)

// Decimate drops, in place, the points that cannot be seen: of each run inside one
// narrow column it keeps the first, the highest, the lowest and the last.
func Decimate(line []Point, columnWidth float64) []Point {
	kept := line[:0]
	for start := 0; start < len(line); {
		column := math.Floor(line[start].X / columnWidth)
		low, high, end := start, start, start
		for end+1 < len(line) && math.Floor(line[end+1].X/columnWidth) == column {
			end++
			if line[end].Y < line[low].Y {
				low = end
			} else if line[end].Y > line[high].Y {
				high = end
			}
		}
		previous := -1
		for _, i := range [4]int{start, min(low, high), max(low, high), end} {
			if i != previous {
				kept = append(kept, line[i])
			}
			previous = i
		}
		start = end + 1
	}
	return kept
}

// EachDash visits the dashes of a line. The pattern alternates lengths of dash and gap; an empty one is solid.
func EachDash(line []Point, pattern []float64, visit func(p, q Point)) {
	index, left := 0, math.Inf(1)
	if len(pattern) > 0 {
		left = pattern[0]
	}
	for i := 1; i < len(line); i++ {
		p, q := line[i-1], line[i]
		length := q.Sub(p).Len()
		for length > left {
			cut := p.Add(q.Sub(p).Scale(left / length))
			if index%2 == 0 {
				visit(p, cut)
			}
			p = cut
			length -= left
			index = (index + 1) % len(pattern)
			left = pattern[index]
		}
		if index%2 == 0 {
			visit(p, q)
		}
		left -= length
	}
}

// EachStep visits points from p to q that are at most one unit apart each way.
func EachStep(p, q Point, visit func(Point)) {
	steps := math.Ceil(max(math.Abs(q.X-p.X), math.Abs(q.Y-p.Y), 1))
	step := q.Sub(p).Scale(1 / steps)
	for i := range int(steps) + 1 {
		visit(p.Add(step.Scale(float64(i))))
	}
}

// DistanceToSegment is the distance from c to the segment pq.
func DistanceToSegment(c, p, q Point) float64 {
	along, offset := q.Sub(p), c.Sub(p)
	if square := along.Dot(along); square > 0 {
		offset = offset.Sub(along.Scale(Clamp(offset.Dot(along)/square, 0, 1)))
	}
	return offset.Len()
}

// CountPoints counts the vertices of all the lines.
func CountPoints(lines [][]Point) int {
	n := 0
	for _, line := range lines {
		n += len(line)
	}
	return n
}

// EachInside visits the centre of each unit square that lies inside a polygon.
func EachInside(polygon []Point, visit func(Point)) {
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, p := range polygon {
		top, bottom = min(top, p.Y), max(bottom, p.Y)
	}
	var crossings []float64
	for y := math.Floor(top) + 0.5; y < bottom; y++ {
		level := edge{at: y, sign: 1}
		crossings = crossings[:0]
		for i, p := range polygon {
			if q := polygon[(i+1)%len(polygon)]; p.Y < y != (q.Y < y) {
				crossings = append(crossings, level.crossing(p, q).X)
			}
		}
		slices.Sort(crossings)
		for pair := range slices.Chunk(crossings, 2) {
			for x := math.Round(pair[0]) + 0.5; x <= pair[1]; x++ {
				visit(Point{x, y})
			}
		}
	}
}

// ConvexHull is Andrew's monotone chain. It reorders the points.
func ConvexHull(points []Point) (hull []Point) {
	slices.SortFunc(points, func(a, b Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	for range 2 {
		start := len(hull)
		for _, next := range points {
			for last := len(hull) - 1; last > start; last-- {
				if u, v := hull[last].Sub(hull[last-1]), next.Sub(hull[last]); u.X*v.Y > u.Y*v.X {
					break
				}
				hull = hull[:last]
			}
			hull = append(hull, next)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}

// TotalLength adds up the lengths of all the lines.
func TotalLength(lines [][]Point) float64 {
	total := 0.0
	for _, line := range lines {
		EachDash(line, nil, func(p, q Point) { total += q.Sub(p).Len() })
	}
	return total
}
