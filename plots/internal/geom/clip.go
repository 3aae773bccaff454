package geom

import "math"

// edge is one side of a box, as the half-plane that holds the box.
type edge struct {
	vertical bool
	at, sign float64
}

func (b Rect) edges() [4]edge {
	return [4]edge{{true, b.Left, 1}, {true, b.Right, -1}, {false, b.Top, 1}, {false, b.Bottom, -1}}
}

// depth is how far inside the edge p lies.
func (e edge) depth(p Point) float64 {
	if e.vertical {
		return e.sign * (p.X - e.at)
	}
	return e.sign * (p.Y - e.at)
}

// crossing measures from the nearer end, since the other may be so far off that its digits swamp the answer.
func (e edge) crossing(p, q Point) Point {
	if math.Abs(e.depth(q)) < math.Abs(e.depth(p)) {
		p, q = q, p
	}
	c := p.Add(q.Sub(p).Scale(e.depth(p) / (e.depth(p) - e.depth(q))))
	if e.vertical {
		return Point{e.at, c.Y}
	}
	return Point{c.X, e.at}
}

// ClipSegment returns the part of a segment that is inside.
func (b Rect) ClipSegment(p, q Point) (from, to Point, visible bool) {
	if b.Contains(p) && b.Contains(q) {
		return p, q, true
	}
	for _, e := range b.edges() {
		switch pOut, qOut := e.depth(p) < 0, e.depth(q) < 0; {
		case pOut && qOut:
			return p, q, false
		case pOut:
			p = e.crossing(p, q)
		case qOut:
			q = e.crossing(p, q)
		}
	}
	return b.Nearest(p), b.Nearest(q), true
}

// ClipPolygon is the method of Sutherland and Hodgman.
func (b Rect) ClipPolygon(polygon []Point) []Point {
	for _, e := range b.edges() {
		var kept []Point
		for i, q := range polygon {
			p := polygon[(i+len(polygon)-1)%len(polygon)]
			if (e.depth(p) < 0) != (e.depth(q) < 0) {
				kept = append(kept, e.crossing(p, q))
			}
			if e.depth(q) >= 0 {
				kept = append(kept, q)
			}
		}
		polygon = kept
	}
	return polygon
}

// AppendClipped adds the part of a segment that is in the box, to the last line if it goes on from there.
func (b Rect) AppendClipped(lines [][]Point, from, to Point) [][]Point {
	from, to, visible := b.ClipSegment(from, to)
	switch last := len(lines) - 1; {
	case !visible || math.IsNaN(from.Dot(to)):
	case last >= 0 && lines[last][len(lines[last])-1] == from:
		lines[last] = append(lines[last], to)
	default:
		lines = append(lines, []Point{from, to})
	}
	return lines
}
