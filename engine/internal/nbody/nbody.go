// Package nbody sums an inverse-square law over many points: exactly, or in n log n time with an octree.
//
// A result has the same bits on any number of threads, and with or without vector instructions.
package nbody

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// Law is the potential between two points of strengths s₁ and s₂. A positive Constant repels.
//
//	U = Constant s₁ s₂ / √(r² + Softening²)
type Law struct {
	Constant, Softening float64
	// Period is 0 along an axis that does not wrap. Along one that does, the points must lie within one period.
	Period vec.Vec3
}

// Quantity is what a sum is to find.
type Quantity uint8

// The quantities.
const (
	Forces Quantity = iota
	Energies
)

// Cloud is some points, and the results of the last sum over them. Its zero value is empty.
type Cloud struct {
	x, y, z, strength []float64
	fx, fy, fz        []float64
	energy            []float64
}

// Reset empties the cloud, and makes room for n points.
func (c *Cloud) Reset(n int) {
	c.x = slices.Grow(c.x[:0], n)
	c.y = slices.Grow(c.y[:0], n)
	c.z = slices.Grow(c.z[:0], n)
	c.strength = slices.Grow(c.strength[:0], n)
}

// Add adds a point. They are numbered from 0.
func (c *Cloud) Add(pos vec.Vec3, strength float64) {
	c.x, c.y, c.z, c.strength = append(c.x, pos.X), append(c.y, pos.Y), append(c.z, pos.Z), append(c.strength, strength)
}

// Len is the number of points.
func (c *Cloud) Len() int { return len(c.x) }

// Pos is the position of a point.
func (c *Cloud) Pos(i int) vec.Vec3 { return vec.XYZ(c.x[i], c.y[i], c.z[i]) }

// Force is the force on a point, after a sum of Forces.
func (c *Cloud) Force(i int) vec.Vec3 { return vec.XYZ(c.fx[i], c.fy[i], c.fz[i]) }

// Energies are terms that add up to the potential energy, after a sum of Energies.
func (c *Cloud) Energies() []float64 { return c.energy }

// zero readies the results for a sum.
func (c *Cloud) zero(want Quantity) {
	if n := c.Len(); want == Energies {
		c.energy = zeros(c.energy, n)
	} else {
		c.fx, c.fy, c.fz = zeros(c.fx, n), zeros(c.fy, n), zeros(c.fz, n)
	}
}

func zeros(values []float64, n int) []float64 {
	values = scratch.Resize(values, n)
	clear(values)
	return values
}
