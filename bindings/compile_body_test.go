package bindings

import (
	"strings"
	"testing"
)

// bodyScripts set `compiled` where all of their function should be.
var bodyScripts = map[string]string{
	"adding": `local function add(i) return m:body{ pos = vec(i, 0), vel = vec(0, i % 2), mass = i, radius = 0.1, charge = -i, restitution = 0.5 } end
		for i = 1, 300 do add(i).x = 2 * i end
		for i = 1, 300 do m:body{ pos = vec(i, 5), fixed = true }; m:body{}; m:body{ pos = { i, 7 }, mass = 0, color = "red" } end
		m:step(2); report(); m:reset(); report()
		compiled = sim.explain(add)`,
	"more options": `local function add(i, group)
			local own = { n = i, list = { i } }
			local b = m:body{ pos = vec(2 * i, 0), size = vec(1, 1, i), friction = 0.5, collide = i % 2 == 0, color = "red", data = own, name = "b" .. i, group = group }
			own.n = own.n + 1
			return b.data == own
		end
		for i = 1, 300 do assert(add(i, "box")) end
		m:force(function() return vec(0, 0) end, { on = "late" })
		for i = 301, 600 do m:body{ pos = vec(0, i), group = i < 600 and "box" or "late", data = { n = i } } end
		for _, b in ipairs(m:bodies()) do print(b.size, b.friction, b.collide, b.color, b.data.n, b.name, b.group) end`,
	"bad options": `for _, x in ipairs{ 0, -1, 2, 1 / 0, 0 / 0, "2", "2 kg", "", true, vec(0, 0), vec(-1, 1, 1), vec(1, 1), vec(0 / 0, 0) } do
			try(function(y) m:body{ mass = y } end, 1, x); try(function(y) m:body{ radius = y } end, 1, x)
			try(function(y) m:body{ charge = y } end, 1, x); try(function(y) m:body{ restitution = y } end, 1, x)
			try(function(y) m:body{ friction = y } end, 1, x); try(function(y) m:body{ size = y } end, vec(1, 1, 1), x)
			try(function(y) m:body{ color = y } end, "red", x); try(function(y) m:body{ group = y, name = y } end, "a", x)
			try(function(y) m:body{ data = y } end, {}, x); try(function(y) m:body{ collide = y } end, true, x)
			try(function(y) m:body{ pos = y } end, vec(0, 0), x); try(function(y) m:body{ vel = y, fixed = true } end, vec(0, 0), x)
		end
		try(function() m:body{ radius = unset } end); try(function() m:body{ data = { n = unset } } end)
		try(function() m:body{ radius = 1, size = vec(1, 1, 1) } end); try(function() m:body{ 1 } end); try(function() m.body({}, {}) end)
		report()`,
	"own loop": `m = sim.world{ integrator = "none", gravity = vec(0, -1), bounds = { min = vec(-3, -3), max = vec(3, 3), mode = "wrap" } }
		for i = 1, 5 do m:body{ pos = vec(i / 2, 0), vel = vec(0, i), trail = i == 2 } end
		local function move(b) b.vel = b.vel - b.pos * 0.1; b.pos = b.pos + b.vel * 0.1; b.vz = b.x; b.y = b.y + 0.01 end
		for _ = 1, 100 do for _, b in ipairs(m:bodies()) do move(b) end m:step() end
		report(); print(m:ledger()); m:reset(); report()
		compiled = sim.explain(move)`,
	"bad edits": `local free, gone, fixed = m:body{}, m:body{}, m:body{ fixed = true }
		local driven = m:body{ motion = function(t) return vec(t, 0) end }
		gone:remove()
		for _, b in ipairs{ gone, fixed, driven } do
			try(function(y) y.vel = vec(1, 0) end, free, b); try(function(y) y.x = 3 end, free, b); try(function(y) return y.pos end, free, b)
		end
		for _, x in ipairs{ 1 / 0, "2 m/s", vec(0 / 0, 0), { 1, 2 } } do
			try(function(y) free.vx = y end, 1, x); try(function(y) free.pos = y end, vec(1, 1), x)
		end
		m:force(function(b) for i = 1, 300 do b.vx = i end return vec(0, 0) end)
		print(pcall(m.step, m)); report()`,
	"warnings": `for _, edit in ipairs{
			function(z) m:body{ vel = vec(0, 0, z) } end,
			function(z) m:bodies()[1].z = z end,
		} do m = sim.world{ dims = 2 }; m:body{}; try(edit, 0, 1) end
		m = sim.world{}
		local b = m:body{ vel = vec(1, 0) }
		for frame = 1, 310 do
			b.pos = b.pos + (frame > 300 and b.vel or vec(0, 1)) * m.dt
			m:step()
		end`,
	"potentials": `local calls, b = 0, m:body{}
		m:force(function(me) return -me.pos end, { potential = function(me) calls = calls + 1; return me.pos:len2() / 2 end })
		m:step()
		for i = 1, 300 do calls = calls + 1; b.x = i; m:body{ pos = vec(i, 1) }; show(calls) end
		print(m:ledger())`,
	"within a step": `m.gravity = vec(0, -10)
		local b, other = m:body{ vel = vec(1, 1) }, m:body{ pos = vec(1, 0) }
		m:every(0.0037, function() show(b.x, b.vy); b.vx = other.y; other.x = b.vy end)
		m:force(function(me) return other.pos - me.vel end)
		m:step(200); report()`,
	"a crowd":          crowdScript("return { vel = sum:limit(1) }") + "compiled = sim.explain(rule)",
	"a crowd's draws":  crowdScript("return { vel = m.t > 2.5 and sum * math.random() or sum }"),
	"a crowd's errors": crowdScript("assert(m.t < 2.5 or b.id % 100 > 0, b.id) return { pos = b.pos + sum }"),
	"a crowd's data":   crowdScript("return m.t > 2.5 and { data = { sum = sum }, vel = b.data.sum } or { vel = sum }"),
}

// crowdScript has enough bodies for a rule to take them by place, and changes their number.
func crowdScript(ending string) string {
	return `m = sim.world{ dt = 1, bounds = { min = vec(0, 0), max = vec(60, 60), mode = "wrap" } }
		local function add() m:body{ pos = vec(math.random(), math.random()) * 60, vel = vec(math.random(), 0) } end
		for _ = 1, 2050 do add() end
		local function rule(b)
			local sum = vec(0, 0)
			for other, offset in m:near(b, 1) do sum = sum / 2 + offset + other.vel end
			` + ending + `
		end
		m:rule(rule)
		for frame = 1, 5 do
			if frame % 2 == 0 then add() add() else m:bodies()[frame]:remove() end
			print(pcall(m.step, m))
		end
		report(); show(math.random())
		`
}

const bodyPrelude = `local m = sim.world{}
local function show(...) for _, x in ipairs{ ... } do io.write(string.format("%.17g ", x)) end end
local function report()
	for _, b in ipairs(m:bodies()) do show(b.id, b.x, b.y, b.z, b.vx, b.vy, b.vz, b.mass, b.charge, b.radius or 0, b.restitution, b.fixed and 1 or 0) end
end
local function try(fn, good, bad) print(pcall(function() for _ = 1, 3 do fn(good) end fn(bad) end)) end
`

func TestCompiledBodiesMatchTheInterpreter(t *testing.T) {
	for name, source := range bodyScripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want, _ := transcript(t, bodyPrelude+source, Options{NoCompile: true})
			if !strings.HasSuffix(want, "<nil>") {
				t.Fatalf("the script failed: %s", want[max(len(want)-500, 0):])
			}
			for _, options := range []Options{{Threads: 3, eager: true}, {Threads: 1, eager: true, portable: true}} {
				got, compiled := transcript(t, bodyPrelude+source, options)
				if got != want {
					t.Errorf("compiled:    %.2000s\ninterpreted: %.2000s", got, want)
				}
				if !compiled && strings.Contains(source, "compiled =") {
					t.Error("it was not compiled")
				}
			}
		})
	}
}
