package scene

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/internal/coord"
	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// The sizes of a free-body diagram, in pixels. The page's forces.js draws it in the same way.
const (
	forceWidth, crowdedForceWidth = 2.6, 1.2
	forceTextSize                 = 14
	// forceGap, in widths, parts two arrows that would lie on each other.
	forceGap = 3
)

// forceKey tells a force's label from the others.
type forceKey struct {
	body, nth int
	name      string
}

// shownForceScale is the layout's, suited to the frame.
func (r *renderer) shownForceScale() ForceScale {
	size := r.projection.bounds.size().maxAbs()
	if a := r.area; !r.perspective {
		size = min(math.Abs(a.X.High-a.X.Low), math.Abs(a.Y.High-a.Y.Low))
	}
	return r.layout.forces.fitted(r.forceScale, size)
}

// drawForces draws the arrows, and queues their labels.
func (r *renderer) drawForces() {
	scale, width := r.shownForceScale(), crowdedForceWidth
	if scale.Labelled {
		width = forceWidth
	}
	var neighbours [][2]geom.Point
	counts := map[forceKey]int{}
	for i, f := range r.Forces {
		if !scale.Labelled && i > 0 && f.Body != r.Forces[i-1].Body {
			neighbours = neighbours[:0] // In a crowd only one body's arrows are kept apart.
		}
		if !scale.Shows(f) || !r.clip.contains(f.At) {
			continue
		}
		tip := f.At.add(f.Vector.scale(1 / scale.Strongest).scale(scale.Length))
		arrow := [2]geom.Point{r.toScreen(f.At), r.toScreen(tip)}
		along := arrow[1].Sub(arrow[0])
		if !(along.Len() <= coord.MaxValue) {
			continue
		}
		arrow = shiftClear(arrow, neighbours, forceGap*width*r.area.Unit)
		neighbours = append(neighbours, arrow)
		pen := r.pen(scale.Color(f.Name), width)
		r.drawForce(arrow, pen, scale.Labelled)
		if _, end, visible := r.area.Frame.ClipSegment(arrow[0], arrow[1]); visible && scale.Labelled {
			key := forceKey{body: f.Body, name: f.Name}
			counts[key]++
			key.nth = counts[key]
			r.labels = append(r.labels, label{
				key: key, text: surface.Label{Text: f.Name, Size: forceTextSize, Color: pen.Color, Backdrop: !r.area.InTerminal()},
				subject: silhouette{geom.RectBetween(end, end).Expand(pen.Width), []geom.Point{end}, pen.Width},
				side:    math.Atan2(along.Y, along.X),
			})
		}
	}
}

// drawForce draws an arrow. A bold one has a dot on its tail, and a pale edge that sets it off from bodies and ropes.
func (r *renderer) drawForce(arrow [2]geom.Point, pen surface.Pen, bold bool) {
	if length := arrow[1].Sub(arrow[0]).Len(); bold && !r.area.InTerminal() && length > 0 {
		edge := surface.Pen{Color: theme.Fade(theme.Background, 0.85), Width: pen.Width + 1.4}
		coord.DrawArrows(r.area, [][2]geom.Point{{arrow[0], arrow[1].Add(arrow[1].Sub(arrow[0]).Scale(2.4 / length))}}, edge)
	}
	r.drawArrows([][2]geom.Point{arrow}, pen)
	if bold && !r.area.InTerminal() && r.area.Shows(arrow[0]) {
		r.area.Mark(arrow[:1], plots.Circle, 2.3*pen.Width, pen.Color)
	}
}

// shiftClear moves an arrow sideways by the least that leaves it a gap from each of some others that it runs along.
func shiftClear(arrow [2]geom.Point, others [][2]geom.Point, gap float64) [2]geom.Point {
	const parallel, stepsInGap, maxGaps = 0.97, 8, 3
	length := arrow[1].Sub(arrow[0]).Len()
	along := arrow[1].Sub(arrow[0]).Scale(1 / length)
	across := geom.Pt(-along.Y, along.X)
	var taken []float64 // how far to the side each of them lies, half way along the stretch that they share
	for _, other := range others {
		tail, step := other[0].Sub(arrow[0]), other[1].Sub(other[0])
		start, run := tail.Dot(along), step.Dot(along)
		from, to := max(min(start, start+run), 0), min(max(start, start+run), length)
		if math.Abs(run) > parallel*step.Len() && to-from > gap/4 {
			taken = append(taken, tail.Add(step.Scale(((from+to)/2-start)/run)).Dot(across))
		}
	}
	for i := 0; len(taken) > 0 && i <= 2*stepsInGap*maxGaps; i++ {
		shift := float64((i+1)/2*(i%2*2-1)) * gap / stepsInGap
		if !slices.ContainsFunc(taken, func(side float64) bool { return math.Abs(side-shift) < 0.95*gap }) {
			return [2]geom.Point{arrow[0].Add(across.Scale(shift)), arrow[1].Add(across.Scale(shift))}
		}
	}
	return arrow
}

// keyForce is the greatest force of 1, 2 or 5 times a power of ten that is at most some other.
func keyForce(most float64) float64 {
	exponent := int(math.Floor(math.Log10(most)))
	for _, digit := range [...]int64{5, 2, 1} {
		if force := coord.Decimal(digit, exponent); force <= most {
			return force
		}
	}
	return most
}

// Key is a round force whose arrow is a good part of the longest, with its text.
func (s ForceScale) Key() (force float64, text string) {
	force = keyForce(0.7 * s.Strongest)
	return force, strconv.FormatFloat(force, 'g', 5, 64) + " N"
}

// drawForceKey draws a bar as long as the arrow of a round force, in a corner. It stays there until something covers it.
func (r *renderer) drawForceKey(places *labelPlaces) {
	type key struct{}
	scale, unit := r.shownForceScale(), r.area.Unit
	force, words := scale.Key()
	length := r.vectorToScreen(r.projection.bounds.center(), r.right.scale(force/scale.Strongest*scale.Length)).Len()
	text := surface.Label{Text: words, Size: smallTextSize, Color: theme.Text, Backdrop: !r.area.InTerminal()}
	extent, inside := r.area.Measure(text), r.area.Frame.Expand(-10*unit)
	size := geom.Pt(length+8*unit+extent.X, extent.Y)
	if !(size.X < inside.Width()) {
		return
	}
	corners := []geom.Point{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}}
	if before, placed := places.Load(key{}); placed {
		corners = slices.Insert(corners, 0, before.(geom.Point))
	}
	cost := func(corner geom.Point) float64 {
		box := inside.Align(size, corner)
		if !r.hasRoom(box) {
			return math.Inf(1)
		}
		return math.Floor(r.obstacles.cost(box))
	}
	corner := slices.MinFunc(corners, func(p, q geom.Point) int { return cmp.Compare(cost(p), cost(q)) })
	places.Store(key{}, corner)
	box := inside.Align(size, corner)
	left, tick := geom.Pt(box.Left, box.Center().Y), geom.Pt(0, 4*unit)
	right := left.Add(geom.Pt(length, 0))
	r.stroke([][]geom.Point{{left, right}, {left.Sub(tick), left.Add(tick)}, {right.Sub(tick), right.Add(tick)}}, r.pen(theme.Text, 1.4))
	r.write(text, box.Align(extent, geom.Pt(1, 0)))
}
