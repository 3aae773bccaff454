//go:build !amd64 || purego

package bulk

// hasVectors keeps the functions below from being called.
const hasVectors = false

func sum([]float64) (_ float64)                             { return }
func extremes([]float64) (_, _ float64)                     { return }
func addScaled([]float64, *float64, *float64, float64)      {}
func difference([]float64, *float64, int, float64, float64) {}
