package grid

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

// soup is a grid with random ones in a box from (1, 1), and its threads.
func soup(t testing.TB, shape Shape, rule string, width, height, ones, threads int) *Grid {
	var g *Grid
	if rule == "field" {
		f := must(NewField(shape))
		check(t, f.SetDiffusion(0.3))
		g = f.Grid
	} else {
		notation := must(ParseRule(rule))
		g = must(New(shape, Law{Rule: notation.Rule, Neighborhood: notation.Neighborhood}))
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range ones {
		check(t, g.Set(1+random.IntN(width), 1+random.IntN(height), 1))
	}
	check(t, g.SetThreads(threads))
	return g
}

func TestBlocksOfRowsAndStripsFollowTheCellByCellRule(t *testing.T) {
	for _, test := range []struct {
		rule                string
		shape               Shape
		width, height, ones int
	}{
		{"B3/S23", Shape{130, 4100, Wrap}, 130, 4100, 40_000},
		{"B36/S23", Shape{130, 4100, Dead}, 130, 4100, 40_000},
		{"B1/S", Shape{}, 2000, 1000, 700},
		{"345/2/4", Shape{190, 200, Wrap}, 190, 200, 10_000},
		{"12/2/3H", Shape{190, 200, Dead}, 190, 200, 10_000},
	} {
		results := func(threads int, plain bool) map[point]float64 {
			g := soup(t, test.shape, test.rule, test.width, test.height, test.ones, threads)
			if law := g.Law(); plain {
				law.Rule = cellByCell{law.Rule}
				check(t, g.SetLaw(law))
			}
			check(t, g.Step(t.Context(), 2))
			return cellsOf(g)
		}
		want := results(1, true)
		for _, threads := range []int{1, 2, 5} {
			if got := results(threads, false); len(got) == 0 || !maps.Equal(got, want) {
				t.Errorf("%s on %v differs on %d threads", test.rule, test.shape, threads)
			}
		}
	}
}

func TestAFieldHasTheSameBitsOnAnyNumberOfThreads(t *testing.T) {
	var want map[point]float64
	for _, threads := range []int{1, 2, 5} {
		g := soup(t, Shape{190, 200, Wrap}, "field", 190, 200, 5000, threads)
		total := g.Sum()
		check(t, g.Step(t.Context(), 5))
		near(t, "the share that is kept", g.Sum()/total, 1)
		if want == nil {
			want = cellsOf(g)
		} else if !maps.Equal(cellsOf(g), want) {
			t.Errorf("it differs on %d threads", threads)
		}
	}
}

func TestTheFirstStrayCellIsNamedOnAnyNumberOfThreads(t *testing.T) {
	for _, invalidState := range []float64{4, -1, 0.5, -0.5, 1e300} {
		g := soup(t, Shape{190, 200, Wrap}, "345/2/4", 190, 200, 5000, 3)
		check(t, g.Set(7, 199, invalidState))
		check(t, g.Set(9, 100, invalidState))
		before := cellsOf(g)
		wantError(t, g.Step(t.Context(), 1), "cell (9, 100) holds")
		if !maps.Equal(cellsOf(g), before) {
			t.Errorf("a frame that failed on %g changed the grid", invalidState)
		}
	}
}

func TestASteadyStepInBlocksAllocatesNothing(t *testing.T) {
	for rule, side := range map[string]int{"B3/S23": 1024, "345/2/4": 200, "field": 200} {
		g, ctx := soup(t, Shape{side, side, Wrap}, rule, side, side, 5000, 2), t.Context()
		check(t, g.Step(ctx, 3))
		if count := testing.AllocsPerRun(30, func() { check(t, g.Step(ctx, 1)) }); count != 0 {
			t.Errorf("%s: %g allocations in a step", rule, count)
		}
	}
}

// BenchmarkStep uses as many threads as -cpu gives.
func BenchmarkStep(b *testing.B) {
	for _, rule := range []string{"B3/S23", "B36/S23", "345/2/4", "field", "unbounded"} {
		for _, side := range []int{1024, 3238} {
			b.Run(fmt.Sprint(strings.ReplaceAll(rule, "/", "_"), "/", side), func(b *testing.B) {
				shape, rule := Shape{side, side, Wrap}, rule
				if rule == "unbounded" {
					shape = Shape{}
					rule = "B3/S23"
				}
				g := soup(b, shape, rule, side, side, side*side/2, runtime.GOMAXPROCS(0))
				check(b, g.Step(b.Context(), 2))
				for b.Loop() {
					check(b, g.Step(b.Context(), 1))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*side*side), "ns/cell")
			})
		}
	}
}
