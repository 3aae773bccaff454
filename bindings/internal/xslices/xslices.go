// Package xslices has what the standard slices package lacks.
package xslices

import "slices"

// Map returns the result of f for each value.
func Map[A, B any](values []A, f func(A) B) []B {
	results := make([]B, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}

// Find returns the first pointer that matches, or nil.
func Find[T any](pointers []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(pointers, matches); i >= 0 {
		return pointers[i]
	}
	return nil
}
