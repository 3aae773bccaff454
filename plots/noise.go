package plots

import (
	"math"

	"github.com/simsh/simsh/plots/internal/geom"
)

// undashNoisyLines makes a line solid if it turns back too often for dashes to be seen as dashes, unless its style asks for them.
func (v *subplot) undashNoisyLines() {
	const leastSpacing = 10 // pixels across for each turn
	for i, it := range v.items {
		line, isLine := it.layer.(tracer)
		if !isLine || it.style.Dash != "" || it.style.Reference || v.styles[i].Dash == Solid {
			continue
		}
		pieces, _ := line.trace(v.areaOf(i))
		across := countTurns(pieces, v.area.Unit, func(p geom.Point) float64 { return p.X })
		up := countTurns(pieces, v.area.Unit, func(p geom.Point) float64 { return p.Y })
		if float64(max(across, up))*leastSpacing*v.area.Unit > v.area.Frame.Width() {
			v.styles[i].Dash = Solid
		}
	}
}

// countTurns counts how often a coordinate reverses by more than a tolerance.
func countTurns(pieces [][]geom.Point, tolerance float64, coordinate func(geom.Point) float64) (turns int) {
	for _, piece := range pieces {
		extreme, direction := math.Inf(-1), 1.0
		for _, p := range piece {
			advance := (coordinate(p) - extreme) * direction
			if advance < -tolerance {
				direction = -direction
				turns++
			}
			if advance > 0 || advance < -tolerance {
				extreme = coordinate(p)
			}
		}
	}
	return turns
}
