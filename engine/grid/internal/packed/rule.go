// Package packed steps two-state automata 64 cells at a time.
//
// Cells are kept in strips 64 cells wide: a slice with one word for each row, the leftmost cell in the lowest bit.
// A strip has a spare word at each end for the rows above and below it, so that no step has an edge case.
package packed

import "github.com/simsh/simsh/engine/internal/parallel"

const (
	wordBits = 64
	lastBit  = wordBits - 1
	all      = ^uint64(0)
	// blockWords is about the least work that is worth a thread.
	blockWords = 8192
)

// Rule gives a strip its next generation.
type Rule interface {
	// step writes all of next but its first and last words.
	step(next []uint64, from *window)
}

// window is a strip with those on each side of it.
type window struct {
	west, middle, east []uint64
	// westLast and last are the bits of the rightmost cells of west and middle. The bits above them are 0.
	westLast, last uint64
	// sums is room for a kernel's sums along each row.
	sums []uint64
	_    [64]byte // keeps each thread's window in cache lines of its own
}

// stepping is a step in progress.
type stepping struct {
	rule    Rule
	windows []window // by worker
}

func (s *stepping) run(rule Rule, pool parallel.Pool, blocks int, task parallel.Task) {
	s.rule = rule
	if len(s.windows) < pool.Threads() {
		s.windows = make([]window, pool.Threads())
	}
	pool.ParallelFor(blocks, task)
}

// row is a row of the middle strip, and the same row moved so that each cell's neighbour lies over it.
func (w *window) row(y int) (west, middle, east uint64) {
	middle = w.middle[y]
	return middle<<1 | w.west[y]>>(w.westLast&lastBit), middle, middle>>1 | w.east[y]&1<<(w.last&lastBit)
}

// cells has the bits of the middle strip that are cells.
func (w *window) cells() uint64 { return all >> ((lastBit - w.last) & lastBit) }

// add is a full adder for each bit: a + b + c = ones + 2·twos.
func add(a, b, c uint64) (ones, twos uint64) { return a ^ b ^ c, a&b | (a^b)&c }

// pick takes each bit from zero or one, as that bit of selector says.
func pick(selector, zero, one uint64) uint64 { return zero ^ (zero^one)&selector }

// broadcastBit fills a word with one bit of a set.
func broadcastBit(set uint16, bit int) uint64 { return -uint64(set >> bit & 1) }

// Totalistic is the rule by which a cell is born, or survives, if the bit of that set for its number of live
// neighbours is 1. counted says which neighbours count, row by row from the top left.
func Totalistic(birth, survival uint16, counted [8]bool) Rule {
	if birth == 1<<3 && survival == 1<<2|1<<3 && counted == [8]bool{true, true, true, true, true, true, true, true} {
		return conway{}
	}
	var rule totalistic
	for count := range rule.born {
		rule.born[count], rule.survives[count] = broadcastBit(birth, count), broadcastBit(survival, count)
	}
	for i, counts := range counted {
		if counts {
			rule.counted[i] = all
		}
	}
	return &rule
}

type totalistic struct {
	born, survives [9]uint64
	counted        [8]uint64
}

func (r *totalistic) step(next []uint64, from *window) {
	cells, counted := from.cells(), &r.counted
	northWest, north, northEast := from.row(0)
	west, middle, east := from.row(1)
	for y := 1; y < len(next)-1; y++ {
		southWest, south, southEast := from.row(y + 1)
		aboveOnes, aboveTwos := add(northWest&counted[0], north&counted[1], northEast&counted[2])
		besideOnes, besideTwos := add(west&counted[3], east&counted[4], 0)
		belowOnes, belowTwos := add(southWest&counted[5], south&counted[6], southEast&counted[7])
		ones, carry := add(aboveOnes, besideOnes, belowOnes)
		twos, fours := add(aboveTwos, besideTwos, belowTwos)
		twos, carry = twos^carry, twos&carry
		fours, eights := fours^carry, fours&carry

		nextState := func(count int) uint64 { return pick(middle, r.born[count], r.survives[count]) }
		few := pick(twos, pick(ones, nextState(0), nextState(1)), pick(ones, nextState(2), nextState(3)))
		many := pick(twos, pick(ones, nextState(4), nextState(5)), pick(ones, nextState(6), nextState(7)))
		next[y] = pick(eights, pick(fours, few, many), nextState(8)) & cells

		northWest, north, northEast = west, middle, east
		west, middle, east = southWest, south, southEast
	}
}

// Wolfram is the elementary automaton with this number, applied to each row by itself.
type Wolfram uint8

func (r Wolfram) step(next []uint64, from *window) {
	for y := 1; y < len(next)-1; y++ {
		west, middle, east := from.row(y)
		pair := func(bit int) uint64 { return pick(east, broadcastBit(uint16(r), bit), broadcastBit(uint16(r), bit+1)) }
		next[y] = pick(west, pick(middle, pair(0), pair(2)), pick(middle, pair(4), pair(6))) & from.cells()
	}
}
