package curve

import "math"

// Clearance is about the radius of the largest ball that can touch the curve anywhere without touching it twice: its reach, in
// Federer's sense. It is 0 if the curve has a corner, crosses itself, or has too many pieces to tell.
func (c *Curve) Clearance() float64 { return c.clearance }

func (c *Curve) findClearance() float64 {
	const mostPieces, samplesInPiece, distinct = 400, 4, 1e-4
	if _, _, hasCorner := c.FirstCorner(); hasCorner || len(c.pieces) > mostPieces {
		return 0
	}
	type sample struct {
		Point
		along, spacing float64
	}
	var samples []sample
	for i := range c.pieces {
		for k := range samplesInPiece + 1 {
			point := c.at(i, 2*float64(k)/samplesInPiece-1)
			along, _ := c.ToEnds(&point)
			samples = append(samples, sample{point, along, c.pieces[i].chord() / samplesInPiece})
		}
	}
	least, length := math.Inf(1), samples[len(samples)-1].along
	if ends := samples[0].Pos.Sub(samples[len(samples)-1].Pos).Len(); !c.closed && ends < length/2 {
		least = ends / 2
	}
	for _, from := range samples {
		least = min(least, 1/from.Curvature.Len())
		for _, to := range samples {
			offset, along := to.Pos.Sub(from.Pos), math.Abs(to.along-from.along)
			if c.closed {
				along = min(along, length-along)
			}
			switch distance := offset.Len(); {
			case distance < from.spacing+to.spacing && along > 2*distance+distinct*c.size:
				return 0
			case distance > distinct*c.size:
				least = min(least, distance*distance/(2*offset.Cross(from.Tangent).Len()))
			}
		}
	}
	return least
}
