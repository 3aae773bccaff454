//go:build !purego

package bulk

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2

// Each of these takes one or more whole chunks.

//go:noescape
func sum(values []float64) float64

//go:noescape
func extremes(values []float64) (low, high float64)

//go:noescape
func addScaled(result []float64, y, x *float64, h float64)

//go:noescape
func difference(result []float64, u *float64, stride int, a, b float64)
