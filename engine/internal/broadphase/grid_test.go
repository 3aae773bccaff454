package broadphase

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/vec"
)

type boxMap map[int32]Box

func (m boxMap) Box(id int32) *Box                        { return new(m[id]) }
func (boxMap) ParallelFor(blocks int, task parallel.Task) { parallel.NewTeam(3).Run(blocks, task) }

func checkPairs(t *testing.T, grid *Grid, boxes boxMap) {
	found := map[[2]int32]int{}
	for place := range grid.Len() {
		id, box := grid.At(place)
		for _, other := range grid.NearAfter(place, box, nil) {
			if box.Overlaps(boxes.Box(other)) {
				found[[2]int32{min(id, other), max(id, other)}]++
			}
		}
	}
	var pairer Pairer
	paired := map[[2]int32]int{}
	for block := range parallel.Blocks(grid.Len(), 50) {
		first, end := parallel.Span(block, grid.Len(), 50)
		for _, pair := range pairer.Pairs(grid, first, end) {
			if a, b := boxes[pair.A], boxes[pair.B]; a.Overlaps(&b) {
				paired[[2]int32{min(pair.A, pair.B), max(pair.A, pair.B)}]++
			}
		}
	}
	want := map[[2]int32]int{}
	for a, boxA := range boxes {
		for b, boxB := range boxes {
			if a < b && boxA.Overlaps(&boxB) {
				want[[2]int32{a, b}] = 1
			}
		}
	}
	if !maps.Equal(found, want) || !maps.Equal(paired, want) {
		t.Fatalf("of %d pairs, queries found %d and Pairs %d, or some twice", len(want), len(found), len(paired))
	}
}

func TestQueryMatchesBruteForce(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		scale, count := math.Pow(10, 24*random.Float64()-12), 1+random.IntN(300)+700*int(seed/59)
		point := func(size float64) vec.Vec3 {
			return vec.XYZ(random.Float64(), random.Float64(), random.Float64()*float64(seed%2)).Scale(size * scale)
		}
		anyBox := func() Box {
			low := point(20).Sub(point(20))
			if seed%3 == 0 && random.IntN(50) == 0 {
				low = low.Scale(1e12) // beyond the range of cells
			}
			return Box{low, low.Add(point(math.Pow(10, 4*random.Float64()-2)))}
		}
		var grid Grid
		grid.Reset(count, scale*float64(1+seed%5*4))
		boxes := boxMap{}
		var ids []int32
		for id := int32(0); id < int32(count); id += 1 + random.Int32N(2) {
			boxes[id], ids = anyBox(), append(ids, id)
		}
		if seed%4 >= 2 {
			grid.Fill(boxes, ids)
		} else {
			for _, id := range ids {
				grid.Load(id, boxes[id])
			}
			grid.Pack()
		}
		checkPairs(t, &grid, boxes)
		for _, box := range boxes {
			if !new(grid.Extent()).Holds(&box) {
				t.Fatalf("seed %d: %v is outside the extent", seed, box)
			}
		}
		for range 3 * count {
			if id := random.Int32N(int32(count)); random.IntN(8) == 0 {
				grid.Remove(id)
				delete(boxes, id)
			} else {
				if box, present := boxes[id]; present && random.IntN(2) == 0 {
					boxes[id] = Box{box.Low.Sub(point(0.3)), box.High.Add(point(0.3))}
				} else {
					boxes[id] = anyBox()
				}
				grid.Put(id, boxes[id])
			}
			query := anyBox()
			var want []int32
			for id := range int32(count) {
				if box, present := boxes[id]; present && box.Overlaps(&query) {
					want = append(want, id)
				}
			}
			if got := slices.Sorted(slices.Values(grid.Query(&query, nil))); !slices.Equal(got, want) {
				t.Fatalf("seed %d: found %v, want %v", seed, got, want)
			}
		}
	}
}
