// Package prefetch loads memory into the cache before it is needed. A loop over pointers otherwise waits for each in turn.
// It changes no result, and on most processors does nothing.
package prefetch

import "unsafe"

// Value prefetches what a pointer points to.
func Value[T any](p *T) { lines(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Slice prefetches a slice's elements.
func Slice[T any](s []T) {
	lines(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(s[0]))
}
