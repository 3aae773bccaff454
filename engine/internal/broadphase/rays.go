package broadphase

import (
	"math"
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// RayRoundOff is the share of its coordinates by which a point on a ray may be off.
const RayRoundOff = 0x1p-44

// Ray has a direction of length 1.
type Ray struct{ Origin, Direction vec.Vec3 }

// At is the point at a distance.
func (r Ray) At(distance float64) vec.Vec3 { return r.Origin.AddScaled(distance, r.Direction) }

// Lap is how far a ray goes before it has been once round the domain, or +Inf.
func (d *Domain) Lap(direction vec.Vec3) float64 {
	lap := math.Inf(1)
	for axis := range 3 {
		if period := d.Period.At(axis); period > 0 {
			lap = min(lap, period/math.Abs(direction.At(axis)))
		}
	}
	return lap
}

// Exit is how far a ray goes before it leaves the primary cell, or +Inf, and where it comes back in.
func (d *Domain) Exit(r Ray) (length float64, reentry vec.Vec3) {
	length = math.Inf(1)
	for axis := range 3 {
		slope, exit, entry := r.Direction.At(axis), d.Max.At(axis), d.Min.At(axis)
		if slope < 0 {
			exit, entry = entry, exit
		}
		if distance := max((exit-r.Origin.At(axis))/slope, 0); d.Period.At(axis) > 0 && slope != 0 && distance < length {
			length, reentry = distance, r.At(distance).With(axis, entry)
		}
	}
	return length, reentry
}

// clip is the distances between which a ray is inside a box, along the axes that do not wrap.
func (d *Domain) clip(r Ray, box Box) (from, to float64) {
	to = math.Inf(1)
	if box.Low.X > box.High.X {
		return to, 0
	}
	for axis := range 3 {
		low, high, slope := box.Low.At(axis)-r.Origin.At(axis), box.High.At(axis)-r.Origin.At(axis), r.Direction.At(axis)
		switch {
		case d.Period.At(axis) > 0:
		case slope != 0:
			from, to = max(from, min(low/slope, high/slope)), min(to, max(low/slope, high/slope))
		case low > 0 || high < 0:
			return math.Inf(1), 0
		}
	}
	return from, to
}

// RayGrid finds the spheres that may lie along a ray.
type RayGrid struct {
	grid   Grid
	stride float64 // about the distance between spheres
	ids    []int32
	shifts []vec.Vec3
}

func sphereBox(centre vec.Vec3, radius float64) Box {
	return Cube(centre, 1.01*radius+RayRoundOff*norm1(centre))
}

// Fill makes the grid hold some spheres, with their indices as ids. Those of radius 0 are left out.
func (g *RayGrid) Fill(centres []vec.Vec3, radius func(id int32) float64) {
	var radii []float64
	for id := range centres {
		if r := radius(int32(id)); r > 0 {
			radii = append(radii, r)
		}
	}
	g.stride = 1
	if len(radii) > 0 {
		slices.Sort(radii)
		g.stride = max(4*radii[len(radii)/2], Spacing(typicalSpread(centres), len(centres)))
	}
	g.grid.Reset(2*len(centres), g.stride)
	for id, centre := range centres {
		if r := radius(int32(id)); r > 0 {
			g.grid.Load(int32(id), sphereBox(centre, r))
		}
	}
	g.grid.Pack()
}

// typicalSpread is twice the interquartile range along each axis, which a few distant points do not change.
func typicalSpread(points []vec.Vec3) (spread vec.Vec3) {
	coordinates := make([]float64, len(points))
	for axis := range 3 {
		for i, p := range points {
			coordinates[i] = p.At(axis)
		}
		slices.Sort(coordinates)
		spread = spread.With(axis, 2*(coordinates[3*len(points)/4]-coordinates[len(points)/4]))
	}
	return spread
}

// Put adds a sphere, or changes it.
func (g *RayGrid) Put(id int32, centre vec.Vec3, radius float64) {
	g.grid.Put(id, sphereBox(centre, radius))
}

// Trace calls visit, perhaps more than once, for each sphere that may lie on the ray within *length, which visit may shorten.
func (g *RayGrid) Trace(r Ray, length *float64, domain *Domain, visit func(id int32)) {
	const mostEmptyStrides = 64 // after which they grow, to cross the space to a distant sphere
	from, to := domain.clip(r, g.grid.Extent())
	for stride, empty := g.stride, 0; from <= min(to, *length); {
		next := max(from+stride, math.Nextafter(from, math.Inf(1)))
		start, end := r.At(from), r.At(min(next, to, *length))
		margin := vec.XYZ(1, 1, 1).Scale(RayRoundOff * (norm1(r.Origin) + next))
		box := Box{Low: start.Min(end).Sub(margin), High: start.Max(end).Add(margin)}
		g.ids = g.ids[:0]
		g.shifts = domain.Images(box, g.grid.Extent(), g.shifts[:0])
		for _, shift := range g.shifts {
			image := box.Shifted(shift)
			g.ids = g.grid.Near(&image, g.ids)
		}
		for _, id := range g.ids {
			visit(id)
		}
		from = next
		empty++
		if len(g.ids) > 0 {
			stride, empty = max(stride/2, g.stride), 0
		} else if empty > mostEmptyStrides {
			stride *= 2
		}
	}
}
