package grid

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/simsh/simsh/engine/grid/pattern"
)

func TestRulesAreReadInEverySpelling(t *testing.T) {
	for text, want := range map[string]string{
		"B3/S23": "B3/S23", "b3/s32": "B3/S23", "S23/B3": "B3/S23", "B3_S23": "B3/S23", "B3S23": "B3/S23", "23/3": "B3/S23", " Life ": "B3/S23",
		"B2/S": "B2/S", "/2": "B2/S", "B2/S013V": "B2/S013V", "34/2h": "B2/S34H", "W110": "W110",
		"345/2/4": "345/2/4", "B2/S345/C4": "345/2/4", "B2/S/3": "/2/3", "23/3/2": "B3/S23",
		"B3/S23:T30,20": "B3/S23:T30,20", "B3/S23:p7": "B3/S23:P7,7", "B3/S23:T0,0": "B3/S23",
	} {
		n, err := ParseRule(text)
		if got := (Law{Rule: n.Rule, Neighborhood: n.Neighborhood}).Notation() + n.Shape.suffix(false); err != nil || got != want {
			t.Errorf("%q reads as %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "malformed", "B3": `"B3" is malformed`, "B3/S23/": "malformed", "B3/B23": "malformed", "B9/S": "9 neighbours", "W256": "0 to 255",
		"LifeHistory": `"LifeHistory"`, "B2-a/S12": "non-totalistic", "R5,C0,M1,S34..58,B34..45,NM": "Larger than Life",
		"23/3/1": "2 to 256 states", "23/3/99999999999999999999": "2 to 256 states",
		"B3/S23:K4*,5": "Klein bottle", "B3/S23:T30+7,20": "shifted", "B3/S23:T0,68": "one direction", "B3/S23:Q": "malformed",
		"B3/S23:T4294967296,4294967296": "too large", "B3/S23:T99999999999999999999,2": "too large",
	} {
		_, err := ParseRule(text)
		wantError(t, err, want)
	}
}

func TestExportReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 400 {
		shape := Shape{1 + random.IntN(90), 1 + random.IntN(5), Edges(random.IntN(2))}
		soup := Box{1, 1, shape.Width, shape.Height}
		if trial%3 == 0 {
			shape = (Shape{})
			soup = (Box{-100, -40, 60, 50})
			if trial%2 == 0 {
				shape.Height, soup.Top, soup.Bottom = 1, 1, 1
			}
		}
		law := randomLaw(random, shape)
		if rule, ok := law.Rule.(Totalistic); ok && rule.States > 2 {
			rule.States = maxStates
			law.Rule = rule
		}
		g := must(New(shape, law))
		for range random.IntN(200) * min(trial%7, 1) {
			check(t, g.Set(soup.Left+random.IntN(soup.Width()), soup.Top+random.IntN(soup.Height()), float64(random.IntN(law.States()))))
		}
		if g.checkPortable() != nil {
			continue
		}
		var file bytes.Buffer
		check(t, g.Export(&file))
		back := must(New(Shape{}, Law{Rule: Life()}))
		check(t, back.Load(parsed(file.String()), Keep{}))
		if !maps.Equal(cellsOf(back), cellsOf(g)) || back.Law() != law || back.Shape() != shape {
			t.Fatalf("%v reads back as %v from\n%s", g, back, &file)
		}
	}
}

func TestExportCellsLeavesOutTheRule(t *testing.T) {
	g, file := must(New(Shape{}, Law{Rule: Life()})), &bytes.Buffer{}
	check(t, errors.Join(g.Set(3, 4, 9), g.ExportCells(file), g.Clear()))
	if err := g.Load(parsed(file.String()), Keep{}); err != nil || must(g.Get(3, 4)) != 9 {
		t.Errorf("%v from\n%s", err, file)
	}
}

func TestLoadPutsCellsWhereTheFileSays(t *testing.T) {
	for text, want := range map[string]Box{
		glider: {1, 1, 3, 3},
		"#CXRLE Pos=-7,9 Gen=99999999999\nx = 3, y = 3\n" + glider: {-7, 9, -5, 11},
		"#Life 1.06\n0 -1\n4 2":                                    {0, -1, 4, 2},
		"x = 3, y = 3, rule = B3/S23:P10,7\n" + glider:             {5, 3, 7, 5},
		"#CXRLE Pos=-5,-3\nx=3,y=3,rule=B3/S23:P10,7\n" + glider:   {1, 1, 3, 3},
		"#CXRLE Pos=900,900\nx=3,y=3,rule=B3/S23:T10,7\n" + glider: {5, 3, 7, 5},
		"x = 210515, y = 183739\no183738$210514bo!":                {1, 1, 210515, 183739},
	} {
		g := must(New(Shape{}, Law{Rule: Life()}))
		check(t, g.Load(parsed(text), Keep{}))
		if got, _ := g.Bounds(); got != want {
			t.Errorf("%q lies in %v; want %v", text, got, want)
		}
	}
}

func TestARefusedFileChangesNothingAndTakesLittleMemory(t *testing.T) {
	for text, want := range map[string]string{
		"#C\nx = 1, y = 1, rule = Wireworld\nA!":         `line 2: the rule "Wireworld"`,
		"x = 1, y = 1, rule = B03/S23\no!":               "would fill an unbounded grid",
		"x = 1, y = 2, rule = B3/S23\no$\nB!":            "line 3: a cell is in state 2",
		"x = 1, y = 2, rule = W30\no$o!":                 "for one row",
		"x = 5, y = 1, rule = B3/S23:T4,4\n5o!":          "too large for a grid of 4 × 4",
		"x = 1, y = 1, rule = B3/S23:T900000,900000\no!": "too large",
		"x = 1, y = 1, rule = 23/3/5:T16000,16000\nB!":   "too large",
		"x = 1, y = 1, rule = 23/3/5\n16000000B!":        "too large",
		strings.Repeat("o99$", maxTiles+1):               "too large",
	} {
		g, p := must(New(Shape{}, Law{Rule: Life()})), parsed(text)
		check(t, g.Set(4, 4, 1))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantError(t, g.Load(p, Keep{}), want)
		runtime.ReadMemStats(&after)
		// Only a long file costs more: the list of the tiles that it would need.
		if taken := after.TotalAlloc - before.TotalAlloc; taken > uint64(1<<20+50*len(text)) {
			t.Errorf("%.40q took %d bytes", text, taken)
		}
		if g.Population() != 1 || g.Law() != (Law{Rule: Life()}) || g.Shape().Bounded() {
			t.Errorf("%.40q left %v", text, g)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		glider, "#CXRLE Pos=-1,2\nx = 3, y = 2, rule = 345/2/4V:P9,8\n.AB$C!",
		"x=1,y=1,rule=W30:T9,1\no!", "#Life 1.05\n#R 23/36\n#P 1 -2\n.*\n**",
		"#Life 1.06\n1 2\n-3 4", "!c\n.O\n\nO",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, content []byte, side uint8) {
		p, err := pattern.Parse(content)
		if err != nil || p.Cells > 5000 {
			return
		}
		if n, _ := ParseRule(p.Rule); n.Shape.Width*n.Shape.Height > 10_000 {
			return
		}
		g := must(New(Shape{int(side % 16), int(side % 16), Edges(side / 128)}, Law{Rule: Life()}))
		_ = g.Add(p)
		var file bytes.Buffer
		if g.Load(p, Keep{Size: side%16 > 0}) != nil || g.Export(&file) != nil || p.Highest >= g.Law().States() {
			return
		}
		back := must(New(Shape{}, Law{Rule: Life()}))
		check(t, errors.Join(back.Load(parsed(file.String()), Keep{}), back.Step(t.Context(), 1), g.Step(t.Context(), 1)))
		if !maps.Equal(cellsOf(back), cellsOf(g)) {
			t.Errorf("%v and its export\n%s\npart", g, &file)
		}
	})
}
