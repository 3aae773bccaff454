package bindings

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/simsh/simsh/internal/testsize"
	"github.com/simsh/simsh/lua"
)

var generatedRules = flag.Int("rules", testsize.Cases(600), "how many generated rules to compare with the interpreter")

// grammar lists the ways to write each kind of phrase. Those before the first that holds a <phrase> end a recursion.
var grammar = map[string][]string{
	"n": {"a", "b", "c", "k", "G", "1", "2", "0", "0.5", "3", "-1", "p.k", "list[2]", "own.x", "@n", "@n", "math.random()", "#list", "math.pi",
		"(<n> + <n>)", "(<n> - <n>)", "(<n> * <n>)", "(<n> / (1 + math.abs(<n>)))", "(<n> % 3)", "(<n> % <n>)", "(- <n>)", "(<n>) ^ 2", "(<n>) ^ 3", "(<n>) ^ 4",
		"(2 + math.abs(<n>)) ^ -1", "math.abs(<n>) ^ 0.5", "math.abs(<n>) ^ 1.5", "math.sin(<n>)", "math.floor(<n>)", "math.atan(<n>, <n>)", "math.tanh(<n>)",
		"math.max(<n>, <n>, <n>)", "math.min(<n>, <n>)", "math.random(3)", "math.random(-2, 2)", "math.modf(<n>)", "math.log(2 + math.cos(<n>), 2)",
		"(<v>).x", "(<v>).z", "(<v>):len()", "(<v>):len2()", "(<v>):angle()", "(<v>):dot(<v>)", "(<v>):angle_to(<v>)",
		"(<b> and <n> or <n>)", "list[<i>]", "(cells[<i>] or 7)",
		"twice(<n>)", "sign(<n>)", "pair(<n>, <n>)", "math.max(pair(<n>, <n>))", "factorial(<i>)", "thing:scaled(<n>)", "tools[<i>](<n>)", "#cells", "array[<i>]",
		"(own[names[<i>]] or 0)", "(p[names[<i>]] or 1)", "(tonumber(<a>) or 4)", "({ <n>, <n>, <n> })[<i>]", "field:sample(<i>, 2.5)",
		"(({ [2] = true, [-1] = false, y = true })[math.floor(<n>)] and 1 or 2)", "(({ x = 5, [2] = on })[names[<i>]] or 3)", "(cells[<i> - 2] or 8)"},
	"z": {"0", "math.ceil(-0.5)", "(-V).x * 0", "vec(0, 0).y", "(-vec(0, 0)).y", // zeros, whose signs the interpreter's arithmetic drops
		"(- <z>)", "(<z> * -2)", "(<z> / -2)", "(<z> + <z>)", "(<z> - 0)", "(-3 % 3)", "(<z> % 2)", "(<z>) ^ 3", "(<z>) ^ 5", "(<z>) ^ 0.5", "math.min(<z>, <z>)", "(-k * 0)"},
	"i": {"1", "2", "3", "math.random(3)", "(math.floor(math.abs(math.sin(<n>)) * 2.9) + 1)"},
	"v": {"u", "v", "V", "p.v", "@v", "@v", "vec(1, 2)", "vec(<n>, <n>)", "vec(<n>, <n>, <n>)", "vec(pair(<n>, <n>))", "(<v> + <v>)", "(<v> - <v>)", "(- <v>)",
		"(<n> * <v>)", "(<v> * <n>)", "(<v> / 3)", "(<v> + { <n>, <n> })", "(<v>):unit()", "(<v>):cross(<v>)", "(<v>):limit(2)", "(<v>):rotate(<n>)",
		"(<v>):rotate(<n>, V)", "vec.polar(<n>, <n>)", "(<b> and <v> or <v>)", "twice(<v>)", "vec((<v>):unpack())", "({ u, v, V })[<i>]", "(<v> + list)"},
	"b": {"on", "true", "false", "any", "p.missing", "@b", "(<n> < <n>)", "(<n> <= <n>)", "(<n> > 0)", "(<n> == <n>)", "(<v> == <v>)", "(<a> ~= <a>)",
		"(not <b>)", "(<b> and <b>)", "(<b> or <b>)", "(mode == names[<i>])", "(type(<a>) == 'number')", "(cells[<i>] == nil)"},
	"a": {"nil", "any", "mode", "'x'", "'12'", "p", "twice", "0/0", "1/0", "-0", "<n>", "<v>", "<b>", "('k' .. <i>)"},
	"s": {"a, b = b, a", "u, v = v, u", "a, b, c = c, a, b", "u, a = v, u.y", "own.y = nil", "@s",
		"a = <n>", "b = <n>", "c = c + math.atan(<z>, -1)", "c = c + math.atan(<z>, -1)", "v = vec(math.atan((<z> * u).x, -1), <z>)",
		"c = <n>", "u = <v>", "v = <v>", "any = <a>", "own.x = <n>", "own[names[<i>]] = <n>", "cells[<i>] = <n>", "cells[#cells + 1] = <n>",
		"a, b = pair(<n>, <n>)", "table.insert(cells, <n>)", "do local alias = own; <s>; alias.x = <n> end", "own = { x = <n>, old = own.x }", "bump(own, <n>)",
		"if <b> then <s> end", "if <b> then <s>; <s> else <s> end", "if <b> then <s> elseif <b> then <s> else <s> end", "if <b> then return <r> end",
		"for i = 1, <i> do a = a + i; <s> end", "for i = 3, 1, -1 do <s>; if <b> then break end; c = i end", "for i = 0, 1, 0.4 do b = b - i; <s> end",
		"for i = <z>, 0 do c = c + math.atan(i, -1) end",
		"do local n = 0; while n < 3 and <b> do n = n + 1; <s> end end", "do local n = 0; repeat n = n + 1; <s> until n > 2 or <b> end",
		"for i, x in ipairs(list) do a = a + i * x; <s> end", "for i, x in ipairs{ <n>, <n> } do b = b + i * x; <s> end", "for _, x in ipairs(array) do a = a - x end",
		"for _, x in ipairs(cells) do c = c + x end", "for key, x in pairs(p) do if key == 'k' then a = a + x end end",
		"for _, x in ipairs{ <v>, <v> } do u = u + x end", "cells[<i> - 3] = <n>", "a, b, c, any = unpack(list)", "a, any = unpack(cells)",
		"for key, x in pairs(own) do a = 2 * a + x; if key == 'y' then b = a end end", "if #cells == 2 or #cells == 3 then u = u + cells end"},
	"rare": {"count = count + 1", "G2 = <n>", "p.k = <n>", "error('stop ' .. <n>)", "assert(<b>, 'no')", "a = (function() return b end)()", "cells[<n>] = <a>",
		"a = list[<n>]", "a = p.missing.x", "u = u:limit(<n>)", "a = math.random(<n>)", "a = u.w", "cells[#cells] = nil", "print(<n>)", "a = strict.x"},
}

const prelude = `
local k, on, mode, V, count = 1.5, true, "x", vec(0.3, -1, 2), 0
G = 0.25
local p, list, names, array = { k = 2, v = vec(1, 1) }, { 4, -5, 6 }, { "x", "y", "k" }, data.array{ 1, 2, 4 }
local field, strict = sim.field{ width = 4, height = 4 }, setmetatable({}, { __index = function() return 3 end })
field:add(2, 2, 5)
local function twice(x) return x + x end
local function sign(x) if x < 0 then return -1 elseif x > 0 then return 1 end return 0 end
local function pair(x, y) return y, x end
local function factorial(n) if n <= 1 then return 1 end return n * factorial(n - 1) end
local function bump(t, x) t.x = t.x + x end
local function scaler(s) return function(x) return s * x end end
local tools, thing = { scaler(2), scaler(-1), math.cos }, setmetatable({ s = 3 }, { __index = { scaled = function(self, x) return self.s * x end } })
local function change(frame)
  k, on, G, p.k, list[2], mode = k - 1, not on, G * 2, p.k + 1, frame, names[frame]
  if frame == 2 then twice = function(x) return 3 * x end end
end
local function show(...) for _, x in ipairs{ ... } do io.write(string.format("%.17g ", x)) end end
local function bodies(m, n)
  for i = 1, n do m:body{ pos = vec(i % 7, i % 5, i / n), vel = vec(i % 3, 1), mass = i, group = i % 2 == 0 and "even" or nil, data = i % 3 > 0 and { n = i } or nil } end
  return m, function() for _, b in ipairs(m:bodies()) do show(b.x, b.y, b.z, b.vx, b.vy, b.vz, b.mass, b.data.n or 0) end end
end
local m, report, rule
`

const ending = `
for frame = 1, 3 do
  print(pcall(m.step, m))
  report()
  change(frame)
end
show(count, G2 or 0)
compiled = sim.explain(rule)`

// A host is one place where a rule is used, with its own phrases.
type host struct {
	parameters, setup string
	phrases           map[string][]string
}

func bodyPhrases(results ...string) map[string][]string {
	return map[string][]string{"r": results,
		"@n": {"me.x", "me.vy", "me.mass", "me.speed", "me.id", "t", "(me.data.n or 0)", "m.t", "me.restitution"},
		"@v": {"me.pos", "me.vel", "m:bodies()[1].pos"}, "@b": {"(me.group == 'even')", "me.fixed", "me.data.n", "(me == m:bodies()[2])"},
		"@s": {"for other, offset in m:near(me, 2.5) do u = u + offset; a = a + other.vx end", "for other in m:near(me, 3, { cone = 2 + a }) do c = c + other.id + m:count() end",
			"if me.heading then u = me.heading end", "for other in m:near(vec(1, 1), 2) do if other ~= me then c = other.mass break end end"}}
}

func statePhrases(x, y string, results ...string) map[string][]string {
	return map[string][]string{"r": results, "@n": {x, y, "t"}, "@v": {"vec(" + x + ", " + y + ")"}, "@b": {"(" + x + " > 1)"}, "@s": {"a = " + y, "b = #s", "for _, x in pairs(s) do a = a / 2 + x end", "a = a + 1", x + " = a"}}
}

var cellPhrases = map[string][]string{"r": {"<n>", "math.tanh(<n>)"}, "@n": {"cell", "n.sum", "n.x", "n.y", "n:count(1)", "n:at(1, -1)", "m.frame", "m:get(1, 1)"},
	"@v": {"vec(n.x, n.y)"}, "@b": {"(cell == 0)"}, "@s": {"a = n:at(math.random(3), 0)", "a = n.sum"}}

const (
	showState = "; report = function() show(m.state[1], m.state[2]) end"
	showCells = "; m:fill(function(x, y) return (x * y) % 3 end); report = function() for _, _, x in m:cells() do show(x) end end"
)

var hosts = []host{
	{"me, t", "m, report = bodies(sim.world{}, COUNT); m:force(rule)", bodyPhrases("<v>", "<v>", "{ <n>, <n> }")},
	{"t, me, you", "m, report = bodies(sim.world{ integrator = 'euler' }, math.ceil(COUNT ^ 0.57)); m:pair_force(rule)", bodyPhrases("<n>", "you.mass * <n>")},
	{"me, t", "m, report = bodies(sim.world{}, COUNT); m:rule(rule)",
		bodyPhrases("{ vel = <v> }", "{ pos = <v>, vel = <v> }", "nil", "{ data = { n = <n> }, vx = <n> }", "{ mass = 1 + math.abs(<n>), vel = { <n>, <n> } }")},
	{"t, s", "m = sim.ode{ state = { x = 1, y = 2 }, rate = rule }" + showState, statePhrases("s.x", "s.y", "{ x = <n>, y = <n> }", "{ y = <n>, x = <n> }", "s")},
	{"t, s", "m = sim.ode{ state = { 1, 2 }, rate = rule }" + showState, statePhrases("s[1]", "s[math.random(2)]", "{ <n>, <n> }", "{ pair(<n>, <n>) }", "s")},
	{"t, s", "m = sim.map{ state = { x = 1, y = 2 }, next = rule }" + showState, statePhrases("s.x", "s.y", "{ x = <n>, y = <n> }", "s")},
	{"t, s", "m = sim.map{ state = { 1, 2 }, next = rule }" + showState, statePhrases("s[2]", "s[1]", "{ <n>, <n> }", "s")},
	{"self", "m = bodies(sim.world{ gravity = vec(0, -1) }, 5); me, t = m:bodies()[3], 2; local log = m:record{ r = rule }; report = function() show(log.r[#log.r] or 0) end",
		bodyPhrases("<n>", "<n> + self.t")},
	{"cell, n", "m = sim.grid{ width = COUNT, height = 2, rule = rule }" + showCells, cellPhrases},
	{"me, t", "local w = bodies(sim.world{}, 3); report = function() end; m = { step = function() for i, b in ipairs(w:bodies()) do " +
		"local r = rule(b, i); show(r.x, r.y); V, p.v, p[r] = r, V, i; b.vel = r:limit(2); w:step() end end }; setmetatable(m, { __index = function(_, key) " +
		"local x = w[key]; return type(x) == 'function' and function(_, ...) return x(w, ...) end or x end })", bodyPhrases("<v>", "(p[<v>] and V or <v>)")},
	{"cell, n", "m = sim.grid{ width = 4, height = 3, update = 'random', rule = rule }" + showCells, cellPhrases},
}

var placeholder = regexp.MustCompile(`<[a-z]>|@[a-z]`)

type generator struct {
	*rand.Rand
	host
	mistakes bool
}

func (g generator) write(phrase string, depth int) string {
	ways := append(grammar[phrase], g.phrases[phrase]...)
	switch mistake := g.mistakes && g.IntN(25) == 0; {
	case mistake && phrase == "s":
		ways = grammar["rare"]
	case mistake && depth > 0 && g.IntN(4) == 0 && phrase[0] != '@':
		ways = grammar["a"]
	}
	way := ways[g.IntN(len(ways))]
	for tries := 0; depth <= 0 && phrase != "r" && strings.Contains(way, "<") && tries < 100; tries++ {
		way = ways[g.IntN(len(ways))]
	}
	return placeholder.ReplaceAllStringFunc(way, func(inner string) string { return g.write(strings.Trim(inner, "<>"), depth-1) })
}

func generateScript(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 9)), host: hosts[seed%uint64(len(hosts))], mistakes: seed%4 == 0}
	body := "local a, b, c, u, v, any, own, cells = 1, 2, 3, vec(1, 0), vec(0, 2, 1), nil, { x = 1 }, { 1 }\n"
	for range 1 + g.IntN(5) {
		body += g.write("s", 3) + ";\n"
	}
	body += "a = a + b + c + u.x + v.y + own.x\nreturn " + strings.NewReplacer("<n>", "(a + <n>)", "<v>", "(u * a + <v>)").Replace(g.phrases["r"][g.IntN(len(g.phrases["r"]))])
	body = placeholder.ReplaceAllStringFunc(body, func(inner string) string { return g.write(strings.Trim(inner, "<>"), 2) })
	count := [...]string{"5", "20"}[seed/uint64(len(hosts))%2] // so that upvalues are read at each call, or once a batch
	if seed%12 == 0 {
		body += " -- warns"
	}
	if seed%50 == 1 { // enough for threads
		count = "530"
	}
	return prelude + "rule = function(" + g.parameters + ")\n" + body + "\nend\n" + strings.ReplaceAll(g.setup, "COUNT", count) + ending
}

func transcript(t *testing.T, source string, options Options) (printed string, compiled bool) {
	var output strings.Builder
	options.Options = lua.Options{Stdout: &output, Stderr: &output, Seed: 1}
	w := New(options)
	defer w.host.Close()
	w.mistakes.largeAngles = !strings.Contains(source, "-- warns") // or the first large angle would make most rules look interpreted
	fmt.Fprint(&output, w.host.Run(t.Context(), "test.lua", []byte(source), nil))
	return output.String(), w.host.State().GetGlobal("compiled").String() == "true"
}

func TestCompiledRulesMatchTheInterpreter(t *testing.T) {
	t.Parallel()
	whole := 0
	for seed := range uint64(*generatedRules) {
		source := generateScript(seed)
		want, _ := transcript(t, source, Options{NoCompile: true})
		got, compiled := transcript(t, source, Options{Threads: 3, eager: seed%7 != 0, portable: seed%7 == 1})
		if got != want {
			t.Fatalf("seed %d:%s\ncompiled:    %.2000s\ninterpreted: %.2000s", seed, strings.TrimPrefix(source, prelude), got, want)
		}
		if compiled {
			whole++
		}
	}
	t.Logf("%d ran compiled", whole)
	if whole < *generatedRules*6/10 {
		t.Errorf("only %d of %d rules ran compiled, so the comparison shows little", whole, *generatedRules)
	}
}

func TestCompiledLoopsCanBeInterrupted(t *testing.T) {
	for name, source := range map[string]string{
		"rate":    `sim.ode{ state = { 1 }, rate = function() while true do end end }:step()`,
		"threads": `sim.grid{ width = 64, height = 64, rule = function(c, n) while n.x ~= 1 and n.y > 20 or c > 0 do end while n.x < 0 do end return c end }:step()`,
		"lists":   `sim.map{ state = { 1 }, next = function(n) while true do local t = {}; t[n + 1] = 1 end end }:step()`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			if err := newBench(t).host.Run(ctx, "test.lua", []byte(source), nil); !errors.Is(err, lua.ErrInterrupted) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestCompiledFramesDoNotAllocate(t *testing.T) {
	const crowd = "m = sim.world{ bounds = { min = vec(0, 0), max = vec(30, 30), mode = 'wrap' } } for i = 1, 600 do m:body{ pos = vec(i % 30, i / 20) } end "
	for _, source := range []string{
		crowd + `m:force(function(b) return -b.pos * b.vel:len() end)`,
		crowd + `m:pair_force(function(r, a) return a.mass / r end, { cutoff = 2 })`,
		crowd + `m:rule(function(b) local sum = vec(0, 0) for _, d in m:near(b, 2) do sum = sum + d end return { vel = sum:limit(0.01) } end)`,
		crowd + `m:flock{ radius = 2, alignment = 1 }`,
		`m = sim.ode{ state = { 1, 2 }, rate = function(_, s) local d = {} for i = 1, #s do d[i] = -math.sin(s[i]) end return d end }`,
		`m = sim.grid{ width = 40, height = 40, rule = function(c, n) return (c + n.sum + math.random(2)) % 3 end }`,
	} {
		b := newBench(t)
		b.options.Threads = 1
		b.mustRun(source + " m:step(20)")
		core := b.live.Latest.Core()
		if n := testing.AllocsPerRun(30, func() { _ = core.Step(t.Context(), 1) }); n > 0 {
			t.Errorf("%v allocations a frame in %s", n, strings.TrimPrefix(source, crowd))
		}
	}
}
