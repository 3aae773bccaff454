package scene

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/simsh/simsh/plots/internal/geom"
	"github.com/simsh/simsh/plots/internal/surface"
	"github.com/simsh/simsh/plots/internal/theme"
)

// smallTextSize is that of names and of the numbers in a 3D view.
const smallTextSize = 12

// Angles are in radians, clockwise from the right. The page's labels.js has the same numbers.
const (
	labelSides = 16
	// turnCost, for each radian from the side that a label prefers or had, is small beside the cost of any obstacle.
	turnCost = 0.1
	// maxLabelTurn is how far a label moves around its subject from one picture to the next.
	maxLabelTurn = 0.4
	// A label may stand off by labelRings − 1 steps of ringGap pixels, at ringCost each, and moves by ringStep of one in a picture.
	labelRings, ringGap, ringCost, ringStep = 3, 10, 0.25, 0.5
)

// labelMargin, in pixels, keeps a label's backdrop off the width of a line.
const labelMargin = 2

// label is text that stands beside something, such as a body or the tip of an arrow, on whichever side is clear.
type label struct {
	// key is the same in every picture of an animation. It must be comparable.
	key     any
	text    surface.Label
	subject silhouette
	// side is the angle that it prefers.
	side float64
}

// labelSpot is a side of a label's subject, and the number of steps away from it.
type labelSpot struct{ side, ring float64 }

// labelPlace is where a label stands, and where it is moving to.
type labelPlace struct{ now, goal labelSpot }

// labelPlaces holds a labelPlace for each key, from one picture of an animation to the next.
type labelPlaces = sync.Map

// addNames labels the bodies. The heaviest choose their places first.
func (r *renderer) addNames() {
	var named []*Body
	for i := range r.Bodies {
		if body := &r.Bodies[i]; body.Name != "" && r.clip.contains(body.Center) && r.area.Shows(r.toScreen(body.Center)) {
			named = append(named, body)
		}
	}
	slices.SortStableFunc(named, func(a, b *Body) int { return cmp.Compare(b.Mass, a.Mass) })
	for _, body := range named {
		r.labels = append(r.labels, label{
			key: body.ID, text: surface.Label{Text: body.Name, Size: smallTextSize, Color: theme.Text},
			subject: r.silhouetteOf(item{at: body.Center, body: body}), side: -math.Pi / 2,
		})
	}
}

func (r *renderer) drawLabels() {
	if r.obstacles == nil {
		return
	}
	for _, it := range r.items {
		if it.body != nil && !it.body.Hollow {
			for _, piece := range r.convexPieces(it) {
				r.obstacles.addBody(piece)
			}
		}
	}
	places := cmp.Or(r.layout.labelPlaces, &labelPlaces{})
	if r.forceScale.Strongest > 0 {
		r.drawForceKey(places)
	}
	for _, l := range r.labels {
		r.drawLabel(l, places)
	}
}

// drawLabel keeps a label on its side until that is blocked, and then moves it round by degrees. With no room, it is left out.
func (r *renderer) drawLabel(l label, places *labelPlaces) {
	extent := r.area.Measure(l.text)
	cost := func(spot labelSpot) float64 {
		box := r.boxBeside(l.subject, spot, extent)
		if !r.hasRoom(box) {
			return math.Inf(1)
		}
		return r.obstacles.cost(box.Expand(labelMargin*r.area.Unit)) + r.confusion(l, box)
	}
	turn := func(from, to float64) float64 { return math.Remainder(to-from, 2*math.Pi) }
	place := labelPlace{labelSpot{side: l.side}, labelSpot{side: l.side}}
	before, placed := places.Load(l.key)
	if placed {
		place = before.(labelPlace)
	}
	// The margin keeps it from swapping between two spots that are about as good.
	least := cost(place.goal) + ringCost*place.goal.ring - 2*turnCost
	for ring := 0.0; ring < labelRings && ringCost*ring < least; ring++ {
		for i := range labelSides {
			spot := labelSpot{l.side + 2*math.Pi*float64(i)/labelSides, ring}
			if total := cost(spot) + ringCost*ring + turnCost*math.Abs(turn(place.now.side, spot.side)); total < least {
				least = total
				place.goal = spot
			}
		}
	}
	if math.IsInf(least, 1) {
		return
	}
	place.now.side += geom.Clamp(turn(place.now.side, place.goal.side), -maxLabelTurn, maxLabelTurn)
	place.now.ring += geom.Clamp(place.goal.ring-place.now.ring, -ringStep, ringStep)
	erases := l.text.Backdrop && cost(place.now) >= lineCost // On its way round it would blank out a line.
	if !placed || erases || math.IsInf(cost(place.now), 1) {
		place.now = place.goal
	}
	places.Store(l.key, place)
	r.write(l.text, r.boxBeside(l.subject, place.now, extent))
}

// confusion is the cost of a box so near another label's subject that it could be taken to name that.
func (r *renderer) confusion(l label, box geom.Rect) float64 {
	const near, cost = 16, 0.5
	if len(r.labels) > maxColored { // In a crowd every place is near something.
		return 0
	}
	around := silhouette{box.Expand(near * r.area.Unit), box.Outline(), near * r.area.Unit}
	if slices.ContainsFunc(r.labels, func(other label) bool { return other.key != l.key && other.subject.meets(&around) }) {
		return cost
	}
	return 0
}

// boxBeside is the box of an extent that is clear of a subject.
func (r *renderer) boxBeside(subject silhouette, spot labelSpot, extent geom.Point) geom.Rect {
	const gap = 5
	sin, cos := math.Sincos(spot.side)
	out := geom.Pt(cos, sin)
	distance := subject.reach(out) + (gap+ringGap*spot.ring)*r.area.Unit
	// The box's point that is nearest the subject slides along its edge as the side changes.
	corner := geom.Pt(geom.Clamp(2*cos, -1, 1)*extent.X/2, geom.Clamp(2*sin, -1, 1)*extent.Y/2)
	center := subject.Center().Add(out.Scale(distance)).Add(corner)
	return geom.RectBetween(center, center).Align(extent, geom.Pt(0.5, 0.5))
}

// boxAbout is the box of an extent that is centred on a point, or moved sideways into the frame.
func (r *renderer) boxAbout(at, extent geom.Point) geom.Rect {
	frame := r.area.Frame
	at.X = geom.Clamp(at.X, frame.Left+extent.X/2+1, frame.Right-extent.X/2-1)
	return geom.RectBetween(at, at).Align(extent, geom.Pt(0.5, 0.5))
}

// hasRoom reports whether a box is within the frame, and covers no text.
func (r *renderer) hasRoom(box geom.Rect) bool {
	return r.area.Shows(geom.Pt(box.Left, box.Top)) && r.area.Shows(geom.Pt(box.Right, box.Bottom)) &&
		!slices.ContainsFunc(r.labelBoxes, box.Overlaps)
}

// write centres text in a box, which later labels keep off.
func (r *renderer) write(text surface.Label, box geom.Rect) {
	text.At = box.Center()
	text.Anchor = geom.Pt(0.5, 0.5)
	r.area.Write(text)
	r.labelBoxes = append(r.labelBoxes, geom.LTRB(box.Left-8*r.area.Unit, box.Top, box.Right+8*r.area.Unit, box.Bottom))
}

// writeIfClear centres text on a point, moved sideways into the frame, unless it would still leave it or cover other text.
func (r *renderer) writeIfClear(text surface.Label, at geom.Point) {
	box := r.boxAbout(at, r.area.Measure(text))
	if r.hasRoom(box) && math.Abs(box.Center().X-at.X) <= box.Width() {
		r.write(text, box)
	}
}
