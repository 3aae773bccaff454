package lower_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/testsize"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

var (
	programs = flag.Int("programs", testsize.Cases(100), "how many programs each comparison generates")
	seed     = flag.Uint64("seed", 0, "the seed of the first")
)

var modes = map[string]lower.Options{"machine code": {Eager: true}, "portable": {Eager: true, Portable: true}, "by default": {}}

func run(ctx context.Context, options lower.Options, source string) (output string, err error) {
	var printed strings.Builder
	host := lua.New(lua.Options{Stdout: &printed, Seed: 1})
	defer host.Close()
	options.Box = func(v lower.Vector) glua.LValue { return &glua.LUserData{Value: v} }
	options.MayWarn = func(float64) bool { return false }
	compiler := lower.New(host, declare.New(host), options)
	err = host.Run(ctx, "test.lua", []byte(source), nil)
	for _, line := range compiler.Report() {
		if strings.Contains(line, "too long") { // The result would be right, but the translator would have gone round in circles.
			return printed.String(), errors.New(line)
		}
	}
	return printed.String(), err
}

// The harness shows values in a way that tells whether two tables are one. For standard Lua it hides what that leaves open.
const harness = `
local function describe(v, numbers)
	if type(v) == "number" then return v ~= v and "nan" or standard and v == 0 and "0" or string.format("%.17g", v) end
	if type(v) ~= "table" then return type(v) == "function" and "function" or tostring(v) end
	if numbers[v] then return "#" .. numbers[v] end
	numbers.count = numbers.count + 1
	numbers[v] = numbers.count
	local keys, parts = {}, {}
	for k in next, v do keys[#keys + 1] = k end
	if standard then table.sort(keys, function(x, y) return type(x) .. x < type(y) .. y end) end
	for i, k in ipairs(keys) do parts[i] = describe(k, numbers) .. "=" .. describe(rawget(v, k), numbers) end
	return (getmetatable(v) and "object{" or "{") .. table.concat(parts, ",") .. "}"
end
function show(...)
	local parts, numbers = {}, { count = 0 }
	for i = 1, select("#", ...) do parts[i] = describe((select(i, ...)), numbers) end
	return table.concat(parts, " ")
end
function try(f, x)
	local ok, result = xpcall(function() return f(x) end, debug.traceback)
	return (ok or not standard) and result or "error"
end
`

func generate(i int, isStandard bool) (body, whole string) {
	body = generator{rand.New(rand.NewPCG(*seed+uint64(i), 1)), isStandard}.program()
	return body, fmt.Sprintf("standard = %v%sprint(try(assert(loadstring([==[%s%s]==], '=program'))))", isStandard, harness, prelude, body)
}

func mustRun(t testing.TB, options lower.Options, source string) string {
	t.Helper()
	output, err := run(t.Context(), options, source)
	if err != nil {
		return output + err.Error()
	}
	return output
}

func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(same-100, 0)
	return fmt.Sprintf(" got …%.400s\nwant …%.400s", got[from:], want[from:])
}

func TestProgramsMatchTheInterpreter(t *testing.T) {
	t.Parallel()
	finished := 0
	for i := range *programs {
		body, source := generate(i, false)
		want := mustRun(t, lower.Options{Off: true}, source)
		for mode, options := range modes {
			if got := mustRun(t, options, source); got != want {
				t.Fatalf("seed %d, %s:\n%s\n%s", *seed+uint64(i), mode, body, difference(got, want))
			}
		}
		if !strings.HasPrefix(want, "program:") {
			finished++
		}
	}
	if finished < *programs/2 {
		t.Errorf("only %d of %d programs ran to their end, so the comparison shows little", finished, *programs)
	}
}

func standardLua(t *testing.T, source string) string {
	t.Helper()
	if _, err := exec.LookPath("lua5.1"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("lua5.1 is not installed, so there is nothing to compare with")
	}
	command := exec.CommandContext(t.Context(), "lua5.1", "-")
	command.Stdin = strings.NewReader(source)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, output)
	}
	return string(output)
}

func TestProgramsMatchStandardLua(t *testing.T) {
	t.Parallel()
	finished := 0
	for i := range *programs {
		body, source := generate(i, true)
		want := standardLua(t, source)
		if got := mustRun(t, lower.Options{Eager: true}, source); got != want {
			t.Fatalf("seed %d:\n%s\n%s", *seed+uint64(i), body, difference(got, want))
		}
		if want != "error\n" {
			finished++
		}
	}
	if finished < *programs/2 {
		t.Errorf("only %d of %d programs ran to their end, so the comparison shows little", finished, *programs)
	}
}

func TestCallsMayGiveAllTheirResultsAfterALoop(t *testing.T) {
	const source = `
		local function halve(n) while n > 1 do n = n / 2 end return n end
		local most = 0
		for i = 1, 1000 do most = math.max(most, halve(i)) end
		print(most)`
	if got := mustRun(t, lower.Options{}, source); got != "1\n" {
		t.Errorf("got %s", got)
	}
}

func TestEndlessProgramsCanBeInterrupted(t *testing.T) {
	for _, source := range []string{
		`while true do end`,
		`::again:: goto again`,
		`local t = { 0 } for _ = 1, math.huge do t[1] = t[1] + 1 end`,
		`local function f(n) return f(n + 1) end f(1)`,
		`local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(100)`,
		`for _ in function() return 1 end do end`,
		`coroutine.wrap(function() repeat until false end)()`,
	} {
		for mode, options := range modes {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
			if _, err := run(ctx, options, source); !errors.Is(err, lua.ErrInterrupted) {
				t.Errorf("%s, %s: got %v", source, mode, err)
			}
			cancel()
		}
	}
}

// Machine code has no write barriers. If it ran while the collector marked, this would lose objects.
func TestCollectionsLoseNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for ctx.Err() == nil {
			runtime.GC()
			time.Sleep(time.Millisecond)
		}
	}()
	const source = `
		local n, cells, sum = 2000, {}, 0
		for i = 1, n do cells[i] = { value = i + 0.5, name = "cell" .. i } end
		for turn = 1, 2000000 do
			local i, j = turn * 7 % n + 1, turn * 13 % n + 1
			local a, b = cells[i], cells[j]
			cells[i], cells[j] = b, a
			a.value, b.value = b.value, a.value
			a.name, b.name = b.name, a.name
		end
		for _, cell in ipairs(cells) do
			assert(cell.name == "cell" .. cell.value - 0.5)
			sum = sum + cell.value
		end
		print(sum)`
	if got := mustRun(t, lower.Options{}, source); got != "2002000\n" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkPrograms(b *testing.B) {
	paths, _ := filepath.Glob("../../scripts/bench/programs/*.lua")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		for mode, options := range map[string]lower.Options{"native": {}, "portable": {Portable: true}} {
			b.Run(strings.TrimSuffix(filepath.Base(path), ".lua")+"/"+mode, func(b *testing.B) {
				for b.Loop() {
					if _, err := run(b.Context(), options, string(source)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
