package world

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/broadphase"
	"github.com/simsh/simsh/engine/vec"
)

// raysBeforeIndex is how many rays look at every body before an index is worth making.
const raysBeforeIndex = 4

// rayIndex holds a box for each body that stops rays, by its place in nearby.bodies.
type rayIndex struct {
	rays   int // cast since the bodies last moved
	grid   broadphase.Grid
	stride float64 // about the distance between bodies
	ids    []int32
	shifts []vec.Vec3
}

func (x *rayIndex) built() bool { return x.rays > raysBeforeIndex }

func (b *Body) stopsRays() bool {
	return !b.traits.point() && !b.traits.Ghost && !b.traits.Sensor && b.Alive()
}

// rayBox holds a body that is at pos, however it is turned, with room for round-off.
func (b *Body) rayBox(pos vec.Vec3) broadphase.Box {
	shape := b.shape()
	reach := 1.01*(shape.Radius+shape.Half.Len()) + rayRoundOff*sumAbs(pos)
	extent := vec.XYZ(reach, reach, reach)
	return broadphase.Box{Low: pos.Sub(extent), High: pos.Add(extent)}
}

func (x *rayIndex) build(bodies []*Body, pos []vec.Vec3) {
	var sides []float64
	for id, b := range bodies {
		if b.stopsRays() {
			sides = append(sides, new(b.rayBox(pos[id])).Side())
		}
	}
	x.stride = 1
	if len(sides) > 0 {
		slices.Sort(sides)
		x.stride = max(2*sides[len(sides)/2], typicalSpacing(pos))
	}
	x.grid.Reset(2*len(bodies), x.stride)
	for id, b := range bodies {
		if b.stopsRays() {
			x.grid.Load(int32(id), b.rayBox(pos[id]))
		}
	}
	x.grid.Pack()
}

// typicalSpacing is the side of a cell that would hold about one point. It goes by the middle half of the points, so strays do not count.
func typicalSpacing(points []vec.Vec3) float64 {
	var spreads [3]float64
	coordinates := make([]float64, len(points))
	for axis := range spreads {
		for i, p := range points {
			coordinates[i] = p.At(axis)
		}
		slices.Sort(coordinates)
		spreads[axis] = 2 * (coordinates[3*len(points)/4] - coordinates[len(points)/4])
	}
	slices.Sort(spreads[:])
	count := float64(len(points))
	return max(spreads[2]/count, math.Sqrt(spreads[2]*spreads[1]/count), math.Cbrt(spreads[2]*spreads[1]*spreads[0]/count))
}

// update is told that a body was added, moved or changed.
func (x *rayIndex) update(id int32, b *Body, pos vec.Vec3) {
	if x.built() && b.stopsRays() {
		x.grid.Put(id, b.rayBox(pos))
	}
}

// trace calls visit, perhaps more than once, for each body that may lie on the ray within *length, which visit may shorten.
func (x *rayIndex) trace(r ray, length *float64, bounds *enclosure, visit func(id int32)) {
	const mostEmptyStrides = 64 // after which they grow, to cross the space to a distant body
	from, to := bounds.stretchWithin(r, x.grid.Extent())
	for stride, empty := x.stride, 0; from <= min(to, *length); {
		next := max(from+stride, math.Nextafter(from, math.Inf(1)))
		start, end := r.at(from), r.at(min(next, to, *length))
		margin := vec.XYZ(1, 1, 1).Scale(rayRoundOff * (sumAbs(r.origin) + next))
		box := broadphase.Box{Low: start.Min(end).Sub(margin), High: start.Max(end).Add(margin)}
		x.ids, x.shifts = x.ids[:0], bounds.images(box, x.grid.Extent(), x.shifts[:0])
		for _, shift := range x.shifts {
			x.ids = x.grid.Near(&broadphase.Box{Low: box.Low.Add(shift), High: box.High.Add(shift)}, x.ids)
		}
		for _, id := range x.ids {
			visit(id)
		}
		from = next
		empty++
		if len(x.ids) > 0 {
			stride, empty = max(stride/2, x.stride), 0
		} else if empty > mostEmptyStrides {
			stride *= 2
		}
	}
}

// stretchWithin is the distances between which a ray is inside a box, along the axes that do not wrap.
func (e *enclosure) stretchWithin(r ray, box broadphase.Box) (from, to float64) {
	to = math.Inf(1)
	if box.Low.X > box.High.X {
		return to, 0
	}
	for axis := range 3 {
		low, high, pace := box.Low.At(axis)-r.origin.At(axis), box.High.At(axis)-r.origin.At(axis), r.direction.At(axis)
		switch {
		case e.period.At(axis) > 0:
		case pace != 0:
			from, to = max(from, min(low/pace, high/pace)), min(to, max(low/pace, high/pace))
		case low > 0 || high < 0:
			return math.Inf(1), 0
		}
	}
	return from, to
}
