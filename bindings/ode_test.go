package bindings

import "testing"

// BenchmarkRate compares an evaluation of an equation with a call of the same function from a Lua loop.
func BenchmarkRate(b *testing.B) {
	const setup = `
		function named(_, s) return { x = s.v, v = -s.x } end
		function listed(_, s) return { s[2], -s[1] } end`
	for _, test := range []struct{ name, source string }{
		{"named", `sim.ode{ state = { x = 1, v = 0 }, rate = named }:step(2500)`},
		{"named_bare", `local s = { x = 1, v = 0 } for i = 1, 10000 do named(i, s) end`},
		{"listed", `sim.ode{ state = { 1, 0 }, rate = listed }:step(2500)`},
		{"listed_bare", `local s = { 1, 0 } for i = 1, 10000 do listed(i, s) end`},
	} {
		b.Run(test.name, func(b *testing.B) {
			bench := newBench(b)
			bench.mustRun(setup)
			for b.Loop() {
				bench.mustRun(test.source)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/10000, "ns/call")
		})
	}
}
