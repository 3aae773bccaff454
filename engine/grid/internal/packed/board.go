package packed

import (
	"math/bits"

	"github.com/simsh/simsh/engine/internal/parallel"
)

// Board is a rectangle of cells, counted from 0.
type Board struct {
	width, height int
	wrap          bool
	// cells and next are the strips end to end. After them comes one that stays empty, to lie beyond a dead edge.
	cells, next []uint64
	stepping    stepping
}

// NewBoard is an empty board, whose edges wrap or else are dead.
func NewBoard(width, height int, wrap bool) *Board {
	b := &Board{width: width, height: height, wrap: wrap}
	b.cells = make([]uint64, (b.strips()+1)*(height+2))
	return b
}

func (b *Board) strips() int { return (b.width + lastBit) / wordBits }

func (b *Board) strip(words []uint64, i int) []uint64 {
	return words[i*(b.height+2) : (i+1)*(b.height+2)]
}

func (b *Board) word(x, y int) *uint64 { return &b.cells[x/wordBits*(b.height+2)+y+1] }

// Get reports whether a cell is alive.
func (b *Board) Get(x, y int) bool { return *b.word(x, y)>>(x&lastBit)&1 == 1 }

// Set makes a cell alive or dead.
func (b *Board) Set(x, y int, alive bool) { setBit(b.word(x, y), x, alive) }

func setBit(word *uint64, x int, alive bool) {
	*word &^= 1 << (x & lastBit)
	if alive {
		*word |= 1 << (x & lastBit)
	}
}

// Count is the number of live cells.
func (b *Board) Count() (count int) {
	for i := range b.strips() {
		count += countStrip(b.strip(b.cells, i))
	}
	return count
}

func countStrip(strip []uint64) (count int) {
	for _, word := range strip[1 : len(strip)-1] {
		count += bits.OnesCount64(word)
	}
	return count
}

// Each visits the live cells row by row.
func (b *Board) Each(visit func(x, y int)) {
	for y := range b.height {
		for x := 0; x < b.width; x += wordBits {
			eachBit(*b.word(x, y), x, y, visit)
		}
	}
}

func eachBit(word uint64, left, y int, visit func(x, y int)) {
	for ; word != 0; word &= word - 1 {
		visit(left+bits.TrailingZeros64(word), y)
	}
}

// CopyFrom makes b the same as another board.
func (b *Board) CopyFrom(other *Board) {
	*b = Board{width: other.width, height: other.height, wrap: other.wrap, cells: append(b.cells[:0], other.cells...)}
}

// Bytes is the memory that a copy takes.
func (b *Board) Bytes() int { return len(b.cells) * wordBits / 8 }

// Step makes the next generation.
func (b *Board) Step(rule Rule, pool parallel.Pool) {
	if b.next == nil {
		b.next = make([]uint64, len(b.cells))
	}
	for i := 0; b.wrap && i < b.strips(); i++ {
		strip := b.strip(b.cells, i)
		strip[0], strip[b.height+1] = strip[b.height], strip[1]
	}
	b.stepping.run(rule, pool, parallel.Blocks(b.strips(), b.stripsInBlock()), b)
	b.cells, b.next = b.next, b.cells
}

func (b *Board) stripsInBlock() int { return parallel.Blocks(blockWords, b.height) }

// Do implements parallel.Task.
func (b *Board) Do(worker, block int) {
	w := &b.stepping.windows[worker]
	first, end := parallel.Span(block, b.strips(), b.stripsInBlock())
	w.middle, w.last = b.neighborStrip(first - 1)
	for i := first; i < end; i++ {
		w.west = w.middle
		w.westLast = w.last
		w.middle, w.last = b.neighborStrip(i)
		w.east, _ = b.neighborStrip(i + 1)
		b.stepping.rule.step(b.strip(b.next, i), w)
	}
}

// neighborStrip is the strip at a place that may be just beyond an edge, and the bit of its rightmost cell.
func (b *Board) neighborStrip(i int) (strip []uint64, last uint64) {
	count := b.strips()
	switch {
	case i >= 0 && i < count:
	case !b.wrap:
		i = count
	case i < 0:
		i = count - 1
	default:
		i = 0
	}
	if i == count-1 {
		return b.strip(b.cells, i), uint64((b.width - 1) & lastBit)
	}
	return b.strip(b.cells, i), lastBit
}
