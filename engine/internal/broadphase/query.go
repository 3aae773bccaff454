package broadphase

import (
	"slices"

	"github.com/simsh/simsh/engine/internal/prefetch"
)

// Query appends the ids of the boxes that overlap box.
func (g *Grid) Query(box *Box, ids []int32) []int32 {
	first := len(ids)
	ids = g.Near(box, ids)
	return ids[:first+len(slices.DeleteFunc(ids[first:], func(id int32) bool { return !g.items[g.places[id]-1].box.Overlaps(box) }))]
}

// Near is a quicker Query, which may add a few boxes that only come close.
func (g *Grid) Near(box *Box, ids []int32) []int32 { return g.query(box, 0, 0, ids) }

// Len is the number of boxes that Pack put in order.
func (g *Grid) Len() int { return len(g.packed) }

// At is the box at a place in that order, in which neighbours are close. Nothing must have changed since Pack.
func (g *Grid) At(place int) (id int32, box *Box) {
	it := &g.items[g.packing.order[place]]
	return it.id, &it.box
}

// NearAfter is Near among the boxes after a place, so that asking for each box finds each pair once.
func (g *Grid) NearAfter(place int, box *Box, ids []int32) []int32 {
	return g.query(box, int32(place+1), 0, ids)
}

// fewItems are quicker to look at one by one than to hash.
const fewItems = 16

// query skips the first of the packed boxes, and the levels whose cells are no wider than narrow.
func (g *Grid) query(box *Box, skipped int32, narrow float64, ids []int32) []int32 {
	if len(g.items) <= fewItems && narrow == 0 {
		return g.scan(box, 0, skipped, ids)
	}
	for index := range g.levels {
		l, number := &g.levels[index], int32(index+1)
		if l.width <= narrow {
			continue
		}
		low, high := l.ticks(box.Low), l.ticks(box.High)
		from, to := low.sub(l.above), high.add(l.below)
		first, last := from.max(l.first).cell(), to.min(l.last).cell()
		more := last.sub(first)
		if more.x|more.y|more.z < 0 {
			continue
		}
		if to.sub(from).greatest() > longestQuery || (more.x+1)*(more.y+1)*(more.z+1) > min(int64(len(g.items)), int64(g.buckets)) {
			ids = g.scan(box, number, skipped, ids)
			continue
		}
		if len(g.packed) > 0 {
			ids = g.queryPacked(first, last, number, packBox(low, high), skipped, ids)
		}
		if len(g.heads) > 0 {
			ids = g.queryUnpacked(first, last, number, box, ids)
		}
	}
	return ids
}

// cachedEntries is about as many as stay in a cache.
const cachedEntries = 1 << 12

// queryPacked appends the packed boxes in some cells that may overlap the wanted box.
func (g *Grid) queryPacked(first, last ticks, level int32, wanted packedBox, skipped int32, ids []int32) []int32 {
	cells := uint64(last.x-first.x) + 1
	for z := first.z; z <= last.z && len(g.packed) > cachedEntries; z++ {
		for y := first.y; y <= last.y; y++ {
			prefetch.Slice(g.packed[g.starts[g.bucket(first.x, y, z, level)]:][:stride])
		}
	}
	for z := first.z; z <= last.z; z++ {
		for y := first.y; y <= last.y; y++ {
			start := g.bucket(first.x, y, z, level)
			at, stop := max(g.starts[start], skipped), g.starts[min(start+cells, g.buckets)]
			for wraps := start+cells > g.buckets; ; at, stop, wraps = skipped, g.starts[start+cells-g.buckets], false {
				for at = nextOverlap(g.packed[:stop], at, wanted); at < stop; at = nextOverlap(g.packed[:stop], at+1, wanted) {
					if e := &g.packed[at]; e.row == rowKey(y, z, level) && e.id >= 0 {
						ids = append(ids, e.id)
					}
				}
				if !wraps {
					break
				}
			}
		}
	}
	return ids
}

func nextOverlap(entries []entry, at int32, wanted packedBox) int32 {
	for uint(at) < uint(len(entries)) && !entries[at].mayOverlap(wanted) {
		at++
	}
	return at
}

// queryUnpacked appends the boxes put in some cells since Pack that overlap a box.
func (g *Grid) queryUnpacked(first, last ticks, level int32, box *Box, ids []int32) []int32 {
	for z := first.z; z <= last.z; z++ {
		for y := first.y; y <= last.y; y++ {
			for x, bucket := first.x, g.bucket(first.x, y, z, level); x <= last.x; x, bucket = x+1, (bucket+1)&(g.buckets-1) {
				for next := g.heads[bucket]; next != 0; {
					it := &g.items[next-1]
					if it.box.Overlaps(box) && it.x == int32(x) && it.y == int32(y) && it.z == int32(z) && it.level == level {
						ids = append(ids, it.id)
					}
					next = it.next
				}
			}
		}
	}
	return ids
}

// scan looks at every box of one level, or of all levels if that is 0.
func (g *Grid) scan(box *Box, level, skipped int32, ids []int32) []int32 {
	for i := range g.items {
		it := &g.items[i]
		if it.level != 0 && (level == 0 || it.level == level) && (it.entry == 0 || it.entry > skipped) && it.box.Overlaps(box) {
			ids = append(ids, it.id)
		}
	}
	return ids
}
