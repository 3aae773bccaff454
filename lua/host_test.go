package lua_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
)

// newHost has stand-ins for bindings: a userdata, and functions that call back, fail and panic.
func newHost(t testing.TB, options lua.Options) *lua.Host {
	h := lua.New(options)
	t.Cleanup(h.Close)
	for name, fn := range map[string]glua.LGFunction{
		"callback": func(L *glua.LState) int {
			if _, err := h.Call(L.Get(1)); err != nil {
				h.Raise(L, errors.Join(errors.New("tidying failed too"), fmt.Errorf("in a hook: %w", err)))
			}
			return 0
		},
		"blame": func(L *glua.LState) int {
			h.Raise(L, h.Blame(L.CheckFunction(1), errors.New("returned nil")))
			return 0
		},
		"refuse": func(L *glua.LState) int { h.Raise(L, errors.New("100% refused")); return 0 },
		"crash":  func(L *glua.LState) int { return []int{}[L.GetTop()] },
		"where":  func(L *glua.LState) int { L.Push(glua.LString(h.Where(L))); return 1 },
	} {
		h.State().SetGlobal(name, h.Function(fn))
	}
	eval(t, h, `v = newproxy(true)
		do local m = getmetatable(v)
		m.__name, m.__len = "vec", function() return 2 end
		m.__index = function(_, i) return assert(({0.1 * 3, 5})[i], "out of range") end end`)
	return h
}

func output(t *testing.T, script string) string {
	t.Helper()
	var out strings.Builder
	if err := newHost(t, lua.Options{Stdout: &out}).Run(t.Context(), "s.lua", []byte(script), nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func eval(t testing.TB, h *lua.Host, text string) string {
	t.Helper()
	values, err := h.Eval(t.Context(), text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var parts []string
	for _, v := range values {
		parts = append(parts, lua.ToString(h.State(), v))
	}
	return strings.Join(parts, " ")
}

// converse checks entries and their values, in pairs.
func converse(t *testing.T, h *lua.Host, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := eval(t, h, pair[0]); got != pair[1] {
			t.Errorf("%s: got %q, want %q", pair[0], got, pair[1])
		}
	}
}

func TestEncodings(t *testing.T) {
	const script = "#!/usr/bin/env simsh\r\nlocal\u00a0s = [[é\u00a0\r\n]]\rprint(s, where(), ..., arg[0], #arg)"
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + script)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for name, source := range map[string][]byte{
		"UTF-8": []byte(script), "marked UTF-8": []byte("\ufeff" + script), "UTF-16LE": little, "UTF-16BE": big, "unmarked UTF-16": little[2:],
		"Windows-1252": []byte(strings.NewReplacer("é", "\xe9", "\u00a0", "\xa0").Replace(script)),
	} {
		var out strings.Builder
		err := newHost(t, lua.Options{Stdout: &out}).Run(t.Context(), "s.lua", source, []string{"one", "two"})
		if want := "é\u00a0\n\ts.lua:4\tone\ts.lua\t2\n"; err != nil || out.String() != want {
			t.Errorf("%s: got %q, %v", name, out.String(), err)
		}
	}
}

func TestPrompt(t *testing.T) {
	h := newHost(t, lua.Options{Stdin: strings.NewReader("12 rest\n")})
	converse(t, h,
		"", "",
		"1 + 1, 'a' -- a comment", "2 a",
		"local n = 1", "",
		"local function up() n = n + 1 return n end", "",
		"up()", "2",
		"n = n * 10", "",
		"up(), n, _G.n", "21 21 nil",
		"local n = n + 100\nup()\nn", "121",
		"=up()", "23",
		"x = 3; x *\n2", "6",
		"x = 4\nmath.sqrt(x)", "2",
		"do local hidden = 1 end", "",
		"hidden", "nil",
		"io.read('*n', '*l')", "12  rest",
	)
	if _, err := h.Eval(t.Context(), "local before = 1\nerror()\nlocal after = 2"); err == nil {
		t.Error("the entry did not fail")
	}
	if got := fmt.Sprint(h.Locals(), h.Lookup("before"), h.Lookup("x")); got != "[before n up] 1 4" {
		t.Errorf("after a failed entry: %s", got)
	}
	for text, incomplete := range map[string]bool{
		"for i = 1, 2 do": true, "1 +": true, "f(1,": true, "t = {": true,
		"s = [[a": true, "--[[ a": true, "x = 1\nx +": true, "if x then\nx": true,
		"s = 'a": false, "x = = 1": false, "y = 2 x": false, "end": false, "f(1))": false, "for i = 1, 2 do\nx = = 1": false,
	} {
		if _, err := h.Eval(t.Context(), text); err == nil || errors.Is(err, lua.ErrIncomplete) != incomplete {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestUserdataActsAsList(t *testing.T) {
	converse(t, newHost(t, lua.Options{}),
		"#v, table.concat(v, '+'), unpack(v)", "2 0.3+5 0.3 5",
		"local s = '' for i, x in ipairs(v) do s = s .. i .. x end for i in pairs(v) do s = s .. i end return s", "10.32512",
		"local m = getmetatable(v) m.__pairs = function() return next, {a = 1} end m.__ipairs = m.__pairs", "",
		"m.__tostring = function() return 'V' end m.__concat = function() return 'joined' end", "",
		"for k in pairs(v) do for j in ipairs(v) do return k, j end end", "a a",
		"('%s %s %3s'):format(v, nil, true), 1 .. v", "V nil true joined",
	)
}

func TestInterrupt(t *testing.T) {
	h := newHost(t, lua.Options{})
	eval(t, h, "local count = coroutine.wrap(function() for i = 1, 99 do coroutine.yield(i) end end)")
	for i, text := range []string{
		"while true do end",
		"while true do pcall(function() while true do end end) end",
		"while true do xpcall(callback, print, function() while true do end end) end",
		"coroutine.resume(coroutine.create(function() while true do end end))",
		"('a'):rep(60):find(('a*'):rep(20) .. 'b')",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		_, err := h.Eval(ctx, text)
		cancel()
		if !errors.Is(err, lua.ErrInterrupted) || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", text, err)
		}
		converse(t, h, "count()", fmt.Sprint(i+1))
	}
}

func TestNestedCommandHasItsOwnContext(t *testing.T) {
	h := newHost(t, lua.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	err := h.Do(ctx, func(L *glua.LState) {
		cancel()
		converse(t, h, "1 + 1", "2")
		h.Raise(L, h.Context().Err())
	})
	if !errors.Is(err, lua.ErrInterrupted) || h.Context().Err() != nil {
		t.Errorf("got %v, and then %v", err, h.Context().Err())
	}
}

func TestExit(t *testing.T) {
	h := newHost(t, lua.Options{})
	for text, want := range map[string]int{
		"os.exit()": 0, "os.exit(true)": 0, "os.exit(false)": 1, "pcall(os.exit, 2) reached = true": 2,
		"pcall(callback, coroutine.wrap(function() os.exit(3) end)) reached = true": 3,
	} {
		var exit *lua.Exit
		if _, err := h.Eval(t.Context(), text); !errors.As(err, &exit) || exit.Code != want {
			t.Errorf("%s: %v", text, err)
		}
	}
	converse(t, h, "reached", "nil")
}

func TestRandomStreams(t *testing.T) {
	const draw = "math.random(), math.random(1e9)"
	h, other := newHost(t, lua.Options{Seed: 7}), newHost(t, lua.Options{Seed: 8})
	firstSeed, first, second := h.NextSeed(), eval(t, h, draw), eval(t, h, draw)
	if first == second || first == eval(t, other, draw) || firstSeed == other.NextSeed() {
		t.Error("different draws or seeds are alike")
	}
	converse(t, other, "math.randomseed(7)", "", draw, first)
	own := other.UseRandom(rand.NewPCG(1, 2))
	converse(t, other, "math.randomseed(8) math.randomseed(7)", "", draw, first, "math.randomseed(9)", "")
	other.UseRandom(own)
	converse(t, other, draw, second)
	if other.NextSeed() != firstSeed || other.NextSeed() == firstSeed {
		t.Error("the seeds do not follow the host's own seeding")
	}
	converse(t, h, "local seen = {} for i = 1, 200 do seen[math.random(-1, 1) + 2] = 1 end return #seen, seen[0]", "3 nil")
}

func TestProtectAllocatesNothing(t *testing.T) {
	h := newHost(t, lua.Options{})
	eval(t, h, "function same(x) return x end")
	same, body := h.Lookup("same"), func(*glua.LState) {}
	allocations := testing.AllocsPerRun(100, func() {
		if result, err := h.Call(same, glua.LTrue); result != glua.LTrue || err != nil || h.Protect(body) != nil {
			t.Fatal(result, err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
