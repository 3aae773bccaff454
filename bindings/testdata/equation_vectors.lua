local expect = require("expect")
local near, equal = expect.near, expect.equal

local function kepler(options)
  options.state = { r = vec(1, 0), v = vec(0, 1) }
  options.rate = function(_, s) return { r = s.v, v = -s.r / s.r:len() ^ 3 } end
  return sim.ode(options)
end

-- Masses between walls, in their lowest mode.
local n = 20
local mode = data.linspace(1, n, n):map(function(i) return math.sin(math.pi * i / (n + 1)) end)
local omega = 2 * math.sin(math.pi / (2 * n + 2))
local function chain(_, s)
  local x, a = s.x, {}
  for i = 1, #x do a[i] = (i > 1 and x[i - 1] or 0) - 2 * x[i] + (i < #x and x[i + 1] or 0) end
  return { x = s.v, v = a }
end

local m

--- a state of vecs is stepped compiled, and gives the bits of its components
m = kepler{}
local flat = sim.ode{ state = { x = 1, y = 0, u = 0, w = 1 }, rate = function(_, s)
  local cube = vec(s.x, s.y):len() ^ 3
  return { x = s.u, y = s.w, u = -s.x / cube, w = -s.y / cube }
end }
equal(tostring(m.state), "{r = vec(1, 0, 0), v = vec(0, 1, 0)}")
m:run(2)
flat:run(2)
equal(m.state.r, vec(flat.state.x, flat.state.y))
near(m.state[2], vec(-math.sin(2), math.cos(2)), 1e-8)
equal(#m.state, 2)
equal(sim.explain(m.rate), true)

--- a state of arrays is stepped compiled
m = sim.ode{ state = { x = mode, v = 0 * mode }, rate = chain, velocities = { x = "v" }, integrator = "yoshida4", dt = 0.05 }
m:run(10)
near((m.state.x - mode * math.cos(10 * omega)):abs():max(), 0, 1e-8)
equal(sim.explain(chain), true)

--- arrays take arithmetic, and an array that was read stays as it was
m = sim.ode{ state = { k = 2, u = { 1, 2, 3 } }, rate = function(_, s) return { k = 0, u = -s.k * s.u } end }
local before = m.state.u
m:run(1)
near(m.state.u[3], 3 * math.exp(-2), 1e-8)
equal(before[3], 3)

--- a list may hold vecs, and a map may too
m = sim.map{ state = { vec(1, 0), 0, { 1, 1 } }, next = function(_, s)
  s[1], s[2], s[3] = s[1]:rotate(math.pi / 2), s[2] + 1, { s[3][2], s[3][1] + s[3][2] }
  return s
end }
m:step(6)
near(m.state[1], vec(-1, 0), 1e-14)
equal(m.state[3][2], 21)
expect.error("state[2] must be a finite number", function() m.state[2] = 1 / 0 end)

--- they are written, reset and restored
m = kepler{}
m.state.v = { 0, 1.2 }
m:run(1)
m:save("orbit.checkpoint")
m:run(1)
local copy = kepler{}
copy.state = { r = vec(1, 0), v = vec(0, 1.2) }
copy:restore("orbit.checkpoint")
copy:run(1)
equal(copy.state.r, m.state.r)
m:reset()
equal(m.state.v, vec(0, 1.2))

--- a wrong kind or size is explained
local function returning(result)
  return function() sim.ode{ state = { r = vec(1, 0), u = { 1, 2, 3 } }, rate = function() return { r = result.r, u = result.u } end }:step() end
end
expect.error('must have a vec for "r", not 0', returning{ r = 0, u = { 1, 2, 3 } })
expect.error('an array of 3 numbers for "u", not one of 2', returning{ r = vec(0, 0), u = data.array{ 1, 2 } })
expect.error('an array of 3 numbers for "u", not 0', returning{ r = vec(0, 0), u = 0 })
expect.error("the rate of u[2] became NaN", returning{ r = vec(0, 0), u = { 1, 0 / 0, 3 } })
expect.error("r must be a vec, not 1", function() kepler{}.state.r = 1 end)
expect.error("r.y must be a finite number", function() kepler{}.state.r = vec(0, 0 / 0) end)
expect.error("state.u must be a finite number, a vec, or an array", function() sim.ode{ state = { u = {} }, rate = chain } end)
expect.error("pairs x, which is an array of 2 numbers, with v, which is a vec", function()
  sim.ode{ state = { x = { 1, 2 }, v = vec(0, 0) }, rate = chain, velocities = { x = "v" } }
end)
expect.error("rate changed r", function()
  sim.ode{ state = { r = vec(1, 0) }, rate = function(_, s) s.r = 2 * s.r return s end }:step()
end)

--- pictures name a component or an array
m = kepler{}
m:run(1)
local path = m:draw()
equal(path.xlabel .. path.ylabel .. tostring(path.equal), "r.xr.ytrue")
equal(m:draw{ x = "t", y = "v.y" }.ylabel, "v.y")
expect.error('x names r, which is a vec; name one of its numbers, such as "r.x"', function() m:draw{ x = "r" } end)
m = sim.ode{ state = { x = mode, v = 0 * mode }, rate = chain }
equal(m:draw().ylabel .. m:draw{ y = "v" }.ylabel, "x[i]v[i]")
