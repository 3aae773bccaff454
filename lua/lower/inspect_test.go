package lower_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// inspect runs a script, and gives its output with the locals at each call of breakpoint, and at its error.
func inspect(t *testing.T, options lower.Options, source string) string {
	t.Helper()
	var seen strings.Builder
	var host *lua.Host
	list := func(scope *lua.Scope) error {
		fmt.Fprint(&seen, "\nline ", scope.Line)
		for _, name := range scope.Names {
			shown, err := host.Call(host.Lookup("show"), host.Lookup(name))
			fmt.Fprint(&seen, " ", name, "=", shown)
			if err != nil {
				return err
			}
		}
		return nil
	}
	host = lua.New(lua.Options{Stdout: &seen, Seed: 1, KeepLocals: true, OnBreakpoint: list})
	defer host.Close()
	host.State().SetGlobal("breakpoint", host.Function(func(L *glua.LState) int {
		if err := host.Breakpoint(L); err != nil {
			host.Raise(L, err)
		}
		return 0
	}))
	options.Box = func(v lower.Vector) glua.LValue { return &glua.LUserData{Value: v} }
	options.MayWarn = func(float64) bool { return false }
	lower.New(host, declare.New(host), options)
	err := errors.Join(host.Run(t.Context(), "harness", []byte(harness), nil), host.Run(t.Context(), "test.lua", []byte(source), nil))
	if failure, ok := errors.AsType[*lua.Error](err); ok && failure.Scope != nil {
		defer host.Enter(failure.Scope)()
		err = list(failure.Scope)
	}
	if err != nil {
		t.Fatal(err)
	}
	return seen.String()
}

func TestLocalsThatCompiledCodeHasFinishedWithAreShown(t *testing.T) {
	t.Parallel()
	for _, stop := range []string{"breakpoint()", "error('no')", "local _ = nil + 1", "local _ = i.x", "for _ in 1 do end"} {
		source := `local function twice(n) return 2 * n end
			local function count(limit)
				local previous = 0
				for i = 1, limit do
					local half, pair = i / 2, { twice(i) }
					local sum = previous + pair[1]
					if i == 1e6 then ` + stop + ` end
					previous = half
				end
			end
			count(1e6)`
		const want = "\nline 7 twice=function limit=1000000 previous=499999.5 i=1000000 half=500000 pair={1=2000000} sum=2499999.5"
		for mode, options := range modes {
			if got := inspect(t, options, source); got != want {
				t.Errorf("%s, %s: got %q", stop, mode, got)
			}
		}
	}
}

func TestProgramsShowTheInterpretersLocals(t *testing.T) {
	t.Parallel()
	blockStart := regexp.MustCompile(`\b(then|do)\s`)
	stops := 0
	for i := range *programs / 2 {
		body, _ := generate(i, false)
		body = blockStart.ReplaceAllString(body, "$1 visits = visits + 1; if visits % 37 == 0 and visits < 2000 then breakpoint() end ")
		source := "visits = 0 local function program(...) " + prelude + body + "\nend print(show(program()))"
		want := inspect(t, lower.Options{Off: true}, source)
		stops += strings.Count(want, "\nline ")
		for mode, options := range modes {
			if got := inspect(t, options, source); got != want {
				t.Fatalf("seed %d, %s:\n%s\n%s", *seed+uint64(i), mode, body, difference(got, want))
			}
		}
	}
	if stops < *programs/2 {
		t.Errorf("the programs stopped only %d times, so the comparison shows little", stops)
	}
}
