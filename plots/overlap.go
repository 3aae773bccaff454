package plots

import (
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

// tracer is a layer that is a line.
type tracer interface {
	trace(a *coord.Area) (lines [][]geom.Point, alone []geom.Point)
}

// findCoveredLines counts, for each line, those drawn later that run along it.
func (v *subplot) findCoveredLines() {
	const maxLines, maxPoints = 16, 20000 // More would be slow, and past telling apart.
	var indices []int
	for i, it := range v.items {
		if _, ok := it.layer.(tracer); ok {
			indices = append(indices, i)
		}
	}
	if len(indices) < 2 || len(indices) > maxLines {
		return
	}
	traces := map[int][][]geom.Point{}
	for _, i := range indices {
		if lines, _ := v.items[i].layer.(tracer).trace(v.areaOf(i)); geom.CountPoints(lines) <= maxPoints {
			traces[i] = lines
		}
	}
	for _, i := range indices {
		for _, j := range indices {
			over := v.styles[j]
			onTop := (j > i || over.Reference) && !v.styles[i].Reference
			if onTop && over.rgba != v.styles[i].rgba && runsAlong(traces[i], traces[j], v.area.Unit) {
				v.styles[i].covers++
			}
		}
	}
}

// runsAlong reports whether nearly all of one line lies under another.
func runsAlong(under, over [][]geom.Point, unit float64) bool {
	const probes, maxMisses, near = 24, 3, 1.2
	length := geom.TotalLength(under)
	// Lines that fill the frame are near each other without being the same.
	const longest = 6000
	if length < probes || length > longest*unit {
		return false
	}
	hits, misses := 0, 0
	for _, line := range under {
		geom.EachDash(line, []float64{0, length / probes}, func(probe, _ geom.Point) {
			if misses > maxMisses {
				return
			}
			for _, other := range over {
				for i := 1; i < len(other); i++ {
					if geom.DistanceToSegment(probe, other[i-1], other[i]) < near*unit {
						hits++
						return
					}
				}
			}
			misses++
		})
	}
	return hits > 0 && misses <= maxMisses
}
