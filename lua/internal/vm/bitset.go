package vm

import (
	"math"
	"math/bits"
)

// A bitset is a set of whole numbers that finds the end of a run of members in logarithmic time.
type bitset struct {
	words []uint64
	full  *bitset // the words in which every bit is set
}

func (s *bitset) add(n int) {
	for n/64 >= len(s.words) {
		s.words = append(s.words, 0)
	}
	s.words[n/64] |= 1 << (n % 64)
	if s.words[n/64] == math.MaxUint64 {
		if s.full == nil {
			s.full = new(bitset)
		}
		s.full.add(n / 64)
	}
}

func (s *bitset) remove(n int) {
	if n/64 >= len(s.words) {
		return
	}
	if s.words[n/64] == math.MaxUint64 {
		s.full.remove(n / 64)
	}
	s.words[n/64] &^= 1 << (n % 64)
}

// firstAbsent is the least number from n upwards that is not in the set. A nil set is empty.
func (s *bitset) firstAbsent(n int) int {
	for s != nil && n/64 < len(s.words) {
		if absent := ^s.words[n/64] >> (n % 64); absent != 0 {
			return n + bits.TrailingZeros64(absent)
		}
		n = 64 * s.full.firstAbsent(n/64+1)
	}
	return n
}
