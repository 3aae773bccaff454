package bulk

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// block is enough numbers to be worth a thread.
const block = 1 << 13

// Shared does the package's loops on a pool's threads, one loop at a time. With no Pool it uses the caller's.
type Shared struct {
	Pool parallel.Pool

	addition    addition
	finiteCheck finiteCheck
	rangeSearch rangeSearch
}

func (s *Shared) shares(n int) bool { return n >= 4*block && s.Pool != nil }

// AddScaled is the package's function of that name, on the pool's threads.
func (s *Shared) AddScaled(result, y []float64, h float64, x []float64) {
	if !s.shares(len(result)) {
		AddScaled(result, y, h, x)
		return
	}
	s.addition = addition{result, y, x, h}
	s.Pool.ParallelFor(parallel.Blocks(len(result), block), &s.addition)
}

type addition struct {
	result, y, x []float64
	h            float64
}

func (a *addition) Do(_, i int) {
	first, end := parallel.Span(i, len(a.result), block)
	AddScaled(a.result[first:end], a.y[first:], a.h, a.x[first:])
}

// FirstNotFinite is the package's function of that name, on the pool's threads.
func (s *Shared) FirstNotFinite(values []float64) int {
	if !s.shares(len(values)) {
		return FirstNotFinite(values)
	}
	found := scratch.Resize(s.finiteCheck.found, parallel.Blocks(len(values), block))
	s.finiteCheck = finiteCheck{values, found}
	s.Pool.ParallelFor(len(found), &s.finiteCheck)
	if i := slices.IndexFunc(found, func(at int) bool { return at >= 0 }); i >= 0 {
		return i*block + found[i]
	}
	return -1
}

type finiteCheck struct {
	values []float64
	found  []int // by block
}

func (s *finiteCheck) Do(_, i int) {
	first, end := parallel.Span(i, len(s.values), block)
	s.found[i] = FirstNotFinite(s.values[first:end])
}

// Range is the package's function of that name, on the pool's threads.
func (s *Shared) Range(values []float64) (low, high float64) {
	if !s.shares(len(values)) {
		return Range(values)
	}
	blocks := parallel.Blocks(len(values), block)
	s.rangeSearch = rangeSearch{values, scratch.Resize(s.rangeSearch.extremes, 2*blocks)}
	s.Pool.ParallelFor(blocks, &s.rangeSearch)
	return Range(s.rangeSearch.extremes)
}

type rangeSearch struct {
	values   []float64
	extremes []float64 // two for each block
}

func (s *rangeSearch) Do(_, i int) {
	first, end := parallel.Span(i, len(s.values), block)
	s.extremes[2*i], s.extremes[2*i+1] = Range(s.values[first:end])
}
