package bindings

import (
	"context"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/table"
	"github.com/simsh/simsh/lua"
)

var updateReference = flag.Bool("update", false, "regenerate docs/reference.md")

func TestReferenceIsFresh(t *testing.T) {
	const path = "../docs/reference.md"
	want := newBench(t).Reference()
	if *updateReference {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/reference.md is stale; run: go test ./bindings -update")
	}
}

func TestEveryExampleRuns(t *testing.T) {
	examples := newBench(t).registry.Examples()
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		t.Run(example.Name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.mustRun(example.Value)
			if err := b.Finish(t.Context(), false); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestStubsAreLua(t *testing.T) {
	b := newBench(t)
	if _, err := b.host.State().LoadString(b.Stubs()); err != nil {
		t.Fatal(err)
	}
}

func TestDisplay(t *testing.T) {
	for entry, want := range map[string]string{
		`0.1 + 0.2, "a\n\27", nil, true`: "0.3\t\"a\\n\\027\"\tnil\ttrue\n",
		`{ 1, vec(1, 2), k = { "x" } }`:  "{ 1, vec(1, 2, 0), k = { \"x\" } }\n",
		`vec(1, 2).rotate`:               "function Vec:rotate(angle [, axis])\n",
		`1, data.table{ x = { 5 } }`:     "1\nx\n5\n",
		`x = 1`:                          "",
	} {
		b := newBench(t)
		values, err := b.host.Eval(t.Context(), entry)
		err = errors.Join(err, b.Display(t.Context(), values))
		if err != nil || b.stdout.String() != want {
			t.Errorf("%s showed %q, %v; want %q", entry, b.stdout.String(), err, want)
		}
	}
}

func TestFinishRunsEveryCloserOnce(t *testing.T) {
	b, order := newBench(t), ""
	b.atFinish(func() error {
		order += "a"
		b.atFinish(func() error { order += "c"; return nil })
		return errors.New("jammed")
	})
	b.atFinish(func() error { order += "b"; return nil })
	wantFailure(t, "Finish", b.Finish(t.Context(), false), []string{"jammed"})
	if err := b.Finish(t.Context(), false); err != nil || order != "abc" {
		t.Errorf("ran %q, then %v", order, err)
	}
}

func TestTableIsLiveAndColumnsAreNot(t *testing.T) {
	b := newBench(t)
	recording := &table.Table{Columns: []table.Column{{Name: "x", Numbers: append(make([]float64, 0, 4), 1)}}}
	b.host.State().SetGlobal("t", b.registry.Value(recording))
	b.mustRun(`before = t.x`)
	recording.Columns[0].Numbers = append(recording.Columns[0].Numbers, 2)
	b.mustRun(`assert(#t == 2 and t.x[2] == 2 and #before == 1)`)
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New(Options{}).host.Close()
	}
}

func BenchmarkVec(b *testing.B) {
	for name, expression := range map[string]string{"field": "v.x", "method": "v:len()", "new": "vec(1, 2)", "drag": "-0.5 * v * v:len() + v"} {
		b.Run(name, func(b *testing.B) {
			w := newBench(b)
			w.host.State().SetGlobal("n", w.registry.Value(b.N))
			b.ReportAllocs()
			b.ResetTimer()
			w.mustRun("local v, r = vec(1.5, 2) for _ = 1, n do r = " + expression + " end")
		})
	}
}

func TestThreadsReachEveryKindOfModel(t *testing.T) {
	for _, source := range []string{
		"sim.world{}",
		"sim.grid{ width = 4, height = 4 }",
		"sim.field{ width = 4, height = 4 }",
		"sim.ode{ state = { x = 1 }, rate = function() return { x = 1 } end }",
		"sim.map{ state = { x = 1 }, next = function() return { x = 1 } end }",
	} {
		b := newBench(t)
		b.options.Threads = 37
		b.mustRun(source)
		if got := b.live.Latest.Core().Threads(); got != 37 {
			t.Errorf("%s has %d threads, want 37", source, got)
		}
	}
}

func TestBeginnerWarnings(t *testing.T) {
	for source, warns := range map[string]bool{`plot.line{ 1, 2 }`: true, `plot.line{ 1, 2 }:save("a.svg")`: false, `sim.world{}`: false} {
		b := newBench(t)
		b.mustRun(source)
		if err := b.Finish(t.Context(), false); err != nil || strings.Contains(b.stderr.String(), "never used") != warns {
			t.Errorf("%s: %v, %s", source, err, b.stderr.String())
		}
	}
	err := newBench(t).run(`sim.ode{ state = { x = 1 }, rate = function(s) return { x = -s.x } end }:step()`)
	if failure := scriptError(err); failure == nil || !strings.Contains(failure.Hint, "function(t, s)") {
		t.Errorf("a rate of one argument gave %v", err)
	}
}

// Lua code would notice the interrupt by itself, so these methods are called from Go.
func TestAnInterruptedLibraryCallIsReportedAsAnInterrupt(t *testing.T) {
	for _, source := range []string{
		`object = sim.graph{ kind = "ring", nodes = 50 } method = object.draw`,
		`object = data.matrix(40, 40, math.atan2) method = plot.contour`,
	} {
		b := newBench(t)
		b.mustRun(source)
		ctx, cancel := context.WithCancel(t.Context())
		var err error
		_ = b.host.Do(ctx, func(*glua.LState) {
			cancel()
			_, err = b.host.Call(b.host.Lookup("method"), b.host.Lookup("object"))
		})
		cancel()
		if !errors.Is(err, lua.ErrInterrupted) {
			t.Errorf("%s gave %v", source, err)
		}
	}
}
