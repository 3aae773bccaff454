package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPathAgreesWithFloydAndWarshall(t *testing.T) {
	const n = 25
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var g, twin Graph[int]
		for range 60 {
			from, to, cost := random.IntN(n), random.IntN(n), []float64{0, 1, 1, 2, math.Inf(1)}[random.IntN(5)]
			if g.SetEdge(from, to, cost) != nil || twin.SetEdge(from, to, cost) != nil {
				t.Fatal("refused", cost)
			}
		}
		var least [n][n]float64
		for pair := range n * n {
			from, to := pair/n, pair%n
			if cost, joined := g.Cost(from, to); from != to && joined {
				least[from][to] = cost
			} else if from != to {
				least[from][to] = math.Inf(1)
			}
		}
		for triple := range n * n * n {
			via, from, to := triple/n/n, triple/n%n, triple%n
			least[from][to] = min(least[from][to], least[from][via]+least[via][to])
		}
		for _, from := range g.Nodes() {
			for _, to := range g.Nodes() {
				route, cost := g.Path(from, to)
				sum := 0.0
				for i := 1; i < len(route); i++ {
					leg, _ := g.Cost(route[i-1], route[i])
					sum += leg
				}
				if cost != least[from][to] || (route == nil) != math.IsInf(cost, 1) ||
					route != nil && (sum != cost || route[0] != from || route[len(route)-1] != to) {
					t.Fatalf("%d to %d: got %v for %g, want a cost of %g", from, to, route, cost, least[from][to])
				}
				if again, _ := twin.Path(from, to); !slices.Equal(again, route) {
					t.Fatalf("a tie went to %v, and then to %v", route, again)
				}
			}
		}
	}
}

func TestBadCostChangesNothing(t *testing.T) {
	var g Graph[string]
	for _, cost := range []float64{-1, math.NaN()} {
		if g.SetEdge("a", "b", cost) == nil || g.Has("a") {
			t.Errorf("a cost of %g was taken", cost)
		}
	}
}
