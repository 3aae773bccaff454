package lua_test

import (
	"strings"
	"testing"
)

type example struct{ name, source, want string }

// standard holds what lua5.1 gives too, which TestExamplesAreStandard checks.
func standard() []example {
	return []example{
		{"oscillator step", `local x, v, h = 1, 1, 0.25 x, v = x + v*h, v - x*h return x, v`, "1.25, 0.75"},
		{"index read before it is assigned", `local i, t = 1, {} i, t[i] = 2, "x" return t`, "{1='x'}"},
		{"and into a local", `local alive = true alive = rawget({}, 1) and alive return alive`, "nil"},
		{"bracketed call into the last parameter", `local function f(a) local b = 2 a = (math.max(a, b, 9)) return a, b end return f(1)`, "9, 2"},
		{"store into a constant", `("x").y = 1`, "error"},
		{"local named like its function", `local g = function() return "old" end local g = function() return g() end return g()`, "'old'"},
		{"loop that starts with a jump",
			`local n = 0 for _ in pairs{1} do break end for _ in pairs{1, 2} do if false then n = 9 end n = n + 1 end return n`, "2"},
		{"loop that starts with constant logic",
			`local n, x = 0 for _ in pairs{} do end for _ in pairs{1, 2} do x = true and n n = n + 1 end return n, x`, "2, 1"},
		{"iterator made by a chain of calls", `local n = 0 for _, v in (function() return ipairs end)()({3, 4}) do n = n + v end return n`, "7"},
		{"field after fifty items",
			`local t = loadstring("return {" .. ("7,"):rep(50) .. "x = math.abs(-1), 8}")() return #t, t[1], t[2], t[51]`, "51, 7, 7, 8"},
		{"very long list", `local t = loadstring("return {" .. ("7,"):rep(26000) .. "x = 1, unpack{8, 9}}")() ` +
			`return #t, t[0], t[25551], t[26002]`, "26002, nil, 7, 9"},
		{"numerals", `return 0100, 0x1F, 1e400, .5, 5., "010" + 0, -"1e2", "2" ^ "3", "7" % "4"`, "100, 31, inf, 0.5, 5, 10, -100, 8, 3"},
		{"not numerals", `return tonumber("1_0"), tonumber("0b1"), tonumber(""), tonumber("1 2"), tonumber("0x"), (loadstring("return ` +
			`2e+")), (pcall(function() return "1_0" + 0 end))`, "nil, nil, nil, nil, nil, nil, false"},
		{"bases", `return tonumber("ff", 16), tonumber("101", 2), tonumber("8", 8), tonumber(" 6.02E23\r\n")`, "255, 5, nil, 6.02e+23"},
		{"compound interest", `local n = 2^30 return ("%.13f"):format((1 + 1/n)^n)`, "'2.7182818271932'"},
		{"small angle", `return tostring(math.acos(1 - 2^-27)), math.acos(-1) == math.pi, math.asin(1) == math.pi / 2`,
			"'0.00012207031257579', true, true"},
		{"exact powers", `local ten, nine = 10, 9 return ten^-7 == 1e-7, ten^300 == 1e300, nine^1.5, (-2)^nine, math.log10(1e15), ` +
			`math.log10(0.001)`, "true, true, 27, -512, 15, -3"},
		{"numbers as text", `return 0.1 * 3 .. "", tostring(1e14), tostring(2^53), -math.huge .. "", ("x"):rep(2) .. 1e100`,
			"'0.3', '1e+14', '9.007199254741e+15', '-inf', 'xx1e+100'"},
		{"concat metamethod", `local t = setmetatable({}, {__concat = function(a, b) return type(a) .. "|" .. type(b) end}) ` +
			`return 1 .. 2 .. t, t .. 3 .. 4`, "'1number|table', 'table|string'"},
		{"string before an object", `local t = setmetatable({}, {__add = function() return "added" end, __pow = function() ` +
			`return "raised" end}) return "1" + t, t ^ 9.5`, "'added', 'raised'"},
		{"helpers ignore the environment",
			`local f = loadstring("local t, x = {1}, 2 t[#t] = nil return x .. x ^ 10") return setfenv(f, {})()`, "'21024'"},
		{"closures survive a caught error",
			`local n = 0 local function up() n = n + 1 end pcall(function() up() local _ = {} + 1 end) up() return n`, "2"},
		{"error values", `local t = {} return select(2, pcall(error, t)) == t, select(2, pcall(error, "m", 0)), pcall(error, "100%d")`,
			"true, 'm', false, '100%d'"},
		{"error level", `return pcall(loadstring("local function f() error('m', 2) end\nf()\nreturn", "=c"))`, "false, 'c:2: m'"},
		{"handler", `return xpcall(function() error(7, 0) end, function(e) return e + 1 end)`, "false, 8"},
		{"deep recursion", `local function f(n) return n == 0 and 0 or 1 + f(n - 1) end return f(15000)`, "15000"},
		{"arg after a tail call", `local function f(a, ...) return arg end return (function() return f(1, 2) end)()`, "{'n'=1,1=2}"},
		{"time", `return os.date("%F %H", os.time{year = 2024, month = 2, day = 30}), (pcall(os.time, {year = 2024}))`, "'2024-03-01 12', false"},
		{"own file", `return loadstring("local i = debug.getinfo(1) return i.source, i.short_src, i.currentline", "@a.lua")()`,
			"'@a.lua', 'a.lua', 1"},
		{"tail calls", `local function f(n) if n == 0 then return "end" end return f(n - 1) end return f(1e5)`, "'end'"},
		{"fields after a shortened list",
			`local t, n = {1, 2, a = 1, b = 1}, 0 for k in pairs(t) do if k == 2 then t[#t] = nil t[#t] = nil end n = n + 1 end return n`, "4"},
		{"clearing a large table in a loop", `local t, n = {}, 0 for i = 1, 500 do t[i], t["k" .. i] = i, i end
			for k in pairs(t) do t[k] = nil for other in pairs(t) do break end n = n + 1 end return n, next(t)`, "1000, nil"},
		{"clearing and setting in a loop", `local t, n = {}, 0 for i = 1, 500 do t["k" .. i] = i end
			for k, v in pairs(t) do t[k] = nil if v % 100 == 0 then t[k] = v end n = n + 1 end for _ in pairs(t) do n = n + 1 end return n`, "505"},
		{"every way of refilling an emptied table", `local t, n = {a = 1, b = 1, c = 1, d = 1}, 0 for i = 1, 200 do t[i], t[-i] = i, i end
			while next(t) do t[next(t)] = nil end
			t.a, t[9] = 1, 1 rawset(t, "b", 1) setmetatable({}, {__newindex = t}).c = 1 setfenv(function() d = 1 end, t)()
			for _ in pairs(t) do n = n + 1 end return n`, "5"},
		{"next of a stranger", `return next({a = 1, b = 2}, "c")`, "error"},
		{"many constants", `local parts = {} for i = 1, 700 do parts[i] = ("g%d = {k%d = 's%d', [%d.5] = -%d / 2} "):format(i, i, i, i, i) end
			local f = loadstring(table.concat(parts) .. "function g700:m() return self.k700 .. 2^0.5 end return g700:m(), g699[699.5], g1.k1, g701")
			return setfenv(f, {})()`, "'s7001.4142135623731', -349.5, 's1', nil"},
		{"coroutine values", `local c = coroutine.create(function(...) local a, b = coroutine.yield() return coroutine.yield(b, a, ...) end)
			return list(coroutine.resume(c, 1)), list(coroutine.resume(c, 2)), list(coroutine.resume(c)), coroutine.resume(c)`,
			"'true', 'true, nil, 2, 1', 'true', false, 'cannot resume dead coroutine'"},
		{"coroutine states", `local a a = coroutine.create(function() return coroutine.wrap(function() ` +
			`return coroutine.status(a), (coroutine.resume(a)) end)() end)
			return coroutine.running(), coroutine.resume(a)`, "nil, true, 'normal', false"},
		{"running inside pcall", `return coroutine.wrap(function() return select(2, pcall(coroutine.running)) == coroutine.running() end)()`,
			"true"},
		{"yield across an iterator", `return coroutine.wrap(function() for _ in function() coroutine.yield() end do end end)()`, "error"},
		{"yield across sort", `return coroutine.wrap(function() table.sort({1, 2}, function() coroutine.yield() end) end)()`, "error"},
		{"format", `return ("%5s|%-4d|%x|%#o|%c|%5.1f|%+g|%q"):format("é", 3.9, 255, 8, 65, 1/0, 1/0, 'a"\n')`,
			`'   é|3   |ff|010|A|  inf|+inf|"a\"\<10>"'`},
		{"malformed patterns", `local n = 0 for _, p in ipairs{"%", "[a", "(a", "a)", "%1", "%b(", "%fa"} do n = n + (pcall(string.match, ` +
			`"a", p) and 0 or 1) end return n`, "7"},
		{"date", `return os.date("!%F %T %j %a %b %U %W %V %w %I%p %c%%", 1709251199)`,
			"'2024-02-29 23:59:59 060 Thu Feb 08 09 09 4 11PM Thu Feb 29 23:59:59 2024%'"},
		{"file", `local f = io.tmpfile() f:write("1.5e3\n -2,x\n", ("y"):rep(9000), "\nend") f:seek("set")
			return list(f:read("*n", "*n", 1, "*l")), #f:read(), f:seek(), f:read("*a"), f:read("*a"), f:read(0), f:read(), f:close(), io.type(f)`,
			"'1500, -2, ',', 'x'', 9000, 9013, 'end', '', nil, nil, true, 'closed file'"},
		{"load from pieces", `local parts = {"2", "+", "return 1"} return load(function() return table.remove(parts) end)()`, "3"},
		{"comments and spaces", "--[==x\nreturn\f1 --[[ a\nb ]] + 1 --[=", "2"},
	}
}

func extensions() []example {
	return []example{
		{"later names", `return table.unpack({1, 2}, 2), load("return x", "c", "t", {x = 3})(), math.atan(1, -1) / math.pi, math.log(125, ` +
			`5), math.log(8, 2)`, "2, 3, 0.75, 3, 3"},
		{"later escapes", `return "\x41\u{3b8}1"`, "'Aθ1'"},
		{"xpcall arguments", `return xpcall(math.max, print, 1, 2)`, "true, 2"},
		{"goto keeps outer locals shared",
			`local n = 0 local function up() n = n + 1 end for i = 1, 3 do if i == 2 then goto next end up() ::next:: end up() return n`, "3"},
		{"goto closes inner locals", `local fs, i = {}, 0 ::top:: local x = i fs[#fs + 1] = function() ` +
			`return x end i = i + 1 if i < 3 then goto top end return fs[1](), fs[3]()`, "0, 2"},
		{"goto past a local", `local f for i = 1, 2 do do local x = i f = f or function() ` +
			`return x end goto next end local y = 0 ::next:: end return f()`, "1"},
		{"coroutine of a Go function", `return coroutine.wrap(math.max)(1, 2)`, "2"},
		{"lines end in CRLF", `local f = io.tmpfile() f:write("a\r\nb") f:seek("set") return f:read("*l", "*l")`, "'a', 'b'"},
		{"order after churn", `local t, keys = {}, {} for i = 1, 1000 do t["k" .. i], t["k" .. i - 3] = i, nil end t.k1 = 1
			for k in pairs(t) do keys[#keys + 1] = k end return table.concat(keys, " ")`, "'k998 k999 k1000 k1'"},
		{"a loop reaches the keys that it adds", `local t, n = {k0 = 0}, 0
			for k, v in pairs(t) do t[k], n = nil, n + 1 if v < 999 then t["k" .. v + 1] = v + 1 end end return n`, "1000"},
		{"too many branches", `return select(2, loadstring(("if x then end "):rep(44000))):match("too many branches")`, "'too many branches'"},
		{"too long a loop", `return select(2, loadstring("for i = 1, 2 do t = {" .. ("1,"):rep(132000) .. "} end")):match("too long")`,
			"'too long'"},
		{"library order", `return next(math), (next(string))`, "'abs', 'byte'"},
	}
}

func checkExamples(t *testing.T, examples []example, run func(*testing.T, string) string) {
	var sources []string
	for _, e := range examples {
		sources = append(sources, e.source)
	}
	lines := strings.Split(run(t, batch(sources)), "\n")
	for i, e := range examples {
		if lines[i] != e.want {
			t.Errorf("%s: got %s, want %s", e.name, lines[i], e.want)
		}
	}
}

func TestExamples(t *testing.T)            { checkExamples(t, append(standard(), extensions()...), output) }
func TestExamplesAreStandard(t *testing.T) { checkExamples(t, standard(), reference) }
