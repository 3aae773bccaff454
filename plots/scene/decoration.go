package scene

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

// Decoration replaces a straight line by a repeated motif. The number of repeats depends on the zoom, so each
// renderer lays the Pattern out itself. That also keeps a spring down to two points in a frame of the page.
type Decoration uint8

// The decorations.
const (
	Plain Decoration = iota
	Coil
)

// Pattern defines a decoration. Its lengths are in pixels.
type Pattern struct {
	// Motif is one period, as evenly spaced offsets along the line and across it, in amplitudes.
	Motif [][2]float64 `json:"motif"`
	// Lead is the share of the line that stays straight at each end.
	Lead float64 `json:"lead"`
	// Repeats and Amplitude follow from the line's rest length on the screen, or from DefaultLength if it has none.
	Repeats       Proportion `json:"repeats"`
	Amplitude     Proportion `json:"amplitude"`
	DefaultLength float64    `json:"defaultLength"`
	// A line stays plain if its rest length, or twice its present length, is under MinLength.
	MinLength float64 `json:"minLength"`
}

// Proportion is a length divided by Per, and kept between Min and Max.
type Proportion struct {
	Per float64 `json:"per"`
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

var patterns = [...]*Pattern{
	Coil: {
		Motif: helix(14, 0.45), Lead: 0.16, DefaultLength: 48, MinLength: 14,
		Repeats: Proportion{Per: 12, Min: 3, Max: 14}, Amplitude: Proportion{Per: 9, Min: 2, Max: 8},
	},
}

// Pattern returns the decoration's definition, or nil if it is Plain.
func (d Decoration) Pattern() *Pattern { return patterns[d] }

// helix is one turn, seen from a little to one side.
func helix(steps int, skew float64) [][2]float64 {
	motif := make([][2]float64, steps)
	for i := range motif {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(steps))
		motif[i] = [2]float64{-skew * cos, sin}
	}
	return motif
}

// layOut returns the decorated line, or nil if it is too short. unit is the surface's length for one pixel.
func (p *Pattern) layOut(from, to geom.Point, restLength, unit float64) []geom.Point {
	along := to.Sub(from)
	if !(min(2*along.Len(), restLength) >= p.MinLength) {
		return nil
	}
	// The extra half period brings the motif back to the line.
	repeats := math.Round(geom.Clamp(restLength/p.Repeats.Per, p.Repeats.Min, p.Repeats.Max)) + 0.5
	amplitude := geom.Clamp(restLength/p.Amplitude.Per, p.Amplitude.Min, p.Amplitude.Max*unit)
	forward := along.Scale(amplitude / along.Len())
	across := geom.Pt(-forward.Y, forward.X)
	steps := int(repeats * float64(len(p.Motif)))
	line := []geom.Point{from}
	for i := range steps + 1 {
		offset := p.Motif[i%len(p.Motif)]
		center := from.Add(along.Scale(p.Lead + (1-2*p.Lead)*float64(i)/float64(steps)))
		line = append(line, center.Add(across.Scale(offset[1])).Add(forward.Scale(offset[0])))
	}
	return append(line, to)
}
