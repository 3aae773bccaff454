package broadphase

import (
	"math/bits"
	"slices"
)

// idSet sorts ids by setting a bit for each, which takes a fifth of the time of comparing them.
// A second level of bits says which words of the first to read. It is empty between uses.
type idSet struct{ words, summary []uint64 }

// sort puts ids below limit in order, once each, in place.
func (s *idSet) sort(ids []int32, limit int) []int32 {
	groups := limit>>12 + 1
	if groups > 8*len(ids) {
		slices.Sort(ids)
		return slices.Compact(ids)
	}
	if len(s.summary) < groups {
		s.words, s.summary = make([]uint64, 2*groups<<6), make([]uint64, 2*groups)
	}
	words, summary := s.words, s.summary[:groups]
	for _, id := range ids {
		words[id>>6] |= 1 << (id & 63)
		summary[id>>12] |= 1 << (id >> 6 & 63)
	}
	count := 0
	for group, used := range summary {
		summary[group] = 0
		for ; used != 0; used &= used - 1 {
			index := group<<6 + bits.TrailingZeros64(used)
			word := words[index]
			words[index] = 0
			for ; word != 0; word &= word - 1 {
				ids[count] = int32(index<<6 + bits.TrailingZeros64(word))
				count++
			}
		}
	}
	return ids[:count]
}
