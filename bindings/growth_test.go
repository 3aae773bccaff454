package bindings

import (
	"fmt"
	"testing"
)

// growthScenes do something once for each of n bodies.
var growthScenes = []struct{ name, script string }{
	{"AddToChain", `during(chain)`},
	{"MoveInChain", `chain() during(function() each(function(b) b.z = 0.001 end) end)`},
	{"RemoveFromChain", `chain() during(function() each(function(b) b:remove() end) end)`},
	{"MoveAtoms", `sheet() w:lennard_jones{ epsilon = 1, sigma = 1, cutoff = 2.5 } during(function() each(function(b) b.z = 0.001 end) end)`},
	{"RemoveAtoms", `sheet() w:lennard_jones{ epsilon = 1, sigma = 1, cutoff = 2.5 } during(function() each(function(b) b:remove() end) end)`},
	{"Ray", `sheet(0.3) each(function(b, i) w:raycast(b, vec.polar(1, i / n)) b.x = b.x + 0.01 end)`},
	{"Group", `sheet() w:body{ group = "hawk" } each(function(b) b:remove() w:bodies("hawk") end)`},
	{"Ecology", `ecology() w:step(20)`},
	{"When", `fall() each(function(b) w:when(function() return b.y end, function() b.vy = -b.vy end) end) w:run(0.1)`},
	{"WhenOverFloor", `fall() w:plane{} each(function(b) w:when(function() return b.y - 0.01 end, function() end) end) w:run(0.1)`},
	{"WhenUnderForce", `fall() w:force(function(b) return -b.vel end) each(function(b) w:when(function() return b.y end, function() end) end) w:run(0.1)`},
	{"WhenInList", `fall() each(function(_, i) w:when(function() return bodies[i].y end, function() end) end) w:run(0.1)`},
}

const growthHelpers = `
	local w, bodies, side = sim.world{}, {}, math.ceil(math.sqrt(n))
	local function each(f) for i, b in ipairs(bodies) do f(b, i) end end
	local function during(edit) w:at(0.005, edit) w:step(2) end
	local function sheet(radius)
		for i = 1, n do bodies[i] = w:body{ pos = 1.1 * vec(i % side, math.floor(i / side)), radius = radius } end
	end
	local function fall()
		for i = 1, n do bodies[i] = w:body{ pos = vec(i, 0.1 + math.random() / 10), vel = vec(0, -2) } end
	end
	local function ecology()
		w.dt, w.bounds = 1, { min = vec(0, 0), max = vec(side, side), mode = "wrap" }
		local grass = sim.grid{ width = side, height = side, rule = function(cell) return cell + 1 end }
		w:attach(grass)
		for i = 1, n do
			w:body{ group = i % 2 == 0 and "a" or "b", pos = vec(i % side, i / side), vel = vec.polar(1, i), data = { energy = 0 } }
		end
		w:on("update", function()
			w:ask(function(b)
				b.heading, b.data.energy = b.vel:rotate(math.random() - 0.5), grass:get(b)
				grass:set(b, 0)
				for other in w:near(b, 1, { group = "a", cone = 1 }) do other:remove() end
				if w:count() < n then b:copy{ group = "a", vel = -b.vel } elseif math.random() < 0.2 then b:remove() end
			end)
		end)
	end
	local function chain()
		for i = 1, n do
			bodies[i] = w:body{ pos = vec(i, 0) }
			if i > 1 then w:spring{ bodies[i - 1], bodies[i], k = 1 } end
		end
	end
`

// BenchmarkGrowth runs each scene at two sizes, of which the second should cost about ten times the first.
func BenchmarkGrowth(b *testing.B) {
	for _, scene := range growthScenes {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", scene.name, n), func(b *testing.B) {
				bench := newBench(b)
				for b.Loop() {
					bench.mustRun(fmt.Sprintf("local n = %d %s %s", n, growthHelpers, scene.script))
				}
			})
		}
	}
}
