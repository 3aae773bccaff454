package grid

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine/grid/pattern"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v; want %q in it", err, text)
	}
}

func parsed(text string) *pattern.Pattern { return must(pattern.Parse([]byte(text))) }

func cellsOf(g *Grid) map[point]float64 {
	cells := map[point]float64{}
	g.Each(func(x, y int, value float64) { cells[point{x, y}] = value })
	return cells
}

// textbook is the next generation within a box, worked out with none of the package's stepping code.
func textbook(cells map[point]float64, shape Shape, law Law, box Box) map[point]float64 {
	alive := func(x, y int) int {
		if shape.Bounded() && shape.Edges == Wrap {
			x, y = (x-1+shape.Width)%shape.Width+1, (y-1+shape.Height)%shape.Height+1
		}
		return int(number(cells[point{x, y}] == 1))
	}
	next := map[point]float64{}
	for y := box.Top; y <= box.Bottom; y++ {
		for x := box.Left; x <= box.Right; x++ {
			state := int(cells[point{x, y}])
			switch rule := law.Rule.(type) {
			case Wolfram:
				state = int(rule) >> (4*alive(x-1, y) + 2*state + alive(x+1, y)) & 1
			case Totalistic:
				count := alive(x-1, y) + alive(x+1, y) + alive(x, y-1) + alive(x, y+1)
				if law.Neighborhood != VonNeumann {
					count += alive(x-1, y-1) + alive(x+1, y+1)
				}
				if law.Neighborhood == Moore {
					count += alive(x+1, y-1) + alive(x-1, y+1)
				}
				if state == 0 && rule.Birth&(1<<count) != 0 || state == 1 && rule.Survival&(1<<count) != 0 {
					state = 1
				} else if state > 0 {
					state = (state + 1) % rule.States
				}
			}
			if state != 0 {
				next[point{x, y}] = float64(state)
			}
		}
	}
	return next
}

// cellByCell hides a rule's type, so that it takes the path of a script's function.
type cellByCell struct{ Rule }

func randomLaw(random *rand.Rand, shape Shape) Law {
	birthFromEmpty := uint16(number(shape.Bounded()))
	if shape.Height == 1 && (!shape.Bounded() || random.IntN(4) > 0) {
		return Law{Rule: Wolfram(uint16(random.IntN(256)) & (0xfe | birthFromEmpty)), Neighborhood: Row}
	}
	if random.IntN(3) == 0 {
		return Law{Rule: Life()}
	}
	neighborhood := Neighborhood(random.IntN(3))
	counts := func() uint16 { return uint16(random.IntN(2 << neighborhood.size())) }
	return Law{Rule: Totalistic{counts() & (0x1fe | birthFromEmpty), counts(), max(2, random.IntN(5))}, Neighborhood: neighborhood}
}

func TestEveryKindOfGridFollowsTheTextbook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		// Widths run through every remainder of a word, and heights through every remainder of a vector.
		shape := Shape{trial%200 + 1, 1 + random.IntN(11)*min(random.IntN(4), 1), Edges(random.IntN(2))}
		soup := Box{1, 1, shape.Width, shape.Height}
		if trial >= 200 && trial%2 == 0 {
			// The soup lies about a corner where four tiles meet.
			left, top := 64*(random.IntN(3)-1)-random.IntN(12), 32*(random.IntN(3)-1)-random.IntN(12)
			shape = (Shape{})
			soup = (Box{left, top, left + 10, top + 10})
			if trial%10 == 0 {
				shape.Height, soup.Top, soup.Bottom = 1, 1, 1
			}
		}
		law := randomLaw(random, shape)
		plain := law
		plain.Rule = cellByCell{law.Rule}
		grids := []*Grid{must(New(shape, law)), must(New(shape, plain))}
		want, density := map[point]float64{}, random.Float64()
		for i := range soup.Width() * soup.Height() {
			if p := (point{soup.Left + i%soup.Width(), soup.Top + i/soup.Width()}); random.Float64() < density {
				want[p] = 1
				check(t, errors.Join(grids[0].Set(p.x, p.y, 1), grids[1].Set(p.x, p.y, 1)))
			}
		}
		for frame := range 4 {
			if down := 1 - shape.Height; !shape.Bounded() {
				soup = Box{soup.Left - 1, soup.Top - down, soup.Right + 1, soup.Bottom + down}
			}
			want = textbook(want, shape, law, soup)
			for i, g := range grids {
				check(t, g.Step(t.Context(), 1))
				if !maps.Equal(cellsOf(g), want) || g.Population() != len(want) {
					t.Fatalf("trial %d, grid %d: %s on %+v differs in frame %d", trial, i, law.Notation(), shape, frame+1)
				}
			}
		}
	}
}

const glider = "bo$2bo$3o!"

func TestGlidersFarApartCostOnlyTheirOwnTiles(t *testing.T) {
	g := must(New(Shape{}, Law{Rule: Life()}))
	const far = 1_000_000_000_000
	check(t, errors.Join(g.Place(parsed(glider), far, far), g.Place(parsed("3o$o$bo!"), -far, -far)))
	check(t, g.Step(t.Context(), 40_000))
	if got, _ := g.Bounds(); got != (Box{-far - 10_000, -far - 10_000, far + 10_002, far + 10_002}) || g.Population() != 10 {
		t.Errorf("%d cells in %v", g.Population(), got)
	}
	if bytes := g.cells.bytes(); bytes > 8<<10 {
		t.Errorf("two gliders take %d bytes", bytes)
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	field := must(NewField(Shape{Width: 20, Height: 20}))
	for name, g := range map[string]*Grid{
		"Life":        must(New(Shape{Width: 100, Height: 50}, Law{Rule: Life()})),
		"another":     must(New(Shape{100, 50, Dead}, Law{Rule: must(ParseRule("B36/S23")).Rule})),
		"unbounded":   must(New(Shape{}, Law{Rule: Life()})),
		"Generations": must(New(Shape{Width: 9, Height: 9}, Law{Rule: must(ParseRule("345/2/4")).Rule})),
		"random":      must(New(Shape{Width: 9, Height: 9}, Law{Rule: Life(), Update: Random})),
		"a row":       must(New(Shape{Width: 100, Height: 1}, Law{Rule: Wolfram(30)})),
		"a field":     field.Grid,
	} {
		check(t, g.Set(1, 1, 1))
		if g.Shape().Height != 1 {
			check(t, g.Place(parsed(glider), 5, 5))
		}
		check(t, g.Step(t.Context(), maxHistoryRows+1))
		if count := testing.AllocsPerRun(30, func() { check(t, g.Step(t.Context(), 300)) }); count != 0 {
			t.Errorf("%s: %g allocations in 300 steps", name, count)
		}
	}
}

// tally adds 1 to each cell that it comes to, and fails after so many.
type tally struct{ left int }

func (r *tally) Apply(cursor *Cursor) (err error) {
	for ; err == nil && cursor.Next(); r.left-- {
		if r.left == 0 {
			return errors.New("worn out")
		}
		err = cursor.Put(cursor.Value + 1)
	}
	return err
}

func TestARandomFrameDrawsCellsWithReplacement(t *testing.T) {
	g := must(New(Shape{Width: 300, Height: 100}, Law{Rule: &tally{-1}, Update: Random}))
	check(t, g.Step(t.Context(), 1))
	// The visits to a cell are Poisson with mean 1, so 1/e of the cells get none, give or take 0.002.
	if missed := float64(must(g.Count(0))) / 30_000; g.Sum() != 30_000 || missed < 0.358 || missed > 0.378 {
		t.Errorf("%g visits missed %g of the cells", g.Sum(), missed)
	}
}

func TestAFailedFrameLeavesNoTrace(t *testing.T) {
	for _, update := range []Update{Synchronous, Random} {
		rule, shape := &tally{left: 130}, Shape{Width: 10, Height: 10}
		failing, sound := must(New(shape, Law{Rule: rule, Update: update})), must(New(shape, Law{Rule: &tally{-1}, Update: update}))
		wantError(t, failing.Step(t.Context(), 2), "worn out")
		for range 2 {
			check(t, sound.Step(t.Context(), 1))
			if !maps.Equal(cellsOf(failing), cellsOf(sound)) || failing.Frames() != sound.Frames() {
				t.Errorf("update %d: frame %d differs", update, sound.Frames())
			}
			rule.left = -1
			check(t, failing.Step(t.Context(), 1))
		}
	}
}

func TestResetRepeatsARun(t *testing.T) {
	brain := must(ParseRule("B2/S/C3")).Rule
	for _, g := range []*Grid{
		must(New(Shape{}, Law{Rule: Life()})), must(New(Shape{}, Law{Rule: brain})),
		must(New(Shape{Width: 70, Height: 9}, Law{Rule: Life()})), must(New(Shape{Width: 9, Height: 9}, Law{Rule: Life(), Update: Random})),
	} {
		check(t, g.Place(parsed("b2o$2o$bo!"), 1, 1))
		start := cellsOf(g)
		check(t, g.Step(t.Context(), 5))
		end := cellsOf(g)
		for range 2 {
			check(t, errors.Join(g.Set(8, 8, 7), g.Reset(t.Context())))
			rewound := cellsOf(g)
			check(t, g.Step(t.Context(), 5))
			if !maps.Equal(rewound, start) || !maps.Equal(cellsOf(g), end) || maps.Equal(start, end) {
				t.Errorf("%v runs differently after a reset", g)
			}
		}
	}
}

func TestARowsSnapshotIsItsHistory(t *testing.T) {
	want := [][]float64{{0, 0, 1, 0, 0}, {0, 1, 0, 1, 0}, {1, 0, 0, 0, 1}}
	for _, width := range []int{5, 0} {
		g := must(New(Shape{Width: width, Height: 1}, Law{Rule: Wolfram(90)}))
		check(t, errors.Join(g.Set(3, 1, 1), g.Step(t.Context(), 7), g.Reset(t.Context()), g.Step(t.Context(), 2)))
		s := g.Snapshot(nil, 100)
		if width == 0 {
			s.Spread(s.Box, 100)
		}
		if s.Box != (Box{1, 0, 5, 2}) || !slices.EqualFunc(s.Rows, want, slices.Equal) {
			t.Errorf("width %d: got %v in %v", width, s.Rows, s.Box)
		}
	}
	g := must(New(Shape{Width: 5, Height: 1}, Law{Rule: Wolfram(90)}))
	check(t, g.Step(t.Context(), maxHistoryRows+10))
	if s := g.Snapshot(nil, 100); s.Box != (Box{1, 10, 5, maxHistoryRows + 10}) || len(s.Rows) > 100 {
		t.Errorf("a long history has %d rows in %v", len(s.Rows), s.Box)
	}
}

func TestSpreadKeepsLoneCells(t *testing.T) {
	g := must(New(Shape{}, Law{Rule: Life()}))
	check(t, errors.Join(g.Set(-5e11, 3, 1), g.Set(5e11, 1e9, 2)))
	s := g.Snapshot(nil, 0)
	s.Spread(s.Box, 10)
	if len(s.Rows) != 10 || s.Rows[0][0] != 1 || s.Rows[9][9] != 2 {
		t.Errorf("got %v", s.Rows)
	}
}
