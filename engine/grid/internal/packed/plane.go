package packed

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/simsh/simsh/engine/internal/parallel"
)

const (
	// TileWidth is the number of cells across a tile.
	TileWidth = wordBits

	columnShift = 6
	rowShift    = 5
	tileRows    = 1 << rowShift
	// spareTiles are kept beyond as many as are in use, so that a small pattern on the move allocates nothing.
	spareTiles   = 16
	tilesInBlock = blockWords / tileRows
)

// TileKey says which tile of a plane holds a cell.
type TileKey struct{ column, row int }

// TileOf is the key of the tile that holds a cell.
func TileOf(x, y int) TileKey { return TileKey{x >> columnShift, y >> rowShift} }

// side is a place in the three by three tiles around one, row by row.
type side int

const (
	northSide, westSide, ownSide, eastSide, southSide side = 1, 3, 4, 5, 7
	sides                                             side = 9
)

func (s side) opposite() side { return sides - 1 - s }

func (k TileKey) toward(s side) TileKey {
	return TileKey{k.column + int(s%3) - 1, k.row + int(s/3) - 1}
}

type tile struct {
	around [sides]*tile
	key    TileKey
	needed bool
	strips [2][tileRows + 2]uint64 // the present generation and the next, in turns
}

// Plane is an unbounded grid. It keeps a tile only where there are live cells or the next step could make some.
// The zero value is empty.
type Plane struct {
	byKey        map[TileKey]*tile
	tiles, spare []*tile
	now          int  // which of a tile's strips is the present one
	empty        tile // stands for each tile that is not kept
	stepping     stepping
}

func (p *Plane) tileAt(key TileKey) *tile {
	t := p.byKey[key]
	if t != nil {
		return t
	}
	if last := len(p.spare) - 1; last >= 0 {
		t = p.spare[last]
		p.spare = p.spare[:last]
	} else {
		t = new(tile)
	}
	if p.byKey == nil {
		p.byKey = map[TileKey]*tile{}
	}
	t.key = key
	p.byKey[key] = t
	p.tiles = append(p.tiles, t)
	for s := range sides {
		if other := p.byKey[key.toward(s)]; other != nil {
			t.around[s], other.around[s.opposite()] = other, t
		}
	}
	return t
}

func (p *Plane) drop(t *tile) {
	for s, other := range t.around {
		if other != nil {
			other.around[side(s).opposite()] = nil
		}
	}
	delete(p.byKey, t.key)
	*t = tile{}
	p.spare = append(p.spare, t)
}

func (p *Plane) word(t *tile, y int) *uint64 { return &t.strips[p.now][y&(tileRows-1)+1] }

// Get reports whether a cell is alive.
func (p *Plane) Get(x, y int) bool {
	t := p.byKey[TileOf(x, y)]
	return t != nil && *p.word(t, y)>>(x&lastBit)&1 == 1
}

// Set makes a cell alive or dead.
func (p *Plane) Set(x, y int, alive bool) {
	if alive || p.Get(x, y) {
		setBit(p.word(p.tileAt(TileOf(x, y)), y), x, alive)
	}
}

// Count is the number of live cells.
func (p *Plane) Count() (count int) {
	for _, t := range p.tiles {
		count += countStrip(t.strips[p.now][:])
	}
	return count
}

// Each visits the live cells row by row.
func (p *Plane) Each(visit func(x, y int)) {
	tiles := slices.SortedFunc(slices.Values(p.tiles), func(a, b *tile) int {
		return cmp.Or(cmp.Compare(a.key.row, b.key.row), cmp.Compare(a.key.column, b.key.column))
	})
	for len(tiles) > 0 {
		row, length := tiles[0].key.row, 1
		for length < len(tiles) && tiles[length].key.row == row {
			length++
		}
		for y := row * tileRows; y < (row+1)*tileRows; y++ {
			for _, t := range tiles[:length] {
				eachBit(*p.word(t, y), t.key.column*wordBits, y, visit)
			}
		}
		tiles = tiles[length:]
	}
}

// CopyFrom makes p the same as another plane.
func (p *Plane) CopyFrom(other *Plane) {
	for _, t := range p.tiles {
		p.drop(t)
	}
	p.tiles = p.tiles[:0]
	for _, t := range other.tiles {
		p.tileAt(t.key).strips[p.now] = t.strips[other.now]
	}
}

// Bytes is the memory that a copy's tiles take.
func (p *Plane) Bytes() int { return len(p.tiles) * int(unsafe.Sizeof(tile{})) }

// Step makes the next generation, by a rule that leaves empty space empty.
func (p *Plane) Step(rule Rule, pool parallel.Pool) {
	p.retile()
	for _, t := range p.tiles {
		own := &t.strips[p.now]
		own[0], own[tileRows+1] = p.neighborStrip(t, northSide)[tileRows], p.neighborStrip(t, southSide)[1]
	}
	p.stepping.run(rule, pool, parallel.Blocks(len(p.tiles), tilesInBlock), p)
	p.now = 1 - p.now
}

// Do implements parallel.Task.
func (p *Plane) Do(worker, block int) {
	w := &p.stepping.windows[worker]
	w.westLast, w.last = lastBit, lastBit
	first, end := parallel.Span(block, len(p.tiles), tilesInBlock)
	for _, t := range p.tiles[first:end] {
		w.west, w.middle, w.east = p.neighborStrip(t, westSide), p.neighborStrip(t, ownSide), p.neighborStrip(t, eastSide)
		p.stepping.rule.step(t.strips[1-p.now][:], w)
	}
}

// neighborStrip is the present strip on one side of a tile.
func (p *Plane) neighborStrip(t *tile, s side) []uint64 {
	t = t.around[s]
	if t == nil {
		t = &p.empty
	}
	return t.strips[p.now][:]
}

// retile keeps just the tiles that hold a live cell or touch one. A cell in a corner touches three other tiles,
// so it reaches the one across the corner through the spare words of the one above or below.
func (p *Plane) retile() {
	for _, t := range p.tiles {
		strip := &t.strips[p.now]
		var anyRow uint64
		for _, word := range strip[1 : tileRows+1] {
			anyRow |= word
		}
		for i, word := range [...]uint64{strip[1], anyRow, strip[tileRows]} {
			if word != 0 {
				s := side(3*i + 1)
				p.need(t, s)
				if word&1 != 0 {
					p.need(t, s-1)
				}
				if word>>lastBit != 0 {
					p.need(t, s+1)
				}
			}
		}
	}
	p.tiles = slices.DeleteFunc(p.tiles, func(t *tile) bool {
		needed := t.needed
		t.needed = false
		if !needed {
			p.drop(t)
		}
		return !needed
	})
	if most := len(p.tiles) + spareTiles; len(p.spare) > most {
		p.spare = slices.Delete(p.spare, most, len(p.spare))
	}
}

func (p *Plane) need(t *tile, s side) {
	if t.around[s] == nil {
		p.tileAt(t.key.toward(s))
	}
	t.around[s].needed = true
}
