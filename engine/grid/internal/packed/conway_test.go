package packed

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestConwaysKernelsAgreeWithTheGeneralOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	general := &totalistic{born: [9]uint64{3: all}, survives: [9]uint64{2: all, 3: all},
		counted: [8]uint64{all, all, all, all, all, all, all, all}}
	var special conway
	for range 2000 {
		rows := 3 + random.IntN(20)
		strip := func(last uint64) (words []uint64) {
			for range rows {
				words = append(words, random.Uint64()>>(lastBit-last))
			}
			return words
		}
		from := window{westLast: random.Uint64N(wordBits), last: random.Uint64N(wordBits)}
		from.west, from.middle, from.east = strip(from.westLast), strip(from.last), strip(lastBit)
		want, plain, fastest := make([]uint64, rows), make([]uint64, rows), make([]uint64, rows)
		general.step(want, &from)
		special.stepPlain(plain, &from)
		special.step(fastest, &from)
		if !slices.Equal(plain, want) || !slices.Equal(fastest, want) {
			t.Fatalf("from %x\nplain   %x\nfastest %x\nwant    %x", from, plain, fastest, want)
		}
	}
}
