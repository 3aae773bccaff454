// Package xslices has what the standard slices package lacks.
package xslices

// Map returns the result of f for each value.
func Map[A, B any](values []A, f func(A) B) []B {
	results := make([]B, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}
