package graph

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func generate(t testing.TB, def Def) *Graph[int] {
	t.Helper()
	g, err := Generate(t.Context(), def, rand.NewPCG(1, 2), func(n int) int { return n })
	if err != nil {
		t.Fatal(def, err)
	}
	return g
}

func TestNetworksAreSimpleAndHaveTheirMeanDegree(t *testing.T) {
	for kind := range Preferential + 1 {
		for nodes := 1; nodes < 14; nodes++ {
			for degree := 0.0; degree < float64(nodes); degree += 0.5 {
				def := Def{kind, nodes, degree, 1}
				if def.check() != nil {
					continue
				}
				g, ends := generate(t, def), 0
				for _, node := range g.Nodes() {
					ends += len(g.Neighbors(node))
					if slices.Contains(g.Neighbors(node), node) {
						t.Errorf("%v: %d is its own neighbour", def, node)
					}
				}
				if len(g.Nodes()) != nodes || ends != 2*len(g.Links()) || math.Abs(float64(ends)-degree*float64(nodes)) > 1 {
					t.Errorf("%v: %d nodes, %d ends and %d edges", def, len(g.Nodes()), ends, len(g.Links()))
				}
			}
		}
	}
}

// Barrat and Weigt's clustering is that of the ring, 3(k − 2) / 4(k − 1), times the chance that a triangle keeps its three edges.
func TestSmallWorldClustering(t *testing.T) {
	for _, p := range []float64{0, 0.05, 0.3, 1} {
		got, err := generate(t, Def{SmallWorld, 5000, 10, p}).Clustering(t.Context())
		if want := 2.0 / 3 * (1 - p) * (1 - p) * (1 - p); err != nil || math.Abs(got-want) > 0.012 {
			t.Errorf("at p = %g the clustering is %g, want %g; %v", p, got, want, err)
		}
	}
}

func TestCompleteGraph(t *testing.T) {
	g := generate(t, Def{Random, 2 * scannedArcs, 2*scannedArcs - 1, 0})
	if clustering, _ := g.Clustering(t.Context()); clustering != 1 || g.SetEdge(1, 2*scannedArcs, 5) != nil {
		t.Fatal("the clustering is", clustering)
	}
	if route, cost := g.Path(1, 2*scannedArcs); len(route) != 3 || cost != 2 || len(g.Neighbors(1)) != 2*scannedArcs-1 {
		t.Errorf("the way round a dear edge is %v, at a cost of %g", route, cost)
	}
}

func TestDegreeDistributions(t *testing.T) {
	const nodes = 20_000
	for kind, share := range map[Kind]func(k float64) float64{
		Random:       func(k float64) float64 { return math.Exp(-4) * math.Pow(4, k) / math.Gamma(k+1) },
		Preferential: func(k float64) float64 { return 12 / (k * (k + 1) * (k + 2)) }, // 2m(m + 1) / k(k + 1)(k + 2)
	} {
		g, counts := generate(t, Def{kind, nodes, 4, 0}), map[int]float64{}
		for _, node := range g.Nodes() {
			counts[len(g.Neighbors(node))]++
		}
		for k := 2; k <= 10; k++ {
			if want := nodes * share(float64(k)); math.Abs(counts[k]-want) > 4*math.Sqrt(want) {
				t.Errorf("kind %d has %g nodes of degree %d, want %g", kind, counts[k], k, want)
			}
		}
	}
}

func TestGiantComponent(t *testing.T) {
	const nodes = 20_000
	for _, degree := range []float64{0.5, 1.5, 3} {
		want := 1.0
		for range 200 {
			want = 1 - math.Exp(-degree*want)
		}
		if got := float64(len(generate(t, Def{Random, nodes, degree, 0}).Components()[0])) / nodes; math.Abs(got-want) > 0.02 {
			t.Errorf("at degree %g it has %g of the nodes, want %g", degree, got, want)
		}
	}
}

func TestRingIsLaidOutAsACircle(t *testing.T) {
	for _, nodes := range []int{12, 300, 3000} {
		places, _ := generate(t, Def{Ring, nodes, 2, 0}).Layout(t.Context())
		diameter := places[0].Sub(places[nodes/2]).Len()
		for i := range nodes / 2 {
			if across := places[i].Sub(places[i+nodes/2]).Len(); math.Abs(across/diameter-1) > 0.1 || across < float64(nodes)/4 {
				t.Fatalf("of %d nodes, %d is %g from its opposite, and the first is %g", nodes, i, across, diameter)
			}
		}
	}
}

func TestLayoutKeepsNodesApartAndRepeats(t *testing.T) {
	def := Def{Random, 200, 1.5, 0}
	places, _ := generate(t, def).Layout(t.Context())
	again, _ := generate(t, def).Layout(t.Context())
	if !slices.Equal(places, again) {
		t.Error("the same graph has two layouts")
	}
	for i, p := range places {
		for j, q := range places[:i] {
			if !(p.Sub(q).Len() > 0.05) {
				t.Errorf("nodes %d and %d are at %v and %v", i, j, p, q)
			}
		}
	}
}

func TestLongWorkIsInterrupted(t *testing.T) {
	g := generate(t, Def{Ring, 10, 2, 0})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, generating := Generate(ctx, Def{Preferential, 10_000, 4, 0}, rand.NewPCG(1, 2), func(n int) int { return n })
	_, clustering := g.Clustering(ctx)
	_, layout := g.Layout(ctx)
	for _, err := range []error{generating, clustering, layout} {
		if !errors.Is(err, context.Canceled) {
			t.Error("got", err)
		}
	}
}

func BenchmarkNetwork(b *testing.B) {
	for _, nodes := range []int{5000, 50_000} {
		for kind := range Preferential + 1 {
			b.Run(fmt.Sprintf("Generate/%d/%d", kind, nodes), func(b *testing.B) {
				for b.Loop() {
					generate(b, Def{kind, nodes, 10, 0.1})
				}
			})
		}
		b.Run(fmt.Sprint("Layout/", nodes), func(b *testing.B) {
			g := generate(b, Def{SmallWorld, nodes, 4, 0.01})
			for b.Loop() {
				g.layout = nil
				_, _ = g.Layout(b.Context())
			}
		})
	}
}
