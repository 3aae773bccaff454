package bindings

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// arithmetic has no branch, so that it becomes vector instructions. Its long sums hold more values than there are registers.
var arithmetic = map[string][]string{
	"k": {"@k", "@k", "@k", "k", "0", "2", "-0.5", "math.ceil(-0.5)", "(<k> + <k>)", "(<k> - <k>)", "(<k> * <k>)", "(<k> / 3)", "(- <k>)", "(<k>) ^ 2",
		"math.min(1 / <k>, 5)", "math.max(<k>, <k>)", "math.min(<k>, <k>)", "math.floor(<k>)", "math.ceil(<k>)", "math.sqrt(math.abs(<k>))",
		"(vec(<k>, <k>, <k>) * <k> - V):dot(V)", strings.Repeat("((<k> + 1) - ", 16) + "0" + strings.Repeat(")", 16)},
}

func TestKernelsMatchTheInterpreter(t *testing.T) {
	t.Parallel()
	const dump = `
		for _ = 1, 3 do print(pcall(m.step, m)); k = k - 1 end
		for _, x in ipairs(values()) do io.write(string.format("%.17g ", x), math.atan(x, -1), " ") end`
	for seed := range uint64(*generatedRules / 6) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 3))}
		pick := func(choices ...string) string { return choices[g.IntN(len(choices))] }
		model := fmt.Sprintf(`local m = sim.grid{ width = %d, height = %d, edges = %q, neighborhood = %q, rule = function(cell, n) return RULE end }
			m:fill(function(x, y) return (x * y) %% 5 - 1.5 * (x %% 2) end)
			local function values() local all = {} for _, _, x in m:cells() do all[#all + 1] = x end return all end`,
			1+g.IntN(40), 2+g.IntN(20), pick("wrap", "dead"), pick("moore", "von_neumann"))
		leaves := []string{"cell", "n.sum", "n:at(-1, 1)", "n:at(1, 0)"}
		if seed%3 == 0 {
			model = fmt.Sprintf(`local m = sim.pde{ x = { 0, 50 }, cells = %d, dt = 1e-3, integrator = "euler", boundary = %s,
				state = { u = math.sin }, rate = function(t, p) return { u = RULE } end }
				local function values() return m:values("u") end`, 16+g.IntN(900), pick(`"periodic"`, "{ u = 0 }", "{ u = { slope = 1 } }"))
			leaves = []string{"t", "p.u", "p.x", "p.u_xx", "p.u_x_forward"}
		}
		g.phrases = map[string][]string{"k": arithmetic["k"], "@k": leaves}
		source := "local k, V = 1.5, vec(0.3, -1, 2)\n" + strings.Replace(model, "RULE", g.write("k", 3), 1) + dump
		want, _ := transcript(t, source, Options{NoCompile: true})
		if got, _ := transcript(t, source, Options{Threads: 2, eager: true}); got != want || !strings.Contains(want, "true\n") && !strings.Contains(want, "false\t") {
			t.Fatalf("seed %d: %s\ncompiled:    %.1000s\ninterpreted: %.1000s", seed, source, got, want)
		}
	}
}

// The grid is large enough for threads, and its rows do not line up with spans or vectors.
func TestPlaneEquationsMatchTheInterpreter(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{
		`integrator = "euler", boundary = "periodic", cells = { 37, 29 }`,
		`integrator = "rk4", boundary = { u = { slope = function(t, x, y) return t + x - y end } }, cells = { 36, 31 }`,
		`integrator = "heun", boundary = { u = 0.5 }, cells = { 600, 2 }`,
		`integrator = "backward_euler", boundary = { u = { slope = 1 } }, cells = { 2, 180 }`,
	} {
		source := `local m = sim.pde{ x = { 0, 50 }, y = { 0, 40 }, dt = 1e-4, ` + settings + `,
				state = { u = function(x, y) return math.sin(x + 0.1 * x * y) end },
				rate = function(t, p) return { u = p.u_xx + p.u_yy + 0.3 * p.u_xy - p.u * p.u_y_backward + t * p.u_x } end }
			m:step(2)
			local hash, u = 0, m:values("u")
			for i = 1, u.rows do for j = 1, u.columns do hash = (3 * hash + math.frexp(u:get(i, j)) * 2 ^ 53 % 1e9) % 1e9 end end
			print("hash", hash)`
		want, _ := transcript(t, source, Options{NoCompile: true, Threads: 1})
		if got, _ := transcript(t, source, Options{Threads: 3, eager: true}); got != want || !strings.HasPrefix(want, "hash") {
			t.Errorf("%s\ncompiled:    %s\ninterpreted: %s", settings, got, want)
		}
	}
}

// Once a rate is compiled, the stages of a step are one call. The later rates must decline that, at once or in mid-run.
func TestWholeStepsMatchTheInterpreter(t *testing.T) {
	t.Parallel()
	integrators := []string{`"rk4"`, `"dopri5"`, `"dop853"`, `"heun"`, `"midpoint"`}
	for _, rate := range []string{
		"x = 10 * (s.y - s.x), y = s.x * (k - s.z) - s.y, z = s.x * s.y - 8 / 3 * s.z",
		"x = s.y, y = -math.sin(s.x) + math.cos(k * t), z = math.atan2(s.x, 2) + math.abs(s.y) ^ 1.5",
		"x = s.y, y = s.x > 1.1 and -k * s.x or t > 0.3 and 2 or 1, z = series(s.x)",
		"x = -s.x, y = math.atan2(s.z, -1), z = -(0 * t)",
		"x = m.state.y, y = -s.x, z = m.time",
		"x = s.y, y = t > 0.2 and math.random() or 0, z = 1",
		"x = s.y, y = math.sqrt(0.333 - t), z = 1",
		"x = s.y, y = 1, z = t > 0.333 and s.w or 0",
		"x = 1, y = 1, z = t > 0.333 and 1 / 0 or 0",
	} {
		for i, integrator := range integrators {
			source := `local k, m = 28
				local function series(x) local sum = 0 for i = 1, 20 do sum = sum + x / i end return sum end
				m = sim.ode{ integrator = ` + integrator + `, dt = 0.02, state = { x = 1, y = 1, z = math.ceil(-0.5) },
					rate = function(t, s) return { ` + rate + ` } end }
				m:at(0.25, function() k = 20 end)
				print("ran", pcall(m.run, m, 0.5))
				print(string.format("%.17g %.17g %.17g", m.state.x, m.state.y, m.state.z), m:stats().evaluations)`
			want, _ := transcript(t, source, Options{NoCompile: true})
			if got, _ := transcript(t, source, Options{eager: true, portable: i == 4}); got != want || !strings.HasSuffix(want, "\n<nil>") {
				t.Errorf("%s by %s\ncompiled:    %s\ninterpreted: %s", rate, integrator, got, want)
			}
		}
	}
}
