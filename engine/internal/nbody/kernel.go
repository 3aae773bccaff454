package nbody

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// lanes is the number of partial sums, which is the number of values in a vector register.
const lanes = 4

// kernel sums the law between one point and a run of others. The plain form adds in the order in which the vector
// form does, and its conversions to float64 forbid fused multiply-adds, so that the two round alike.
type kernel struct {
	want Quantity
	// plain forgoes vector instructions.
	plain bool

	constant, soft2 float64
	wraps           bool
	period, half    vec.Vec3

	pos   vec.Vec3
	scale float64           // the constant times the point's strength
	sums  [3][lanes]float64 // the force along each axis, or in the first the energy
}

func (k *kernel) set(law Law, want Quantity) {
	k.want = want
	k.constant = law.Constant
	k.soft2 = law.Softening * law.Softening
	k.wraps = law.Period != vec.Vec3{}
	k.period = law.Period
	k.half = law.Period.Scale(0.5)
}

// interact adds to the results of point i of one cloud what is due to the points from first up to end of another.
// If it is mutual they get the opposite forces; a pair's energy goes to point i alone.
func (k *kernel) interact(own *Cloud, i int, others *Cloud, first, end int, mutual bool) {
	k.pos = own.Pos(i)
	k.scale = k.constant * own.strength[i]
	k.sums = [3][lanes]float64{}
	if whole := (end - first) &^ (lanes - 1); whole > 0 && !k.plain && k.vectors(others, first, first+whole, mutual) {
		first += whole
	}
	if k.want == Energies {
		k.energies(others, first, end)
		own.energy[i] += k.total(0)
		return
	}
	k.forces(others, first, end, mutual)
	own.fx[i] += k.total(0)
	own.fy[i] += k.total(1)
	own.fz[i] += k.total(2)
}

// interactWithin sums over the pairs within a run of points.
func (k *kernel) interactWithin(c *Cloud, first, end int) {
	for i := first + 1; i < end; i++ {
		k.interact(c, i, c, first, i, true)
	}
}

func (k *kernel) total(axis int) float64 {
	sums := &k.sums[axis]
	return (sums[0] + sums[1]) + (sums[2] + sums[3])
}

// forces sums F = scale s d / (|d|² + ε²)^(3/2), where d is the offset from the other point.
func (k *kernel) forces(c *Cloud, first, end int, mutual bool) {
	xs, ys, zs := c.x[first:end], c.y[first:end], c.z[first:end]
	for j, strength := range c.strength[first:end] {
		x, y, z := k.pos.X-xs[j], k.pos.Y-ys[j], k.pos.Z-zs[j]
		if k.wraps {
			x, y, z = k.shortest(x, y, z)
		}
		square := k.square(x, y, z)
		size := k.scale * strength / (square * math.Sqrt(square))
		x, y, z = float64(size*x), float64(size*y), float64(size*z)
		k.sums[0][j%lanes] += x
		k.sums[1][j%lanes] += y
		k.sums[2][j%lanes] += z
		if mutual {
			c.fx[first+j] -= x
			c.fy[first+j] -= y
			c.fz[first+j] -= z
		}
	}
}

// energies sums U = scale s / (|d|² + ε²)^(1/2).
func (k *kernel) energies(c *Cloud, first, end int) {
	xs, ys, zs := c.x[first:end], c.y[first:end], c.z[first:end]
	for j, strength := range c.strength[first:end] {
		x, y, z := k.pos.X-xs[j], k.pos.Y-ys[j], k.pos.Z-zs[j]
		if k.wraps {
			x, y, z = k.shortest(x, y, z)
		}
		k.sums[0][j%lanes] += k.scale * strength / math.Sqrt(k.square(x, y, z))
	}
}

func (k *kernel) square(x, y, z float64) float64 {
	return (float64(x*x) + float64(y*y)) + (float64(z*z) + k.soft2)
}

func (k *kernel) shortest(x, y, z float64) (_, _, _ float64) {
	return nearestImage(x, k.period.X, k.half.X), nearestImage(y, k.period.Y, k.half.Y), nearestImage(z, k.period.Z, k.half.Z)
}

func nearestImage(offset, period, half float64) float64 {
	if math.Abs(offset) > half {
		return offset - math.Copysign(period, offset)
	}
	return offset
}
