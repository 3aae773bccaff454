package lower_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// grammar lists the ways to write each kind of phrase: a number, an index, a condition, any value, a table, a string, a point, a
// variable and a statement. Standard Lua gives the same results, apart from those of a capital letter's phrases.
var grammar = map[string][]string{
	"n": {"a", "b", "c", "u", "G", "turn", "1", "2", "0", "0.5", "-3", "r.x", "wide.k", "#list", "#text", "grid[1][2]", "grid[0][0]", "p.x",
		"(<n> + <n>)", "(<n> - <n>)", "(<n> * <n>)", "(<n> / 4)", "(<n> / (1 + math.abs(<n>)))", "(math.floor(<n>) % 7)", "(- <n>)", "(<n>) ^ 2",
		"math.floor(<n>)", "math.ceil(<n>)", "math.abs(<n>)", "math.max(<n>, <n>)", "math.min(<n>, <n>, <n>)", "math.sqrt(math.abs(<n>))",
		"num(<a>)", "num(<a>)", "num(list[<i>])", "grid[<i> % 3][<i> % 3]", "(<b> and <n> or <n>)", "bump()", "fact(<i>)", "fib(<i> + 2)", "count(<i>, 0)",
		"(<p>):norm()", "(<p>).y", "(<p>)(<n>)", "lazy[<i>]", "lazy.name", "child.inherited", "select('#', several(<i>))", "sum(<n>, <n>)", "tools[<i>](<n>)",
		"(swap(<n>, <n>))", "math.max(swap(<n>, <n>))", "depth(tree(<i>))", "(<x>):len()", "string.byte(<x> .. 'a', 1)", "('2' + <n>)", "sometimes(<n>)", "<N>"},
	"N": {"math.random()", "math.random(5)", "(<n> % <n>)", "(<n>) ^ 3", "(<n>) ^ -2", "(<n>) ^ 0.5", "(<n>) ^ 1.5", "(<n>) ^ 4", "math.sin(<n>)", "math.atan(<n> * 0, -1)",
		"math.atan(-(<n> * 0), -1)", "(1 / (<n> * 0))", "#holes", "(2 ^ 63 % 7)", "(<n> * 1e-160) ^ 2", "(-2 ^ 53 % math.floor(<n>))", "#sized"},
	"i": {"1", "2", "3", "(turn % 3 + 1)", "index(<n>)"},
	"b": {"on", "true", "false", "any", "turn % 2 == 0", "turn % 5 == 1", "turn > 6", "r.missing", "(<n> < <n>)", "(<n> <= <n>)", "(<n> == <n>)", "(<a> == <a>)",
		"(not <b>)", "(<b> and <b>)", "(<b> or <b>)", "(<t> == <t>)", "(<p> == <p>)", "(<p> < <p>)", "rawequal(<p>, <p>)", "(<x> < <x>)", "(type(<a>) == 'table')",
		"(getmetatable(<t>) == Point)", "seen[<t>]"},
	"a": {"nil", "true", "any", "w", "H", "r.any", "bag[<i>]", "bag[<x>]", "bump", "math.abs", "<n>", "<n>", "<b>", "<t>", "<x>", "rawget(<t>, 'x')", "(several(<i>))", "(<t>).x"},
	"t": {"r", "own", "own", "list", "bag", "wide", "{}", "{ x = <n> }", "{ <n>, <n> }", "{ x = <a>, y = <t> }", "{ <n>, x = own }", "<p>", "(<b> and <t> or <t>)", "same(<t>)"},
	"x": {"text", "'x'", "'key'", "names[<i>]", "(<x> .. <i>)", "('abc'):sub(<i>)", "tostring(<i>)", "string.format('%d', <i>)", "type(<a>)", "(<x>):upper()"},
	"p": {"p", "q", "p", "point(<n>, <n>)", "(<p> + <p>)", "(- <p>)", "(<n> * <p>)", "same(<p>)", "(<b> and <p> or <p>)"},
	"v": {"a", "b", "c", "u", "G", "r.x", "wide.k", "p.x", "grid[<i> % 3][<i> % 3]", "list[1]", "r[names[<i>]]"},
	"s": {"<v> = tame(<n>)", "<v> = tame(<n>)", "<v> = <v>", "<v>, <v> = <v>, <v>", "a, b = b, a", "a, b = swap(a, tame(<n>))", "c = c + 1", "u = u + 1", "G = G + 0.25",
		"any = <a>", "w = <a>", "H = <a>", "r.any = <a>", "bag[<i>] = <a>", "bag[<x>] = <a>", "seen[<t>] = true", "own = <t>", "own.z = <a>", "own.self = own",
		"p = tamed(<p>)", "q = p", "p, q = q, tamed(<p>)", "text = (<x>):sub(1, 5)", "on = not on", "note(<a>)", "note(<n>, <n>)", "guarded.field = <n>",
		"list[#list + 1] = tame(<n>)", "table.insert(list, tame(<n>))", "table.insert(list, 1, a)", "if #list > 2 then note(table.remove(list)) end",
		"if #list > 2 then b = table.remove(list, 1) end", "table.sort(list)", "table.sort(list, function(x, y) return x > y end)", "a, b = unpack(list)",
		"do local copy = { unpack(list) }; list[1] = list[1] + 1; note(copy[1]) end", "do local old = r.x; r.x = r.x + 1; note(old) end",
		"do local c = <n>; <s>; note(c) end", "do local own = { x = <n> }; <s>; own.x = 3; note(own) end", "do local t = {}; t[1] = <n>; t[2] = t; t.k = <a>; note(t) end",
		"do local k = tame(<n>); kept[turn % 3 + 1] = function() k = k + 1; a = a + 1; return k end end", "if kept[1] then note(kept[1]()) end",
		"child.inherited = <b> and tame(<n>) or nil", "Base.inherited = tame(<n>)", "_G['new' .. turn] = <n>", "wide['k' .. turn] = <a>", "r['k' .. turn] = 1",
		"if turn == 7 then fact = function(n) return n end end", "setmetatable(child, <b> and { __index = Base } or { __index = function() return 4 end })",
		"if <b> then <s> end", "if <b> then <s>; <s> else <s> end", "if <b> then <s> elseif <b> then <s> else <s> end",
		"for i = 1, <i> do a = a + i; <s> end", "for i = 3, 1, -1 do <s>; if <b> then break end; c = i end", "for i = 0, 1, 1 / <i> do b = b - i; <s> end",
		"for i = 2, 1, -(<i>) do i = i * 2; c = c + i end", "do local n = 0; while n < 3 and <b> do n = n + 1; <s> end end",
		"do local n = 0; repeat n = n + 1; <s> until n > 2 or <b> end", "for i, x in ipairs(names) do a = a + i; text = x; <s> end",
		"for i, x in ipairs{ <n>, <n> } do b = tame(b + i * x); <s> end", "for k, x in pairs{ x = 1, y = 2 } do c = c + x * #k end",
		"for i, x in upto, <i>, 0 do a = a + x; <s> end", "for x in counter(<i>) do b = b + x; <s> end", "for x in ('ab'):gmatch('.') do text = x; <s> end",
		"note((pcall(function() <s>; if <b> then error({}) end; <s> end)))", "note(coroutine.wrap(function() <s>; coroutine.yield(<n>) end)())", "note(resume(<n>))", "<S>"},
	"S": {"holes[<i> * 2] = <a>", "holes = { <a>, <a>, <a> }", "holes[#holes] = nil", "for k, x in pairs(r) do note(k, x) end", "for k, x in pairs(<t>) do note(k) end",
		"for k in pairs(bag) do bag[k] = nil end", "r.x, r.y = nil, r.x; r.x = 1", "a = <n>", "bag[<n>] = <a>", "bag[<a>] = 1", "note(<a> + 1)", "note((<a>).x.y)", "note(#(<a>))",
		"note(<a> < <a>)", "note(<a> .. <a>)", "(<a>)(1)", "note(trace(<i>))", "note(<p> / 2)", "note(<p> % <b>)", "for i, x in failing, <i>, 0 do a = a + x end",
		"do goto on; note(1) ::on:: <s> end", "do local n = 0; ::again:: n = n + 1; <s>; if n < 3 then goto again end end", "table.insert(list, <n>, 1)", "note(endless(1))"},
}

const prelude = `
local log, u, w, on, kept = {}, 1, nil, true, {}
G, H = 2, "h"
local r, list, bag, seen, holes, names = { x = 1, y = 2 }, { 3, 1, 2 }, {}, {}, {}, { "x", "y", "z" }
local wide = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, k = 10 }
local grid = { [0] = { [0] = 1, 2, 3 }, { [0] = 4, 5, 6 }, { [0] = 7, 8, 9 } }
local function note(...) log[#log + 1] = show(...) end
local function num(x) if type(x) == "number" then return x end return 7 end
local function tame(x) if x > -1000 and x < 1000 then return x end return 1 end
local function index(x) return math.floor(math.abs(tame(x))) % 3 + 1 end
local function same(x) return x end
local function swap(x, y) return y, x end
local function bump() u = u + 1 return u end
local function fact(n) if n <= 1 then return 1 end return n * fact(n - 1) end
function fib(n) if n < 2 then G = G + 1 return n end return fib(n - 1) + fib(n - 2) end
local function count(n, sum) if n == 0 then return sum end return count(n - 1, sum + n) end
local function several(n) if n > 1 then return n, several(n - 1) end end
local function sum(...) local x, y = ... return x + y end
local function tree(n) if n > 0 then local left = tree(n - 1) return { left = left, right = { left } } end end
local function depth(t) if not t then return 0 end assert(t.left == t.right[1]) return 1 + depth(t.left) end
local function sometimes(x) if u % 3 == 0 then note(x) end return x end
local function trace(n) if n == 1 then return (debug.traceback()) end if n == 2 then return trace(1) end return (trace(n - 1)) end
local function endless(n) return 1 + endless(n + 1) end
local function scaler(s) return function(x) return s * x end end
local tools = { scaler(2), scaler(-1), math.abs }
local function upto(last, i) if i < last then return i + 1, sometimes(i * i) end end
local function failing(last, i) if i == last then error("the end", 2) end return i + 1, i end
local function counter(last) local i = 0 return function() i = i + 1 if i <= last then return i end end end
local resume = coroutine.wrap(function(x) local total = 0 while true do total = tame(total + x) x = coroutine.yield(total) end end)
local Point = {}
Point.__index = Point
local function point(x, y) return setmetatable({ x = x, y = y }, Point) end
local function tamed(p) p.x, p.y = tame(p.x), tame(p.y) return p end
function Point.__add(p, q) return point(sometimes(p.x + q.x), p.y + q.y) end
function Point.__mul(k, p) return point(k * p.x, k * p.y) end
function Point.__unm(p) return point(-p.x, -p.y) end
function Point.__div() error("no division", 2) end
function Point.__mod(p, fails) if fails then return p.missing.x end return debug.traceback() end
function Point.__eq(p, q) return p.x == q.x end
function Point.__lt(p, q) return p.x < q.x end
function Point.__call(p, k) return p.x * k end
function Point:norm() return math.abs(self.x) + math.abs(self.y) end
local Base = { inherited = 5 }
local child = setmetatable({}, { __index = Base })
local lazy = setmetatable({}, { __index = function(_, k) return sometimes(num(k)) end })
local guarded = setmetatable({}, { __newindex = function(_, _, x) note(x) end })
local sized = setmetatable({}, { __len = function() return u end })
`

// The body runs in a loop of the script itself, in a loop of a function, or as a function that a loop calls.
const locals = "local a, b, c, any, text, own, p, q = 1, 2, 3, nil, 'ab', { x = 1 }, point(1, 2), point(3, 4)\n"

var settings = []string{
	locals + "for turn = 1, 12 do BODY end note(a, b, c, any, text, own, p, q)",
	"local function main() " + locals + "for turn = 1, 12 do BODY end note(a, b, c, any, text, own, p, q) end main()",
	"local function body(turn) " + locals + "BODY; note(a, b, c, any, text, own, p, q) end for turn = 1, 12 do body(turn) end",
	locals + "local function body(turn) BODY end for turn = 1, 12 do note(try(body, turn)) end note(a, b, c, any, text, own, p, q)",
}

var placeholder = regexp.MustCompile(`<[a-zA-Z]>`)

type generator struct {
	*rand.Rand
	isStandard bool
}

func (g generator) write(phrase string, depth int) string {
	ways := slices.DeleteFunc(slices.Clone(grammar[phrase]), func(way string) bool {
		return g.isStandard && (way == "<N>" || way == "<S>") || depth <= 0 && placeholder.MatchString(way)
	})
	if special := strings.ToUpper(phrase); !g.isStandard && depth > 0 && grammar[special] != nil && g.IntN(8) == 0 {
		ways = grammar[special]
	}
	if len(ways) == 0 {
		return g.write(strings.ToLower(phrase), depth)
	}
	return placeholder.ReplaceAllStringFunc(ways[g.IntN(len(ways))], func(inner string) string {
		return g.write(strings.Trim(inner, "<>"), depth-1)
	})
}

func (g generator) program() string {
	statements := make([]string, 2+g.IntN(8))
	for i := range statements {
		statements[i] = "do " + g.write("s", 3) + " end"
	}
	return strings.Replace(settings[g.IntN(len(settings))], "BODY", strings.Join(statements, "\n"), 1) +
		"\nreturn table.concat(log, ';') .. show(u, w, G, H, r, list, bag, grid, wide.k)"
}
