// Package curve is a line through space, for walls and wires. It is kept as polynomial pieces that follow the user's function
// to round-off, so it has no facets, and stepping never calls that function.
package curve

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// mostPieces bounds a curve's memory. A function takes about 40 for each corner.
const mostPieces = 100_000

// Curve never changes once it is made.
type Curve struct {
	pieces    []piece
	tree      []sphere // node i holds its children 2i+1 and 2i+2
	closed    bool
	size      float64
	clearance float64
}

// piece is a polynomial in t from −1 to 1, which turns by less than mostTurn.
type piece struct {
	terms      []vec.Vec3
	from       float64 // the user's parameter at its start
	start, end Point
	before     float64 // the sum of the earlier pieces' chords
}

// Point is a place on a curve.
type Point struct {
	Place        float64 // the piece's index, plus a share of it
	Pos, Tangent vec.Vec3
	Curvature    vec.Vec3 // the rate of turning of the unit tangent with distance
	IsSharp      bool     // it is a corner or an end
}

// FromPoints joins some points by straight lines.
func FromPoints(points []vec.Vec3) (*Curve, error) {
	if len(points) > mostPieces {
		return nil, fmt.Errorf("points must list at most %d, not %d", mostPieces, len(points))
	}
	var pieces []piece
	for i, point := range points {
		if !point.Finite() {
			return nil, fmt.Errorf("point %d must be finite, not %v", i+1, point)
		}
		if i > 0 && point != points[i-1] {
			pieces = append(pieces, straight(points[i-1], point, float64(i)))
		}
	}
	if len(pieces) == 0 {
		return nil, errors.New("points must list at least two different places")
	}
	return join(pieces), nil
}

func straight(start, end vec.Vec3, from float64) piece {
	return piece{terms: []vec.Vec3{start.Add(end).Scale(0.5), end.Sub(start).Scale(0.5)}, from: from}
}

// join works out all that follows from the pieces' terms.
func join(pieces []piece) *Curve {
	const meeting, cornerAngle = 1e-9, 1e-3
	c := &Curve{pieces: pieces}
	for i := range pieces {
		p := &pieces[i]
		p.start, p.end = c.at(i, -1), c.at(i, 1)
	}
	c.tree = make([]sphere, 4*len(pieces))
	c.size = 2 * c.bound(0, 0, len(pieces)).radius
	first, last := &pieces[0], &pieces[len(pieces)-1]
	c.closed = len(pieces) > 2 && first.start.Pos.Sub(last.end.Pos).Len() < meeting*c.size
	first.start.IsSharp, last.end.IsSharp = true, true
	for i := range pieces {
		p, previous := &pieces[i], c.previous(i)
		if previous == nil {
			continue
		}
		previous.end.Pos = p.start.Pos // so that nothing slips between them
		p.start.IsSharp = p.start.Tangent.Sub(previous.end.Tangent).Len() > cornerAngle
		previous.end.IsSharp = p.start.IsSharp
		if i > 0 {
			p.before = previous.before + previous.chord()
		}
	}
	c.clearance = c.findClearance()
	return c
}

func (p *piece) chord() float64 { return p.end.Pos.Sub(p.start.Pos).Len() }

// previous is nil at the start of an open curve.
func (c *Curve) previous(index int) *piece {
	if index == 0 && !c.closed {
		return nil
	}
	return &c.pieces[(index+len(c.pieces)-1)%len(c.pieces)]
}

func (p *piece) derivatives(t float64) (pos, first, second vec.Vec3) {
	for _, term := range slices.Backward(p.terms) {
		second = second.Scale(t).AddScaled(2, first)
		first = pos.AddScaled(t, first)
		pos = term.AddScaled(t, pos)
	}
	return pos, first, second
}

// atWithSpeed also gives the distance covered for a unit of t.
func (c *Curve) atWithSpeed(index int, t float64) (Point, float64) {
	const stationary, aside = 1e-6, 1e-5
	p := &c.pieces[index]
	pos, first, second := p.derivatives(t)
	if first.Len2() <= stationary*stationary*p.terms[1].Len2() { // at a cusp, such as a cycloid's, the direction is a limit
		_, first, second = p.derivatives(t - math.Copysign(aside, t))
	}
	speed := first.Len()
	tangent := first.Div(speed)
	curvature := second.AddScaled(-second.Dot(tangent), tangent).Div(speed * speed)
	return Point{Place: float64(index) + (t+1)/2, Pos: pos, Tangent: tangent, Curvature: curvature}, speed
}

func (c *Curve) at(index int, t float64) Point {
	point, _ := c.atWithSpeed(index, t)
	return point
}

// Size is about the curve's greatest width.
func (c *Curve) Size() float64 { return c.size }

// Scale is that plus its distance from the origin: the size of its round-off.
func (c *Curve) Scale() float64 { return c.size + c.tree[0].centre.Len() }

// IsClosed reports whether it ends where it starts.
func (c *Curve) IsClosed() bool { return c.closed }

// IsFlat reports whether it lies in the x-y plane.
func (c *Curve) IsFlat() bool {
	return !slices.ContainsFunc(c.pieces, func(p piece) bool {
		return slices.ContainsFunc(p.terms, func(term vec.Vec3) bool { return term.Z != 0 })
	})
}

// FirstCorner gives the user's parameter there, or the number of the point.
func (c *Curve) FirstCorner() (parameter float64, pos vec.Vec3, found bool) {
	for i := range c.pieces {
		if p := &c.pieces[i]; p.start.IsSharp && c.previous(i) != nil {
			return p.from, p.start.Pos, true
		}
	}
	return 0, vec.Vec3{}, false
}

// ToEnds is about the distances along the curve from a point of it to its start and its end. Each is exact when it is small.
func (c *Curve) ToEnds(point *Point) (toStart, toEnd float64) {
	p, last := &c.pieces[c.pieceAt(point.Place)], &c.pieces[len(c.pieces)-1]
	after := last.before + last.chord() - (p.before + p.chord())
	return p.before + point.Pos.Sub(p.start.Pos).Len(), after + point.Pos.Sub(p.end.Pos).Len()
}

func (c *Curve) pieceAt(place float64) int { return min(max(int(place), 0), len(c.pieces)-1) }

// Polyline is points along the curve, such that the lines between them are within a share of its size from it.
func (c *Curve) Polyline(share float64) []vec.Vec3 {
	points := []vec.Vec3{c.pieces[0].start.Pos}
	for i := range c.pieces {
		p := &c.pieces[i]
		sag := p.chord() * p.end.Tangent.Sub(p.start.Tangent).Len() / 8
		for _, term := range p.terms[2:] {
			sag = max(sag, term.Len())
		}
		steps := math.Ceil(math.Sqrt(sag / (share * c.size)))
		for step := 1.0; step < steps; step++ {
			points = append(points, c.at(i, 2*step/steps-1).Pos)
		}
		if p.end.IsSharp || i == len(c.pieces)-1 || p.end.Pos.Sub(points[len(points)-1]).Len() > share*c.size {
			points = append(points, p.end.Pos)
		}
	}
	return points
}

// Exchange saves or restores a curve, which may be nil, as a field of a record.
func Exchange(r *checkpoint.Record, name string, curve **Curve) {
	checkpoint.Optional(r, name, curve, func(r *checkpoint.Record, c *Curve) {
		pieces := c.pieces
		checkpoint.List(r, "pieces", &pieces, func(r *checkpoint.Record, p *piece) {
			r.Number("from", &p.from)
			checkpoint.List(r, "terms", &p.terms, func(r *checkpoint.Record, term *vec.Vec3) { r.Vec("term", term) })
			r.Require(len(p.terms) > 1, "terms")
		})
		r.Require(len(pieces) > 0, "pieces")
		if r.Restoring() && r.Err() == nil {
			*c = *join(pieces)
		}
	})
}
