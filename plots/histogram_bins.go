package plots

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
)

// maxBins is about as many as can be seen.
const maxBins = 100

func chooseEdges(sorted []float64, binning Binning) []float64 {
	x := coord.Axis{Log: binning.Log}
	n := len(sorted)
	least, most := sorted[0], sorted[n-1]
	if size := max(-least, most); most-least <= max(coord.Resolution*size, 1/coord.MaxValue) {
		half := max(0.05*size, 0.5)
		if binning.Log {
			half = size / 2
		}
		return []float64{least - half, most + half}
	}
	low, high := x.Scaled(least), x.Scaled(most)

	// Freedman and Diaconis: width = 2·IQR/∛n, but at least Sturges's log₂n + 1 bins, and no more than can be seen.
	width := 2 * (x.Scaled(sorted[3*n/4]) - x.Scaled(sorted[n/4])) / math.Cbrt(float64(n))
	count := geom.Clamp((high-low)/width, math.Log2(float64(n))+1, maxBins)
	if binning.Bins > 0 || binning.Log {
		edges := spaced(least, most, cmp.Or(binning.Bins, int(min(count, 30)))+1, binning.Log)
		for i := 1; i < len(edges)-1; i++ {
			// Round-off must not move an edge such as 0.3 or 10 past the values that lie on it.
			tidy, _ := strconv.ParseFloat(strconv.FormatFloat(edges[i], 'g', 13, 64), 64)
			if math.Abs(tidy-edges[i]) < 1e-6*(edges[i]-edges[i-1]) {
				edges[i] = tidy
			}
		}
		slices.Sort(edges) // Round-off can swap the edges of a very narrow range.
		if binning.Bins == 0 {
			if l, ok := findLattice(sorted, edges[1]-edges[0]); ok && least > l.spacing/2 {
				return l.snap(edges)
			}
		}
		return edges
	}
	if l, ok := findLattice(sorted, (high-low)/count); ok {
		return l.edges(count)
	}
	digit, exponent := coord.RoundStep((high - low) / count)
	k := int64(math.Floor(low / coord.Decimal(digit, exponent)))
	for coord.Decimal(k*digit, exponent) > least {
		k--
	}
	var edges []float64
	for ; len(edges) < 2 || edges[len(edges)-1] < most; k++ {
		edges = append(edges, coord.Decimal(k*digit, exponent))
	}
	return edges
}

// lattice is evenly spaced points, such as whole numbers or the readings of a digital meter. Bins that hold unequal
// numbers of its points would draw a comb that is not in the data.
type lattice struct {
	first, spacing float64
	points         float64 // from the least value to the greatest
}

// findLattice looks for one that holds all the values, and is coarse enough to matter to bins of the given width.
func findLattice(sorted []float64, width float64) (lattice, bool) {
	const maxPerBin, roundOff = 200, 1e-3
	var gaps []float64
	previous := sorted[0]
	for _, value := range sorted {
		if value-previous > roundOff*width {
			gaps = append(gaps, value-previous)
			previous = value
		}
	}
	if len(gaps) == 0 {
		return lattice{}, false
	}
	// Readings that were rounded for printing lie beside their points. Only values that repeat are strong enough
	// evidence to allow for that.
	tolerance, alike := roundOff, 1+roundOff
	if len(gaps) < len(sorted)/2 {
		tolerance, alike = 1.0/3, 1.6
	}
	slices.Sort(gaps)
	shortest, _ := slices.BinarySearch(gaps, alike*gaps[0])
	shortGap := floats.Sum(gaps[:shortest]) / float64(shortest)
	// In sparse data, even the shortest gap may be several steps.
	const maxSteps = 10
	for steps := 1.0; steps <= maxSteps && shortGap/steps >= width/maxPerBin; steps++ {
		l := lattice{first: sorted[0], points: 1}
		for _, gap := range gaps {
			l.points += math.Round(gap / shortGap * steps)
		}
		l.spacing = (previous - l.first) / (l.points - 1)
		if !slices.ContainsFunc(sorted, func(v float64) bool { return math.Abs(math.Remainder((v-l.first)/l.spacing, 1)) > tolerance }) {
			return l, true
		}
		tolerance = roundOff
	}
	return lattice{}, false
}

// before is the edge half way between a point, counted from 0, and the one before it.
func (l lattice) before(point float64) float64 { return l.first + (point-0.5)*l.spacing }

// edges makes about count bins, each of the same number of points. It favours a number that fills the last bin too.
func (l lattice) edges(count float64) []float64 {
	wanted := l.points / count
	perBin, minCost := 1.0, math.Inf(1)
	for size := math.Ceil(wanted / 4); size <= 1.5*wanted; size++ {
		empty := math.Ceil(l.points/size) - l.points/size // the share of the last bin
		const perShortBin, perResizing = 0.1, 0.15
		cost := empty + perShortBin*math.Ceil(empty) + perResizing*math.Abs(math.Log(size/wanted))
		if cost < minCost && l.points/size <= 1.5*maxBins {
			perBin, minCost = size, cost
		}
	}
	var edges []float64
	for point := 0.0; point < l.points+perBin; point += perBin {
		edges = append(edges, l.before(point))
	}
	return edges
}

// snap moves edges that run from the least value to the greatest to half way between points. Some may coincide.
func (l lattice) snap(edges []float64) []float64 {
	for i, edge := range edges {
		edges[i] = l.before(math.Round((edge - l.first) / l.spacing))
	}
	edges[len(edges)-1] = l.before(l.points)
	return edges
}
