package broadphase

import "github.com/simsh/simsh/engine/vec"

// Coordinates are quantised to ticks, of which a cell is cellTicks wide. That keeps their order, so boxes that overlap do so in ticks too.
const (
	cellShift = 8
	cellTicks = 1 << cellShift
	lastTick  = 1<<(31+cellShift) - 1
	origin    = lastTick / 2

	widest = 1e300 // cell
)

type ticks struct{ x, y, z int64 }

func (l *level) ticks(point vec.Vec3) ticks {
	if t := l.rawTicks(point); t.inRange() {
		return t
	}
	return ticks{tick(point.X * l.scale), tick(point.Y * l.scale), tick(point.Z * l.scale)}
}

// rawTicks is ticks for a point that is in range.
func (l *level) rawTicks(point vec.Vec3) ticks {
	return ticks{int64(point.X*l.scale + origin), int64(point.Y*l.scale + origin), int64(point.Z*l.scale + origin)}
}

func (a ticks) inRange() bool { return uint64(a.x|a.y|a.z) <= lastTick }

// point is where some ticks are, with a margin added to each.
func (l *level) point(t ticks, margin int64) vec.Vec3 {
	return vec.XYZ(float64(t.x+margin-origin), float64(t.y+margin-origin), float64(t.z+margin-origin)).Div(l.scale)
}

// tick puts everything beyond the range, and NaN, at its ends.
func tick(x float64) int64 {
	x += origin
	if x > lastTick {
		return lastTick
	} else if x > 0 {
		return int64(x)
	}
	return 0
}

func (a ticks) add(b ticks) ticks { return ticks{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a ticks) sub(b ticks) ticks { return ticks{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a ticks) min(b ticks) ticks { return ticks{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)} }
func (a ticks) max(b ticks) ticks { return ticks{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)} }
func (a ticks) greatest() int64   { return max(a.x, a.y, a.z) }
func (a ticks) cell() ticks       { return ticks{a.x >> cellShift, a.y >> cellShift, a.z >> cellShift} }

// packedBox is a box with the last 20 bits of each corner's three coordinates side by side in a word,
// so that one subtraction compares them all. A spare bit above each takes its borrow.
type packedBox struct{ low, high uint64 }

const (
	fieldBits = 20
	eachField = 1 | 1<<(fieldBits+1) | 1<<(2*fieldBits+2)
	// longestQuery is the most ticks across which the top bit of a field's difference is surely its sign.
	longestQuery = 1 << (fieldBits - 2)
)

func (a ticks) word() uint64 {
	const field = 1<<fieldBits - 1
	return uint64(a.x&field | a.y&field<<(fieldBits+1) | a.z&field<<(2*fieldBits+2))
}

func packBox(low, high ticks) packedBox {
	return packedBox{low.word(), high.word() | eachField<<fieldBits}
}

// mayOverlap is true of boxes that overlap, and of few others.
func (a packedBox) mayOverlap(b packedBox) bool {
	return ((a.high-b.low)|(b.high-a.low))&(eachField<<(fieldBits-1)) == 0
}
