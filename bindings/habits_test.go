package bindings

import (
	"strings"
	"testing"

	"github.com/simsh/simsh/internal/foreign"
)

const habitsPrelude = `local a, list, text, x, y, v = data.array{ 1, 2, 9 }, { 1, 2 }, "3", 1, 2, vec(1, 2)
	local xs, ys, m, world = a, a, data.matrix{ { 1 } }, sim.world{}
	local ball = world:body{}
	local log = world:record{ y = function() return ball.y end }
	world:step(2)
`

func TestTheCodeInAdviceRuns(t *testing.T) {
	b := newBench(t)
	for _, code := range foreign.Examples() {
		if _, err := b.host.Eval(t.Context(), habitsPrelude+";"+code); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func TestHabitsOfOtherLanguages(t *testing.T) {
	const fit = "data.fit{ x = { 1, 2, 3 }, y = { 2, 4, 6 }, "
	b := newBench(t)
	// Each error ends with these words.
	for code, want := range map[string]string{
		`sim.world{ integrator = "RK45" }`:            `did you mean "dopri5"?`,
		`sim.world{ integrator = "ode15s" }`:          `"radau5", which is also for stiff equations`,
		`sim.world{ integrator = "rk5" }`:             "milstein, none",
		`sim.world{ method = "rk4" }`:                 `did you mean "integrator"?`,
		`help("rk45")`:                                `did you mean "dopri5"?`,
		`plot.line(a, a, { linewidth = 2 })`:          `did you mean "width"?`,
		`data.read_csv("a.csv")`:                      `did you mean "load"?`,
		`v:mag()`:                                     `did you mean "len"?`,
		`a:sin()`:                                     "write math.sin(a)",
		`sum(list)`:                                   "write data.array(list):sum()",
		`max(log.y)`:                                  "write log.y:max() for an array, data.array(log.y):max() for a list, or math.max(x, y) for numbers",
		`math.max(log.y)`:                             "write log.y:max())",
		`math.min(list)`:                              "write data.array(list):min())",
		`plot(a, a)`:                                  "plot.line(xs, ys):show() or plot.scatter(xs, ys):show()",
		`for i in range(3) do end`:                    "write for i = 1, 10 do print(i) end",
		`math.radians(x)`:                             "did you mean 'rad'?",
		`np.sin(x)`:                                   "as in math.sin(a)",
		`math.log2(8)`:                                "write math.log(x, 2)",
		`x = 2 * math.tau`:                            "write 2 * math.pi",
		`list:append(1)`:                              "write table.insert(list, x)",
		`text:split(" ")`:                             `text:gmatch("%S+") do print(word) end`,
		`x = 2 * size`:                                "global 'size' (a nil value)",
		`local vx0, mass1 = 1, 1 x = vy0 * mass1`:     "global 'vy0' (a nil value)",
		`local mass1 = 1 x = 2 * mass2`:               "global 'mass2' (a nil value)",
		`running = True`:                              "Lua writes true, in lower case",
		`if x == False then end`:                      "Lua writes false, in lower case",
		`data.load("C:\Users\me\drop.csv")`:           `as in "C:/Users/me/drop.csv"`,
		`local name = "lab\drop.csv" data.load(name)`: `as in "C:/Users/me/drop.csv"`,
		fit + `p0 = { 1 } }`:                          `did you mean "guess"?`,
		fit + `guess = { 1, 1 }, model = function(t, a, b) return a + b * t end }`:           "function(t, p), and p.a for a, with guess = { a = 1, b = 1 }",
		`sim.ode{ state = { x = 1 }, rate = function(s, t) return { x = -s.x } end }:run(1)`: "write rate = function(t, s)",
	} {
		if err := b.run(habitsPrelude + code); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want the ending %q", code, err, want)
		}
	}
}

func TestOdeintsOrderBringsAWarningWhereItRuns(t *testing.T) {
	b := newBench(t)
	b.mustRun(`sim.ode{ state = { 1 }, rate = function(_, t) return { -t[1] } end }:run(1)`)
	if b.stderr.Len() > 0 {
		t.Errorf("a state named t brought %q", &b.stderr)
	}
	b.mustRun(`sim.ode{ state = { 1 }, rate = function(y, t) return { -y } end }:run(1)`)
	if !strings.Contains(b.stderr.String(), "write rate = function(t, y)") {
		t.Errorf("the warning is %q", &b.stderr)
	}
}

func TestAScriptMayDefineTrueItself(t *testing.T) {
	b := newBench(t)
	b.mustRun(`True, False = True or true, false`)
	b.mustRun(`assert(True == true and False == false) local TRUE assert(TRUE == nil)`)
}
