package boids

import (
	"math/rand/v2"
	"testing"

	"github.com/simsh/simsh/engine/vec"
)

func TestVectorsGiveThePlainBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() vec.Vec3 { return vec.XYZ(random.Float64(), random.Float64(), random.Float64()) }
	members := make([]Member, 200)
	for i := range members {
		members[i] = Member{point(), point(), float64(i)}
	}
	var g Group
	g.Begin(0.5, 0.3)
	for lane := range Lanes {
		g.Place(lane, members[lane].Index, members[lane].Pos)
	}
	plain := g
	plain.seeScalar(members)
	g.See(members[:77])
	g.See(members[77:])
	if sums := g.Sums(3); g != plain || sums.Count == 0 || sums.Crowding == (vec.Vec3{}) || sums.Crowding == sums.Offsets {
		t.Errorf("got %v, want %v", g, plain)
	}
}
