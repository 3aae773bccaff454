package sweep

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings"
)

func TestValues(t *testing.T) {
	for list, want := range map[string]string{
		"1,2,3":              "1|2|3",
		"0.1:0.5:0.1":        "0.1|0.2|0.3|0.4|0.5",
		"0.3:-0.3:-0.3":      "0.3|0|-0.3",
		"0:1:0.4,10,2:2:1":   "0|0.4|0.8|10|2",
		"1e-30:3e-30:1e-30":  "1e-30|2e-30|3e-30",
		"(1,2),vec(3,4),a(b": "(1,2)|vec(3,4)|a(b",
		`a\,b,12\:30,C:\x,`:  `a,b|12:30|C:\x|`,
		"it's,\"a\nb\",\xff": "it's|\"a\nb\"|\xff",
	} {
		if axis, err := ParseAxis("k", list); err != nil || strings.Join(axis.Values, "|") != want {
			t.Errorf("%q gave %q and %v, want %q", list, axis.Values, err, want)
		}
	}
	for list, want := range map[string]string{
		"1:5": "first:last:step", "1:5:0": "cannot be 0", "5:1:1": "leads away", "0:0.1:1": "in that order",
		"0:1e300:1e-300": "longer step", "1,1:2:1": "twice",
	} {
		if _, err := ParseAxis("k", list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", list, err, want)
		}
	}
}

func TestSeedsDependOnlyOnTheCase(t *testing.T) {
	small := Plan{Axes: []Axis{{"a", []string{"2"}}, {"b", []string{"1"}}}, Repeats: 1, Seed: 1}.cases()
	large := Plan{Axes: []Axis{{"b", []string{"2", "1"}}, {"a", []string{"1", "2"}}}, Repeats: 3, Seed: 1}.cases()
	if len(large) != 12 || large[9].Seed != small[0].Seed {
		t.Errorf("got %v and %v", small, large)
	}
	// Two seeds that collide are made neighbours, which independent ones almost never are.
	for i, one := range large {
		for _, other := range large[:i] {
			if max(one.Seed, other.Seed)-min(one.Seed, other.Seed) < 100 {
				t.Errorf("%v and %v have one seed", one, other)
			}
		}
	}
}

func TestARecordCutShortIsNoRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	if err := save(path, record{Outcome: Outcome{Results: []bindings.Result{{Name: "x", Value: 1.5}}}}); err != nil {
		t.Fatal(err)
	}
	var back record
	if err := load(path, &back); err != nil || back.Results[0].Value != 1.5 {
		t.Fatal(back, err)
	}
	info, _ := os.Stat(path)
	for size := info.Size() - 1; size >= 0; size-- {
		if os.Truncate(path, size) != nil || load(path, &record{}) == nil {
			t.Fatalf("%d bytes passed for a record", size)
		}
	}
}
