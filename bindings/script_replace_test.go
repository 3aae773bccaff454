package bindings

import (
	"cmp"
	"regexp"
	"strings"
	"testing"
)

// enter runs one entry of the prompt, and gives its warnings.
func (b *bench) enter(entry string) string {
	b.t.Helper()
	b.stderr.Reset()
	if _, err := b.host.Eval(b.t.Context(), entry); err != nil {
		b.t.Fatalf("%s: %v", entry, err)
	}
	return b.stderr.String()
}

var wordsToType = regexp.MustCompile(`, type (.*)\n?$`)

func (b *bench) obey(message string) {
	b.t.Helper()
	words := wordsToType.FindStringSubmatch(message)
	if words == nil {
		b.t.Fatalf("there is nothing to type in %q", message)
	}
	if more := b.enter(words[1]); more != "" {
		b.t.Errorf("%s brought %q", words[1], more)
	}
}

// Each model has a function f, in which N is first 1 and then 2. After a run of 1 its reading is N.
func TestARedefinedFunctionIsReplacedByTheWordsGiven(t *testing.T) {
	const ball = "m = sim.world{ dt = 0.25 } ball = m:body{} "
	const count = "f() seen = N end"
	const rod = "m = sim.pde{ x = { 0, 1 }, cells = 2, state = { u = 0 }, rate = function() return { u = 0 } end, "
	const stepped = "sim.integrator{ name = 'own', step = f } m = sim.ode{ state = { 0 }, rate = function() end, integrator = 'own' } "
	for role, c := range map[string]struct{ function, model, reading string }{
		"a force":                         {"f() return vec(N, 0) end", ball + "m:force(f, { name = 'push', on = ball })", "ball.vx"},
		"a torque":                        {"f() return vec(0, 0, N) end", ball + "ball.radius = 1 m:torque(f)", "0.4 * ball.spin.z"},
		"a pair force":                    {"f() return N end", ball + "m:body{ pos = vec(-1, 0) } m:pair_force(f)", "ball.vx"},
		"a force's potential":             {"f() return N end", ball + "m:force(function() return vec(0, 0) end, { potential = f })", "m:energy()"},
		"the motion of body 1":            {"f(t) return vec(N * t, 0) end", ball + "ball.motion = f", "ball.x"},
		"a rule":                          {"f() return { vel = vec(N, 0) } end", ball + "m:rule(f)", "ball.x"},
		"a timer's callback":              {count, ball + "m:at(0.5, f)", "seen"},
		"the callback of every(0.5)":      {count, ball + "m:every(0.5, f)", "seen"},
		`the callback of on("update")`:    {count, ball + "m:on('update', f)", "seen"},
		`the callback of on("draw")`:      {count, ball + "m:on('draw', f)", "m:draw() and seen"},
		`the callback of on("collision")`: {count, ball + "ball.pos, ball.vy = vec(0, 1), -2 m:plane{} m:on('collision', f)", "seen"},
		"a module's update":               {count, ball + "m:use{ update = f }", "seen"},
		"the callback of a when":          {count, ball + "m:when(function() return m.t - 0.6 end, f)", "seen"},
		"the value of a when":             {"f() return ball.x - 0.3 * N end", ball + "ball.vx = 1 m:when(f, function() seen = m.t end)", "seen / 0.3"},
		`the recorded column "y"`:         {"f() return N end", ball + "log = m:record{ y = f }", "log.y:last()"},
		"its rate":                        {"f() return { N } end", "m = sim.ode{ state = { 0 }, rate = f }", "m.state[1]"},
		"its next":                        {"f() return { N } end", "m = sim.map{ state = { 0 }, next = f }", "m.state[1]"},
		"its rule":                        {"f() return N end", "m = sim.grid{ width = 3, height = 3, rule = f }", "m:get(1, 1)"},
		"boundary.u.left":                 {"f() return N end", rod + "boundary = { u = { left = f } } }", "m:value('u', 0)"},
		"boundary.u.slope":                {"f() return N end", rod + "boundary = { u = { slope = f } } }", "m:values(function(p) return p.u_x end)[1]"},
		"the held u":                      {"f() return N end", rod + "} m:hold('u', f, function(x) return x == 0.5 end)", "m:value('u', 0.5)"},
		"its step":                        {"f(_, _, y, dt) return y + N * dt end", stepped, "m.state[1]"},
		"its integrator's step":           {"f(_, _, y, dt) return y + N * dt end", stepped + "sim.integrator{ name = 'own', step = print }", "m.state[1]"},
		"its function":                    {count, ball + "button = sim.button('go', f)", "button:press() or seen"},
		"the propensity of reactions[1]": {"f(_, s) return s.X < N and 1e3 or 0 end",
			"m = sim.reactions{ state = { X = 0 }, reactions = { { propensity = f, change = { X = 1 } } } }", "m.state.X"},
	} {
		for _, keyword := range []string{"function ", "local function "} {
			t.Run(keyword+role, func(t *testing.T) {
				b := newBench(t)
				with := func(n, code string) string { return strings.ReplaceAll(code, "N", n) }
				check := "m:reset() m:run(1) local got = " + c.reading + " assert(math.abs(got - N) < 1e-6, got)"
				b.enter(with("1", keyword+c.function))
				b.enter(c.model)
				b.enter(with("1", check))
				warning := b.enter(with("2", keyword+c.function))
				holder := cmp.Or(map[string]string{"its step": `the integrator "own"`, "its function": `the button "go"`}[role], "m")
				if !strings.Contains(warning, holder+" still has the earlier f as "+role) {
					t.Fatalf("the warning is %q", warning)
				}
				b.enter(with("1", check))
				if strings.Contains(warning, "reset first") {
					b.enter("m:reset()")
				}
				b.obey(warning)
				b.enter(with("2", check))
			})
		}
	}
}

// In each session only the last entry warns, and once its words are typed the force on the ball is 2.
func TestOtherWaysToKeepTheEarlierMeaning(t *testing.T) {
	const one, two = "function f() return vec(1, 0) end ", "function f() return vec(2, 0) end "
	const calling = "m:force(function() return f() end)"
	for name, entries := range map[string][]string{
		"a local that a force calls":   {"local " + one, calling, "local " + two},
		"a global hidden by a local":   {one, calling, "local " + two},
		"a function inside another":    {one, "local function wrap(g) return function() return g() end end m:force(wrap(f))", two},
		"a function built on the last": {one, "m:force(f)", "local function twice(g) return function() return 2 * g() end end f = twice(f)"},
		"a number declared again":      {"local k = 1", "m:force(function() return vec(k, 0) end)", "local k = 1", "k = 2"},
		"a cell that is run again":     {one + "m:force(f)", two + "m:force(f)"},
		"a force typed again":          {"m:drag{}", "m:force(function() return vec(-2, 0) end)", "m:force(function() return vec(2, 0) end)"},
		"a model in a table":           {one, "m:force(f) models, m = { m }, nil", two},
		"an attached model":            {one, "m:force(f) host = sim.world{} host:attach(m) m = nil", two},
		"a file loaded again":          {one, "m:force(f)", "loadstring('f'..'unction \\102() return vec(2, 0) end')()"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			warning := b.enter("m = sim.world{} ball = m:body{}")
			for _, entry := range entries {
				if warning != "" {
					t.Fatalf("before %s came %q", entry, warning)
				}
				warning = b.enter(entry)
			}
			if strings.Count(warning, "warning") != 1 {
				t.Errorf("the warnings are %q", warning)
			}
			b.obey(warning)
			b.enter("assert(ball.force.x == 2, ball.force.x)")
		})
	}
}

func TestARedefinedRegionMustBeHeldAgain(t *testing.T) {
	b := newBench(t)
	b.enter("m = sim.pde{ x = { 0, 1 }, cells = 2, state = { u = 0 }, rate = function() return { u = 0 } end }")
	b.enter("function f(x) return x == 0 end hold = m:hold('u', 1, f)")
	for _, entry := range []string{"function f(x) return x == 1 end", "assert(sim.replace('f') == 0)"} {
		if warning := b.enter(entry); !strings.Contains(warning, "the region of a hold; to give it the new one, remove that hold") {
			t.Errorf("%s brought %q", entry, warning)
		}
	}
	if warning := b.enter("hold:remove() m:hold('u', 1, f) sim.replace('f')"); warning != "" {
		t.Errorf("after the remedy came %q", warning)
	}
}

func TestRedefiningIsQuietWhereNothingIsLeftBehind(t *testing.T) {
	const start = "function f() return vec(1, 0) end m = sim.world{} ball = m:body{} "
	const again = "function f() return vec(2, 0) end "
	for _, entries := range [][]string{
		{start + "m:force(f)", start + "m:force(f)"},
		{start + "m:force(function() return f() end)", again},
		{start + "m:force(f):remove()", again},
		{start + "m:force(f)", "first = f", again},
		{start + "m:force(f)", again + "assert(sim.replace('f') == 1 and ball.force.x == 2)", "assert(sim.replace('f') == 0)"},
		{start + "m:force(function(b) return -b.pos end)", "m:force(function(b) return -b.vel end)"},
		{start + "m:force(f, { on = ball })", "m:force(f, { on = m:body{} })"},
		{start + "local k = 1 m:force(function() return vec(k, 0) end)", "k = 2", "assert(ball.force.x == 2)"},
	} {
		b := newBench(t)
		for _, entry := range entries {
			if warning := b.enter(entry); warning != "" {
				t.Errorf("%q: %s", entries, warning)
			}
		}
	}
}

func TestAFailingForceThatIsTypedAgain(t *testing.T) {
	b := newBench(t)
	b.enter("w = sim.world{} w:body{ pos = vec(1, 0) } w:drag{} w:force(function(b) return -4 * b.x end)")
	for range 2 {
		if _, err := b.host.Eval(t.Context(), "w:run(1)"); err == nil || strings.Contains(err.Error(), "remove") {
			t.Fatalf("the error is %v", err)
		}
	}
	b.enter("w:force(function(b) return -4 * b.pos end) w:reset()")
	_, err := b.host.Eval(t.Context(), "w:run(1)")
	if err == nil {
		t.Fatal("the first force has gone")
	}
	b.obey(err.Error())
	b.enter("w:run(math.pi / 2) assert(math.abs(w:bodies()[1].x + 1) < 1e-3)")
}

func TestAnEntryAddsNoReturnInsideAFunction(t *testing.T) {
	_, err := newBench(t).host.Eval(t.Context(), "function height()\n  ball.y\nend")
	if failure := scriptError(err); failure == nil || !strings.Contains(failure.Hint, "with return") {
		t.Errorf("the error is %v", err)
	}
}
