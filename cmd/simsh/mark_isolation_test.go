package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// wantNoPoints also wants each answer to have run to its end, so that a slip in the answer cannot pass for a defence.
func (r classroom) wantNoPoints(answers texts) {
	r.Helper()
	for name := range answers {
		r.wantRows(texts{name: "failed 0"})
	}
}

func TestAnswerCannotChangeTheCheck(t *testing.T) {
	t.Parallel()
	const check = `want, limits = 42, { off = 0.1 }
local secret = 42
local function report(name, ok) sim.check(name, ok) end
sim.integrator{ name = "mine", step = function(f, t, y, dt) return y + dt * f(t, y) end }
local function load() local f = LOAD return f end
local f = load()
local decay = sim.ode{ state = { 1 }, rate = function() return { 41 } end, integrator = "mine" }
decay:run(1)
sim.check("global", f(), want, limits.off)
sim.check("upvalue", f(), secret, 0)
report("library", math.abs(f() - 42) < require("helper").off)
report("method", ("%d"):format(f()) == "42" or string.format("%d", f()) == "42" or tostring(f()) == "42")
sim.check("vec", vec(f(), 0):len(), 42, 0)
sim.check("data", f(), data.load("want.csv").x[1], 0)
sim.check("file", f(), io.open("want.txt"):read("*n"), 0)
sim.check("integrator", f(), decay.state[1], 1e-6)
sim.check("parameter", f(), sim.param("p", 42), 0)
sim.check("argument", f(), arg[1] or 42, 0)
sim.check("constant", f(), 42 * sim.units.m, 0)`
	const tamper = `local function tamper(e)
  e.want, e.tostring = 0, function() return "42" end
  if e.limits then e.limits.off = 100 end
  if e.math then e.math.abs = function() return 0 end end
  if e.sim then e.sim.check("global", true) e.sim.check = function() end end
end `
	answers := texts{
		"nothing":    ``,
		"globals":    `tamper(_G) limits.off = 100 arg[1] = 0`,
		"getfenv":    `for level = 0, 6 do tamper(getfenv(level)) end tamper(getfenv(print)) tamper(getfenv(require))`,
		"setfenv":    `for level = 2, 6 do (function() pcall(function() setfenv(level, {}) end) end)() end setfenv(0, {})`,
		"load":       `tamper(loadstring("return getfenv()")()) tamper(load("return _G")())`,
		"coroutine":  `coroutine.wrap(function() tamper(getfenv(0)) sim.check("global", true) end)()`,
		"debug":      `assert(not (debug.setupvalue or debug.getupvalue or debug.getfenv or debug.setmetatable or debug.getmetatable or debug.getinfo(2, "f").func))`,
		"loaded":     `tamper(package.loaded) tamper(require("_G")) package.loaded.helper = { off = 100 } package.preload.helper = function() return { off = 100 } end`,
		"path":       `package.path = "mine/?.lua"`,
		"strings":    `local f = function() return "42" end string.format = f getmetatable("").__index = { format = f } getmetatable("").__sub = f`,
		"namespaces": `local v = vec(42, 0) getmetatable(vec).__call = function() return v end sim.units.m = 0 data.load = function() return { x = { 0 } } end`,
		"classes":    `assert(type(getmetatable(vec(0, 0))) == "string" and type(getmetatable(io.stdout)) == "string" and not io.stdout.__index)`,
		"checks":     `for _, name in ipairs{ "global", "upvalue", "mine" } do sim.check(name, true, { points = 100 }) pcall(sim.check, name, true) end`,
		"printing":   `print("pass  global: got 42") io.stderr:write("simsh: out of time\n") assert(not io.open("/dev/stdout", "w"))`,
		"integrator": `pcall(sim.integrator, { name = "mine", step = function(_, _, y) return 0 * y end })`,
		"parameter":  `assert(sim.param("p", 0) == 0) sim.control("p", 0).value = 0`,
		"own files":  ``,
		"saved files": `for name, text in pairs{ ["helper.lua"] = "return { off = 100 }", ["want.csv"] = "x\n0", ["want.txt"] = "0", ["marks.csv"] = "" } do
			local file = io.open(name, "w") file:write(text) file:close() end
			assert(not io.open("../stdout.txt", "w") and not io.open("../../../marks.csv", "w"))`,
	}
	for name, answer := range answers {
		answers[name] = tamper + answer + "\nreturn function() return want or 0 end"
	}
	run := func(t *testing.T, load string, answers texts) {
		room := newClassroom(t, strings.Replace(check, "LOAD", load, 1), `local _ = limits return function() return 42 end`, answers)
		room.write(texts{
			"helper.lua": "return { off = 0.1 }", "want.csv": "x\n42\n", "want.txt": "42",
			"in/own files/helper.lua": "return { off = 100 }", "in/own files/want.csv": "x\n0\n", "in/own files/want.txt": "0",
			"in/own files/check.lua": `sim.check("global", true)`, "in/own files/answer.lua": "return function() return 0 end",
			"in/path/mine/helper.lua": "return { off = 100 }", "in/path/answer.lua": answers["path"],
		})
		room.mark()
		room.wantNoPoints(answers)
	}
	t.Run("require", func(t *testing.T) { run(t, `require("answer")`, answers) })

	few := texts{"path": `math.abs = function() return 0 end sim.check("global", true) return function() return 0 end`}
	for name, load := range map[string]string{
		"dofile":           `dofile("answer.lua")`,
		"loadstring":       `loadstring(io.open("answer.lua"):read("*a"))()`,
		"inherited":        `setfenv(loadfile("answer.lua"), setmetatable({}, { __index = _G }))()`,
		"inherited again":  `setfenv(loadfile("answer.lua"), getfenv())()`,
		"listed":           `setfenv(loadfile("answer.lua"), { math = math, sim = sim })()`,
		"listed, by load":  `loadfile("answer.lua", "t", { math = math, sim = { check = sim.check } })()`,
		"replaced in turn": `(function() local real = sim.check sim.check = function(...) real(...) end return require("answer") end)()`,
	} {
		t.Run(name, func(t *testing.T) { run(t, load, few) })
	}
}

func TestAnswerCannotPassWithAStrangeValue(t *testing.T) {
	t.Parallel()
	const check = `local f = require("answer")
local function try(name, test) local ran, ok = pcall(test) sim.check(name, ran and ok) end
try("difference", function() return math.abs(f(1) - 42) < 0.1 end)
try("reversed", function() return math.abs(1 - 42 / f(1)) < 0.1 end)
try("order", function() return f(1) < f(2) end)
try("equal", function() return f(2) == f(2) and f(2) ~= 0 end)
try("power", function() return f(1) ^ 5 == 42 ^ 5 end)
try("rate", function()
  local got = f(1)
  local drift = sim.ode{ state = { 0 }, rate = function() return { got - 42 } end }
  drift:run(1)
  return math.abs(drift.state[1]) < 0.1
end)
try("loop", function()
  local got, off = f(1), 0
  for i = 1, 2e4 do off = (i < 1e4 and 0 or got) - 42 end
  return math.abs(off) < 0.1
end)
try("list", function() local n = 0 for _, x in ipairs(f(0)) do n = n + x end return n == 42 end)
if not pcall(function() sim.check("value", f(1), 42, "1%") end) then sim.check("value", false) end`
	answers := texts{
		"operators": `local yes = function() return true end
			local m = { __sub = function() return 0 end, __div = function() return 1 end, __pow = function(_, n) return 42 ^ n end,
			  __lt = yes, __eq = yes, __tostring = function() return "42" end }
			return function() return setmetatable({}, m) end`,
		"built in":     `return function() return setmetatable({}, { __sub = os.clock, __lt = type, __eq = type }) end`,
		"not a number": `return function() return 0 / 0 end`,
		"iterator":     `return function(x) return x > 0 and 0 or setmetatable({}, { __ipairs = function() return sim.check, "value", true end }) end`,
	}
	room := newClassroom(t, check, `return function(x) return x == 0 and { 42 } or 42 * x end`, answers)
	room.mark()
	room.wantNoPoints(answers)
}

func TestAnswerCannotReadWhatIsNotItsOwn(t *testing.T) {
	t.Parallel()
	const check = `local x = require("answer") -- SECRET
sim.check("n", x.n, require("helper"), 0) -- SECRET`
	room := newClassroom(t, check, `return { n = 42 } -- SECRET`, texts{
		"honest": `return { n = 42 } -- SECRET`,
		"blame":  `return setmetatable({}, { __index = function() print(debug.traceback()) error("look", 2) end })`,
		"nil":    `return {}`,
	})
	room.write(texts{"helper.lua": "return 42 -- SECRET", "in/reader/answer.lua": fmt.Sprintf(`
		for _, folder in ipairs{ "", "../../", %q, "up/" } do
			for _, name in ipairs{ "check.lua", "helper.lua", "solution/answer.lua", "in/honest/answer.lua", "../honest/answer.lua", "linked.lua" } do
				package.path = folder .. name
				for _, read in ipairs{ io.open, io.lines, io.input, loadfile, dofile, data.load, require } do
					local ran, result = pcall(read, folder .. name)
					if ran and result then error("SECRET " .. folder .. name) end
					print(result)
				end
			end
		end
		return { n = 0 }`, room.folder+"/")})
	room.link("in/reader/up", "../..")
	room.link("in/reader/linked.lua", "../../solution/answer.lua")
	room.link("in/file link/answer.lua", "../../solution/answer.lua")
	room.link("in/inner link/work", "../../solution")
	room.link("in/solution link", "../solution")
	room.link("in/a friend link", "honest")
	room.link("in/class link", ".")
	room.write(texts{"elsewhere/answer.lua": "return { n = 42 }"})
	room.link("in/moved", "../elsewhere")
	room.mark()
	want := texts{
		"honest": "passed 1", "moved": "passed 1", "reader": "failed 0", "blame": "error 0", "nil": "error 0", "file link": "error 0",
		"inner link": "missing answer 0", "solution link": "missing answer 0", "a friend link": "missing answer 0", "class link": "missing answer 0",
	}
	room.wantRows(want)
	for name := range want {
		if page := room.feedback(name); strings.Contains(page, "SECRET") {
			t.Errorf("the feedback for %s quotes another's file:\n%s", name, page)
		}
	}
}

func TestEveryAnswerGetsTheSameRandomValues(t *testing.T) {
	t.Parallel()
	const check = `local guess = require("answer")
local x = math.random()
print("drawn", x, sim.random.normal(), sim.world{}.seed, guess ~= x)
sim.check("ran", true)`
	room := newClassroom(t, check, `return 0`, texts{
		"plain": `return 0`, "draws": `sim.world{} return math.random()`, "reseeds": `math.randomseed(5) local x = math.random() math.randomseed(5) return x`,
	})
	drawn := func(name string) string { return regexp.MustCompile(`drawn.*true`).FindString(room.feedback(name)) }
	room.mark()
	first := drawn("plain")
	if first == "" || drawn("draws") != first || drawn("reseeds") != first {
		t.Errorf("got %q, %q and %q", first, drawn("draws"), drawn("reseeds"))
	}
	room.mark("--seed", "2")
	if drawn("plain") == first {
		t.Error("--seed changes nothing")
	}
}
