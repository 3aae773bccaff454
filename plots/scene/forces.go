package scene

import (
	"image/color"
	"maps"
	"math"
	"slices"

	"github.com/simsh/simsh/plots/internal/theme"
)

// This file chooses the scale and the colours of free-body diagrams, and makes room for their arrows.

// Force is an arrow of a free-body diagram.
type Force struct {
	// Body is the ID of the body that it acts on. A body's forces stand together in a scene's list.
	Body int
	Name string
	// At is its point of application, and Vector is in newtons.
	At, Vector Vector
}

// ForceScale says how a layout draws forces. It is zero if there are none.
type ForceScale struct {
	// Strongest is a force in newtons, and Length is that of its arrow in the scene.
	Strongest, Length float64
	// Labelled says that the arrows are few enough to bear their names. Otherwise the legend has them.
	Labelled bool
	// Names are in the order that gives them their colours.
	Names []string
}

// Color is that of the forces with a name.
func (s ForceScale) Color(name string) color.NRGBA {
	// They are darker than bodies, since they are drawn over them.
	usual := map[string]uint32{"gravity": 0xc1272d, "normal": 0x1f3a93, "friction": 0x00755e}
	others := [...]uint32{0x7b2d8e, 0xa35f00, 0x3d444d, 0xc2408f, 0x5f7a00, 0x0086b3}
	if rgb, ok := usual[name]; ok {
		return theme.RGB(rgb)
	}
	rank := 0
	for _, earlier := range s.Names[:max(slices.Index(s.Names, name), 0)] {
		if _, ok := usual[earlier]; !ok {
			rank++
		}
	}
	return theme.RGB(others[rank%len(others)])
}

// Shows reports whether a force is more than round-off, and can be drawn.
func (s ForceScale) Shows(f Force) bool {
	return f.At.drawable() && f.Vector.drawable() && f.Vector.length() > 1e-6*s.Strongest && s.Strongest > 0
}

// binsPerOctave is how finely the sizes of forces are told apart.
const binsPerOctave = 4

func binOf(size float64) int { return int(math.Floor(binsPerOctave * math.Log2(size))) }

// forceRange sums up the forces of any number of scenes, in little memory.
type forceRange struct {
	// peaks is a histogram of each scene's strongest force.
	peaks map[int]peakBin
	// tails holds the points of application of the forces with like components.
	tails map[componentBin]aabb
	// names are all that a scene may have, and seen are those that one has had.
	names, seen []string
	// The most of any scene.
	arrows, bodies int
}

type peakBin struct {
	count     int
	strongest float64
}

type componentBin struct {
	axis, bin int
	sign      float64
}

func appendName(names []string, name string) []string {
	if len(names) >= maxColored || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (s *Layout) includeForces(scene *Scene) {
	const slight = 1e-3 // of the strongest, which is less than a pixel
	all := &s.forces
	for _, name := range scene.ForceNames {
		all.names = appendName(all.names, name)
	}
	peak, bodies := 0.0, 0
	for i, f := range scene.Forces {
		if f.Vector.drawable() {
			peak = max(peak, f.Vector.length())
		}
		if i == 0 || f.Body != scene.Forces[i-1].Body {
			bodies++
		}
	}
	if peak == 0 {
		return
	}
	if all.peaks == nil {
		all.peaks = map[int]peakBin{}
		all.tails = map[componentBin]aabb{}
	}
	before := all.peaks[binOf(peak)]
	all.peaks[binOf(peak)] = peakBin{before.count + 1, max(before.strongest, peak)}
	all.arrows = max(all.arrows, len(scene.Forces))
	all.bodies = max(all.bodies, bodies)
	for _, f := range scene.Forces {
		all.names = appendName(all.names, f.Name)
		all.seen = appendName(all.seen, f.Name)
		for axis := range 3 {
			if part := f.Vector.at(axis); math.Abs(part) > slight*peak && f.Vector.drawable() {
				s.tilted[axis] = true
				all.includeTail(componentBin{axis, binOf(math.Abs(part)), math.Copysign(1, part)}, f.At)
			}
		}
	}
}

func (r *forceRange) includeTail(bin componentBin, at Vector) {
	tails, known := r.tails[bin]
	if !known {
		tails = emptyAABB()
	}
	tails.include(at)
	r.tails[bin] = tails
}

// strongest leaves out a force that is both brief and far above the rest, as in a landing, which would shrink all arrows to nothing.
func (r *forceRange) strongest() (strongest float64) {
	const usualShare, octavesAbove = 0.9, 2
	total := 0
	for _, peak := range r.peaks {
		total += peak.count
	}
	passed, highest := 0, 0
	for _, bin := range slices.Sorted(maps.Keys(r.peaks)) {
		if float64(passed) < usualShare*float64(total) {
			highest = bin + octavesAbove*binsPerOctave
		}
		if bin <= highest {
			strongest = r.peaks[bin].strongest
		}
		passed += r.peaks[bin].count
	}
	return strongest
}

func (r *forceRange) labelled() bool {
	const maxLabelled = 24
	return r.arrows <= maxLabelled
}

// share is the length of the longest arrow, as a share of the scene's size.
func (r *forceRange) share() float64 {
	const alone, few, crowd = 0.45, 0.3, 0.08
	if r.bodies == 1 {
		return alone // Its arrows cannot run into another body's.
	}
	return min(max(0.9/math.Sqrt(float64(r.bodies)), crowd), few)
}

// fitted suits a scale to a view of some size, which limits may have made very unlike the scene's.
func (r *forceRange) fitted(scale ForceScale, size float64) ForceScale {
	scale.Length = min(max(scale.Length, 0.4*r.share()*size), 1.5*r.share()*size)
	return scale
}

// holdForces chooses the scale, and widens the bounds to hold the arrows and their labels, even past floors and walls.
func (s *Layout) holdForces(bounds *aabb) ForceScale {
	all, size := &s.forces, bounds.size().maxAbs()
	if all.peaks == nil {
		return ForceScale{}
	}
	scale := ForceScale{Strongest: all.strongest(), Length: all.share() * size, Labelled: all.labelled(), Names: slices.Clone(all.names)}
	room := 0.0
	if scale.Labelled {
		room = 0.07 * size
	}
	if s.Follow {
		margin := max(s.reach+scale.Length+room-size/2, 0)
		s.widen(bounds, Vector{margin, margin, margin})
		return scale
	}
	for bin, tails := range all.tails {
		if bin.bin <= binOf(scale.Strongest) && !tails.empty() {
			share := min(math.Exp2(float64(bin.bin+1)/binsPerOctave)/scale.Strongest, 1)
			way := unitAlong(bin.axis).scale(bin.sign)
			bounds.include(tails.corner(way).add(way.scale(share*scale.Length + room)))
		}
	}
	return scale
}
