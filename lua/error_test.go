package lua_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/simsh/simsh/lua"
)

func failure(t *testing.T, script string) *lua.Error {
	t.Helper()
	var e *lua.Error
	if err := newHost(t, lua.Options{}).Run(t.Context(), "s.lua", []byte(script), nil); !errors.As(err, &e) {
		t.Fatalf("%.80s: got %v", script, err)
	}
	return e
}

func TestMessages(t *testing.T) {
	for script, want := range map[string]string{
		"local radius = 1\nprint(2 * raduis)":      "2: attempt to perform arithmetic on global 'raduis' (a nil value); did you mean 'radius'?",
		"pritn(1)":                                 "1: attempt to call global 'pritn' (a nil value); did you mean 'print'?",
		"x = sqrt(2)":                              "1: attempt to call global 'sqrt' (a nil value); did you mean 'math.sqrt'?",
		"x = math.flor(2)":                         "1: attempt to call field 'flor' (a nil value); did you mean 'floor'?",
		"local s = '' s:uper()":                    "1: attempt to call method 'uper' (a nil value); did you mean 'upper'?",
		"local b = {pos = {}} b.pso.x, b.y = 1, 2": "1: attempt to index field 'pso' (a nil value); did you mean 'pos'?",
		"local b b:move()":                         "1: attempt to index local 'b' (a nil value)",
		"function Ball:move() end":                 "1: attempt to index global 'Ball' (a nil value)",
		"local t, i = {}, 3 x = t[i].y":            "1: attempt to index element 't[i]' (a nil value)",
		"local t = {} t[key] = 1":                  "1: table index is nil (global 'key' is nil)",
		"local t = {} x = 'a' .. t .. 1":           "1: attempt to concatenate local 't' (a table value)",
		"x = -v":                                   "1: attempt to perform arithmetic on global 'v' (a vec value)",
		"local s = 'a' x = 1 + s":                  "1: attempt to perform arithmetic on local 's' (a string value)",
		"x = 2 ^ n":                                "1: attempt to perform arithmetic on global 'n' (a nil value)",
		"x = #n":                                   "1: attempt to get length of global 'n' (a nil value)",
		"x = v > 1":                                "1: attempt to compare a vec with a number",
		"x = v <= v":                               "1: attempt to compare two vec values",
		"x = 1 >= n":                               "1: attempt to compare a number with nil (global 'n' is nil)",
		"for i = 1, n do end":                      "1: 'for' limit must be a number, not nil (global 'n' is nil)",
		"for x in {} do end":                       "1: attempt to loop over a table",
		"math.sqrt(v)":                             "1: bad argument #1 to 'sqrt' (number expected, got vec)",
		"math.sqrt()":                              "1: bad argument #1 to 'sqrt' (number expected, got no value)",
		"local mass = 1 math.max(1, mas)": "1: bad argument #2 to 'max' (number expected, got nil); global 'mas' is nil; " +
			"did you mean 'mass'?",
		"x = ('a'):rep({})":                            "1: bad argument #1 to 'rep' (number expected, got table)",
		"io.stdout.write('a')":                         "1: bad argument #1 to 'write' (file expected, got string)",
		"x = ('5%'):format()":                          "1: invalid option '%' to 'format'; write %% for a percent sign",
		"error(setmetatable({}, {__tostring = type}))": "1: table",
		"error{message = 'words'}":                     "1: words",
		"error()":                                      "1: error raised with nil and no message",
		"error('bare', 0)":                             "1: bare",
		"assert(false, '100%')":                        "1: 100%",
		"local _, e = pcall(function()\nerror('first') end)\nerror(e, 0)": "2: first",
		"\nrefuse()": "2: 100% refused",
		"callback(function()\nerror('deep') end)": "2: deep",
		"callback(nil)":                    "1: attempt to call a nil value",
		"\ncallback(math.sqrt)":            "2: bad argument #1 to 'sqrt' (number expected, got no value)",
		"local function f() end\nblame(f)": "1: returned nil",
		"\ncrash()":                        "2: internal error: index out of range [0] with length 0",

		"local function f() return 1 + f() end\nf()":                          "1: stack overflow",
		"local function f() return 1 + f() end\ncoroutine.wrap(f)()":          "1: stack overflow",
		"local function f() callback(f) end\nf()":                             "1: stack overflow",
		"local function f() coroutine.wrap(f)() end\nf()":                     "1: stack overflow",
		"local function f(...) return 1 + f(1, ...) end\nf()":                 "1: stack overflow",
		"x = setmetatable({}, {__index = function(t, k) return t[k] end}).y":  "1: stack overflow",
		"x = ('x'):rep(1e10)":                                                 "1: not enough memory: a string cannot be longer than 256 MB",
		"local s = ('x'):rep(2^22)\nx = " + strings.Repeat("s .. ", 64) + "s": "2: not enough memory: a string cannot be longer than 256 MB",
		"unpack({}, 1, 1e9)":                                                  "1: too many results to unpack",
		"x = " + strings.Repeat("(", 1e6):                                     "1: the code is nested too deeply",
		"x = " + strings.Repeat("not ", 1e4) + "y":                            "1: the code is nested too deeply",
		"\nlocal " + strings.Repeat("a, ", 200) + "b":                         "1: too many local variables",

		"function f()\n  if x then\nend": "3: 'end' expected (to close 'function' at line 1) at the end of the text",
		"print((1 + 2)\nx = 1":           "2: ')' expected (to close '(' at line 1) near 'x'",
		"if x\n print(1) end":            "2: 'then' expected near 'print'",
		"x = 1\nx.y\n\nz = 2":            "2: syntax error near 'y'",
		"x = 1 end":                      "1: 'end' has nothing to close",
		"x = 'a\ny = 1":                  "1: unfinished string",
		"x = [[\n\n]] y = = 1":           "3: syntax error near '='",
		"\ngoto nowhere":                 "2: no visible label 'nowhere' for goto",
		"\nbreak":                        "2: no loop to break",
		"θ = 1":                          "1: unexpected symbol 'θ'",
	} {
		if got := failure(t, script).Error(); got != "s.lua:"+want {
			t.Errorf("%.80s\n got %s\nwant s.lua:%s", script, got, want)
		}
	}
}

func TestHints(t *testing.T) {
	for script, want := range map[string]string{
		"if a != b then end": "~=", "x += 1": "x = x + y", "x ..= 1": "x = x .. y", "x = 7 // 2": "math.floor", "x = 2 ** 3": "x^2",
		"x = a && b": "'and'", "print(“hi”)": "straight quotes", "print(\x93hi\x94)": "straight quotes", `print("hi”)`: "straight quotes",
		"x = −1": "write -", "θ = 1": "theta", "local g <const> = 1": "leave it out", "y = 2x": "2 * x", "y = 1e2.5": "whole number",
		"if x = 1 then end": "==", "if x then elif y then end": "'elseif'", "if x then else if y then end": "'elseif'", "x = [1, 2]": "braces",
		"x = 1\n# note": "--", "f(mass = 1)": "braces", "t = {a: 1}": "name = value", "t = {a = 1\nb = 2}": "comma", "t.end = 1": "reserved",
		"for i in 1 to 3 do end": "for i = 1, 10", "x = 'a' + 'b'": "..", "local k = 2 x = k(3)": "product", "t = {} x = t[0] + 1": "start at 1",
		"x = 1 < 2 < 3": "a < x and x < b", "x = math.random * 2": "()", "require('a.lua')": `require("a")`,
		"ball = {mass = 1} ball:mass()":     "write ball.mass,",
		"ball = {mass = 1} x = ball.mass()": "write ball.mass,", "b = {k = 1} b.k(2)": "product",
		"x = math:sqrt(4)": "with a dot", "print(w:energy)": "x:energy()",
		"t = {e = w:energy}": "x:energy()", "t = {pos: print(1)}": "pos = print(",
		"t = {pos = (1, 2)}": "vec(1, 2)", "1 + 1": "print(", "x = not 1 > 0": "not (a < b)",
		"f = lambda x: x*x": "function(x) return", "f = function() ball.y end": "with return", "f = function(x) x * x end": "with return",
		"if a then\nelif (b) then end": "elseif", "y = a .* b": "no dot", "f = @(x) x": "function(x)", "% a note": "starts with --",
		"x = a[1:2]": "a:slice", "x = m[1, 2]": "m:get", "x = 1 if y else 2": "and a or b", "if x is None then end": "== nil",
		"from math import pi": "already there", "print x": "print(x)", "print(f'{x}')": "string.format", "x = '%d' % 3": "string.format",
		"t = {1} x = t(1)": "t[1]", "t = {1} x = 2 * t": "data.array(t)", "x = [2 * v for v in t]": "comprehensions",
		"local math = {} math.sqrt(2)": "hides", "table = 3 table.insert({}, 1)": "hides", "local type = 'ball' x = type(1)": "hides",
	} {
		if got := failure(t, script).Hint; !strings.Contains(got, want) {
			t.Errorf("%s: the hint %q lacks %q", script, got, want)
		}
	}
}

func TestAVariableNamedLikeABuiltInIsNotBlamedForOtherFaults(t *testing.T) {
	for _, script := range []string{"local table = {} table.legs()",
		"local type = error type('x')", "local io = {read = error} io.read()", "math.sqrt()"} {
		if hint := failure(t, script).Hint; hint != "" {
			t.Errorf("%s: got the hint %q", script, hint)
		}
	}
}

func TestReport(t *testing.T) {
	for script, want := range map[string]string{
		"local function force(b)\n\treturn b.mass * 2\nend\ncallback(coroutine.wrap(function()\n\tforce{}\nend))": `
s.lua:2: attempt to perform arithmetic on field 'mass' (a nil value)
    2 |     return b.mass * 2
stack traceback:
  s.lua:2: in function 'force'
  s.lua:5: in the function at line 4
  s.lua:4: in main chunk`,
		"if 'é' != b then end": `
s.lua:1: unexpected symbol '!='
    1 | if 'é' != b then end
      |        ^
hint: Lua writes "not equal" as ~=`,
	} {
		if got := failure(t, script).Report(false); got != want[1:] {
			t.Errorf("got\n%s\nwant%s", got, want)
		}
	}
	deep := failure(t, "local function f() f() end f() -- \x1b[2J")
	if report := deep.Report(false); strings.Count(report, "\n") > 20 ||
		strings.Contains(report, "\x1b") || !strings.HasSuffix(report, "main chunk") {
		t.Errorf("the report is not fit for a terminal:\n%s", report)
	}
	if !strings.Contains(deep.Report(true), "\x1b[") {
		t.Error("no colour")
	}
}

func TestCaughtErrors(t *testing.T) {
	converse(t, newHost(t, lua.Options{}),
		"pcall(refuse)", "false stdin:1: 100% refused",
		"local t = {} return select(2, pcall(callback, function() error(t) end)) == t", "true",
		"local f pcall(function() local x = 5 f = function() return x end crash() end) pcall(type, 1, 2, 3) return f()", "5",
		"xpcall(function()\nerror('m') end, debug.traceback)",
		"false stdin:2: m\nstack traceback:\n  stdin:2: in the function at line 1\n  stdin:1: in main chunk",
		"loadstring('x =')", `nil [string "x ="]:1: syntax error at the end of the text`,
	)
}

// FuzzLoad checks that no text makes the load path panic.
func FuzzLoad(f *testing.F) {
	for _, e := range append(standard(), extensions()...) {
		f.Add(e.source)
	}
	h := newHost(f, lua.Options{})
	f.Fuzz(func(t *testing.T, source string) {
		var e *lua.Error
		if err := h.Run(t.Context(), "s.lua", []byte("do return end "+source), nil); errors.As(err, &e) && e.Report(false) == "" {
			t.Error("an empty report")
		}
	})
}
