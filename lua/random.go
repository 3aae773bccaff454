package lua

import (
	"math"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/library"
)

// UseRandom makes math.random draw from stream, and math.randomseed reseed it.
// It returns the stream that was in use, to be put back. Nil means the host's own.
func (h *Host) UseRandom(stream *rand.PCG) (previous *rand.PCG) {
	previous = h.stream
	h.stream = stream
	if stream == nil {
		h.stream = &h.ownStream
	}
	return previous
}

// Random is the stream that math.random now draws from.
func (h *Host) Random() *rand.PCG { return h.stream }

// NextSeed gives a default seed for a model. It depends only on the last
// seeding of the host's own stream and on how many seeds were given since.
func (h *Host) NextSeed() uint64 {
	if c := h.files.checker; c != nil && c.isRunning() {
		c.random.Seeds++
		return nthSeed(c.random.Seed, c.random.Seeds)
	}
	h.seeds++
	return nthSeed(h.seed, h.seeds)
}

func nthSeed(seed, n uint64) uint64 {
	const bits = 46 // Such a seed survives being printed with 14 digits.
	return splitMix64(splitMix64(seed)+n) >> (64 - bits)
}

// GaveSeed reports whether a seed is among the latest that NextSeed has given.
func (h *Host) GaveSeed(seed uint64) bool {
	const latest = 1 << 20
	for back := range min(h.seeds, latest) {
		if nthSeed(h.seed, h.seeds-back) == seed {
			return true
		}
	}
	return false
}

// RandomState is the state of the host's own stream, and of NextSeed.
type RandomState struct {
	Stream      rand.PCG
	Seed, Seeds uint64
}

// JustSeeded reports whether nothing has been drawn since the last seeding.
func (s RandomState) JustSeeded() bool {
	return s.Stream == *rand.NewPCG(splitMix64(s.Seed), splitMix64(^s.Seed))
}

// RandomState gives the present state.
func (h *Host) RandomState() RandomState { return RandomState{h.ownStream, h.seed, h.seeds} }

// SetRandomState goes on from a state, but gives no seed a second time.
func (h *Host) SetRandomState(state RandomState) {
	if state.Seed == h.seed {
		state.Seeds = max(state.Seeds, h.seeds)
	}
	h.ownStream = state.Stream
	h.seed = state.Seed
	h.seeds = state.Seeds
}

func (h *Host) reseed(seed uint64) {
	h.stream.Seed(splitMix64(seed), splitMix64(^seed))
	if h.stream == &h.ownStream {
		h.seed = seed
		h.seeds = 0
	}
}

func (h *Host) randomSeed(L *glua.LState) int {
	if x := library.Number(L, 1); x == math.Trunc(x) && math.Abs(x) < 1<<63 {
		h.reseed(uint64(int64(x)))
	} else {
		h.reseed(math.Float64bits(x)) // So that 0.1 and 0.2 differ.
	}
	return 0
}

// splitMix64 is a step of SplitMix64, which gives neighbouring seeds unrelated states.
func splitMix64(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
