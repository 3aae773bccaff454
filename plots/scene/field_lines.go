package scene

import (
	"cmp"
	"math"
	"slices"
)

// This file chooses which field lines to draw. None is cut short for being near another: a line that ends in empty
// space would show a charge that is not there.

// poleRadius is the distance, in unit coordinates, at which a pole is measured and its lines begin.
const poleRadius = 2e-3

// pole is a point source or sink, such as a charge.
type pole struct {
	at Vector
	// sign is 1 for a source and −1 for a sink, and strength is the field at poleRadius.
	sign, strength float64
}

// chooseLines returns count lines around the strongest pole, or if there is none about so many across the region.
func (f *field) chooseLines(count int) [][]Vector {
	const widestGap = 0.3
	lines := f.linesFromPoles(f.poles(), count)
	spacing := math.Pow(float64(count), -1/float64(len(f.axes)-1))
	if len(lines) > 0 {
		spacing = max(4*spacing, widestGap) // Only what no pole reaches is filled, so that the lines still count the flux.
	}
	return f.fillGaps(lines, spacing)
}

// lines draws the chosen lines, each with an arrowhead.
func (f *field) lines(count int, style Style) (primitives []Primitive) {
	head := style
	head.Width *= 1.4
	for _, line := range f.chooseLines(count) {
		points := make([]Vector, len(line))
		for i, u := range line {
			points[i] = f.toScene(u)
		}
		primitives = append(primitives, Primitive{Kind: Line, Points: points, Style: style})
		if tail, tip, fits := arrowheadOn(line); fits {
			primitives = append(primitives, Primitive{Kind: Arrow, Points: []Vector{f.toScene(tail), f.toScene(tip)}, Style: head})
		}
	}
	return primitives
}

// arrowheadOn returns a short chord about the middle of a line.
func arrowheadOn(line []Vector) (tail, tip Vector, fits bool) {
	const chord = 0.03
	lengths := make([]float64, len(line))
	for i := 1; i < len(line); i++ {
		lengths[i] = lengths[i-1] + line[i].Distance(line[i-1])
	}
	total := lengths[len(line)-1]
	if total < 3*chord {
		return tail, tip, false
	}
	along := func(length float64) Vector {
		i, _ := slices.BinarySearch(lengths, length)
		return line[i-1].lerp(line[i], (length-lengths[i-1])/(lengths[i]-lengths[i-1]))
	}
	return along((total - chord) / 2), along((total + chord) / 2), true
}

// poles follows the field both ways from each peak of its strength. The strongest pole comes first.
func (f *field) poles() (poles []pole) {
	const flatSamples, solidSamples = 32, 12
	samples := flatSamples
	if len(f.axes) == 3 {
		samples = solidSamples
	}
	for _, peak := range f.peaks(samples) {
		for _, sign := range [2]float64{1, -1} {
			line, end := f.trace(peak, -sign, 4/float64(samples))
			at := line[len(line)-1]
			if end != stopped || slices.ContainsFunc(poles, func(p pole) bool { return p.at.Distance(at) < poleRadius }) {
				continue
			}
			if strength, isPole := f.measurePole(at, sign); isPole {
				poles = append(poles, pole{at, sign, strength})
			}
		}
	}
	slices.SortStableFunc(poles, func(a, b pole) int { return cmp.Compare(b.strength, a.strength) })
	return poles
}

// peaks are the points of a lattice where the field is stronger than at some neighbour, and weaker than at none.
func (f *field) peaks(samples int) (peaks []Vector) {
	centers, counts := f.lattice(samples)
	strengths := make([]float64, len(centers))
	for i, center := range centers {
		strengths[i] = f.at(center).length()
	}
	for i, center := range centers {
		weakest, strongest, stride := strengths[i], strengths[i], 1
		for _, count := range counts {
			for _, side := range [2]int{-1, 1} {
				if place := i/stride%count + side; place >= 0 && place < count {
					weakest, strongest = min(weakest, strengths[i+side*stride]), max(strongest, strengths[i+side*stride])
				}
			}
			stride *= count
		}
		const distinct = 1.05
		if strengths[i] == strongest && strongest > distinct*weakest {
			peaks = append(peaks, center)
		}
	}
	return peaks
}

// measurePole tests that the field points away from a place on every side, or towards it, and grows on the way in.
func (f *field) measurePole(at Vector, sign float64) (strength float64, isPole bool) {
	const probes, minGrowth = 8, 1.5
	for _, out := range f.directions(probes) {
		near := sign * f.at(at.add(out.scale(poleRadius))).dot(out)
		far := sign * f.at(at.add(out.scale(2*poleRadius))).dot(out)
		if near <= 0 || near < minGrowth*far {
			return 0, false
		}
		strength += near / probes
	}
	return strength, true
}

// directions are spread evenly around a circle, or over a sphere on a Fibonacci spiral.
func (f *field) directions(count int) []Vector {
	const goldenAngle = 2.399963229728653
	directions := make([]Vector, count)
	for i := range directions {
		share := (float64(i) + 0.5) / float64(count)
		if len(f.axes) == 2 {
			sin, cos := math.Sincos(2 * math.Pi * share)
			directions[i] = Vector{}.with(f.axes[0], cos).with(f.axes[1], sin)
			continue
		}
		sin, cos := math.Sincos(goldenAngle * float64(i))
		x := 1 - 2*share
		directions[i] = Vector{0, cos, sin}.scale(math.Sqrt(1-x*x)).with(0, x)
	}
	return directions
}

// linesFromPoles gives each pole lines at equal angles, in proportion to its strength. A line to an earlier pole is there already.
func (f *field) linesFromPoles(poles []pole, count int) (lines [][]Vector) {
	for i, p := range poles {
		for _, out := range f.directions(int(math.Round(float64(count) * p.strength / poles[0].strength))) {
			line, _ := f.trace(p.at.add(out.scale(poleRadius)), p.sign, maxLineLength)
			end := line[len(line)-1]
			if slices.ContainsFunc(poles[:i], func(q pole) bool { return q.at.Distance(end) < poleRadius }) {
				continue
			}
			line = slices.Insert(line, 0, p.at)
			if p.sign < 0 {
				slices.Reverse(line)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// fillGaps adds a line wherever there is none within the spacing. As in Jobard and Lefer's method, it first tries
// the places at that distance beside each line.
func (f *field) fillGaps(lines [][]Vector, spacing float64) [][]Vector {
	const maxLines, restartSamples = 10 * MaxFieldLines, 8
	taken := pointIndex{reach: 0.98 * spacing, cells: map[[3]int][]Vector{}}
	for _, line := range lines {
		taken.add(line)
	}
	try := func(seed Vector) {
		if len(lines) >= maxLines || !(aabb{high: f.size}).contains(seed) || taken.near(seed) {
			return
		}
		if line := f.lineThrough(seed); len(line) > 1 {
			lines = append(lines, line)
			taken.add(line)
		}
	}
	restarts, _ := f.lattice(restartSamples)
	middle := f.size.scale(0.5)
	slices.SortStableFunc(restarts, func(a, b Vector) int { return cmp.Compare(a.Distance(middle), b.Distance(middle)) })
	done := 0
	for _, restart := range restarts {
		for ; done < len(lines); done++ {
			line := lines[done]
			for i := 1; i < len(line); i++ {
				for _, side := range f.sideways(line[i].sub(line[i-1]).Unit()) {
					try(line[i].add(side.scale(spacing)))
				}
			}
		}
		try(restart)
	}
	return lines
}

// sideways are unit vectors within the region that are perpendicular to a direction.
func (f *field) sideways(direction Vector) []Vector {
	if len(f.axes) == 2 {
		side := direction.cross(unitAlong(3 - f.axes[0] - f.axes[1]))
		return []Vector{side, side.scale(-1)}
	}
	u, v := direction.perpendiculars()
	return []Vector{u, u.scale(-1), v, v.scale(-1)}
}

// pointIndex finds whether any of its points is within reach of a place.
type pointIndex struct {
	reach float64
	cells map[[3]int][]Vector
}

func (x pointIndex) cell(v Vector) [3]int {
	return [3]int{int(v.X / x.reach), int(v.Y / x.reach), int(v.Z / x.reach)}
}

// add takes points along a line, close enough together to stand for it.
func (x pointIndex) add(line []Vector) {
	for i := 1; i < len(line); i++ {
		parts := math.Ceil(4 * line[i].Distance(line[i-1]) / x.reach)
		for part := 1.0; part <= parts; part++ {
			v := line[i-1].lerp(line[i], part/parts)
			x.cells[x.cell(v)] = append(x.cells[x.cell(v)], v)
		}
	}
}

func (x pointIndex) near(v Vector) bool {
	within := func(w Vector) bool { return v.sub(w).dot(v.sub(w)) < x.reach*x.reach }
	cell := x.cell(v)
	for i := range 27 {
		if slices.ContainsFunc(x.cells[[3]int{cell[0] + i%3 - 1, cell[1] + i/3%3 - 1, cell[2] + i/9 - 1}], within) {
			return true
		}
	}
	return false
}
