local expect = require("expect")
local near, equal = expect.near, expect.equal

local function spring(options)
  options = options or {}
  options.state = options.state or { x = 1, v = 0 }
  options.rate = options.rate or function(_, s) return { v = -s.x, x = s.v } end
  return sim.ode(options)
end

local m

local function returning(result) return function() spring{ rate = function() return result end }:step() end end

--- a state is read, written, printed and walked by name or place
m = spring()
m.state.v = 2
m.state[1] = 3
equal(tostring(m), "ODE (t = 0, dt = 0.01, rk4) {x = 3, v = 2}")
local seen = ""
for name, value in pairs(m.state) do seen = seen .. name .. value end
for i, value in ipairs(m.state) do seen = seen .. i .. value end
equal(seen .. #m.state, "x3v213222")
m.state = { v = 1, x = 0 }
m:run(1)
near(m.state.x, math.sin(1), 1e-9)
local other = spring()
other.state = m.state
m:reset()
equal(m.state[2], 1)
near(other.state.v, math.cos(1), 1e-9)

--- a list state is also an array
m = sim.ode{ state = data.linspace(1, 3, 3), rate = function(_, s) return -data.array(s) end }
equal(tostring(m.state), "{1, 2, 3}")
local kept = data.array(m.state)
m:run(1)
near(m.state:sum(), 6 / math.exp(1), 1e-9)
m.state = kept
equal(m.state[3], 3)
expect.error("runs from 1 to 3", function() return m.state[4] end)

--- a faulty write changes nothing
m = spring()
expect.error('is missing "v"', function() m.state = { x = 5 } end)
expect.error("v must be a finite number, not NaN", function() m.state = { x = 5, v = 0 / 0 } end)
expect.error('x must be a number, not', function() m.state.x = "5" end)
expect.error('no field "vx"', function() m.state.vx = 5 end)
equal(m.state.x, 1)

--- a faulty start is explained
expect.error("the state is empty", function() spring{ state = {} } end)
expect.error("sim.ode: state.pos must be a finite number", function() spring{ state = { pos = "here" } } end)
expect.error("sim.ode: state must be a table", function() spring{ state = { 1, v = 2 } } end)
expect.error("rate", function() sim.ode{ state = { 1 } } end)

--- a faulty result is told which variable
expect.error('missing "v"', returning{ x = 1 })
expect.error('has "z", which is not a variable', returning{ x = 1, v = 1, z = 1 })
expect.error('a number for "v", not', returning{ x = 1, v = "fast" })
expect.error("an entry with no name", returning{ 1, 2 })
expect.error("returned nothing; end it with return { x = …, v = … }", returning(nil))
expect.error("must be a table like { x = …, v = … }, not", returning(3))
for text, result in pairs{ ["missing entry [2]"] = { 1 }, ["[3], but the state is a list of 2"] = { 1, 2, 3 } } do
  expect.error(text, function() spring{ state = { 1, 0 }, rate = function() return result end }:step() end)
end

--- a faulty result points at the function
m = sim.ode{
  state = { prey = 1 },
  rate = function() return { pray = 1 } end, -- error: did you mean "prey"?
}
m:step()

--- a misspelt read is caught
spring{ rate = function(_, s) return { x = s.vel, v = 0 } end }:step() -- error: rate reads "vel", which is not

--- inside the rate the model reads as the stage
local stages = 0
m = spring{ rate = function(t, s)
  equal(m.t, t)
  equal(m.state.x, s.x)
  equal(s[2], s.v)
  stages = stages + 1
  return { x = s.v, v = -s.x }
end }
m:step(2)
equal(stages, 8)
equal(m:stats().evaluations, 8)

--- only events and hooks write the state
m = spring{ rate = function() m.state.x = 0 end }
expect.error("cannot change the state", function() m:step() end)
m.rate = function(_, s) s.v = 7 return { x = 0, v = 0 } end
expect.error("rate changed v", function() m:step() end)
m = spring()
m:record{ x = function() m.state.x = 0 return 0 end }
expect.error("recorded or watched cannot change", function() m:step() end)

--- a Lua variable or a new rate changes the law inside a step
local k = 0
m = sim.ode{ state = { 0 }, dt = 0.1, rate = function() return { k } end }
m:at(1.05, function() k = 2 end)
m:at(1.55, function() m.rate = function() return { 4 } end end)
m:run(2)
near(m.state[1], 2.8, 1e-14)
m:reset()
m:run(1)
near(m.state[1], 2, 1e-14)

--- looking does not disturb a noisy rate
local function walk(watched)
  m = sim.ode{ state = { 0 }, seed = 5, rate = function() return { math.random() } end }
  if watched then m:every(0.003, function() end) end
  m:run(1)
  return m.state[1]
end
equal(walk(true), walk(false))

--- velocities are needed, and checked
expect.error('give the equation velocities = { x = "v" }', function() spring{ integrator = "verlet" } end)
expect.error('velocities names "w"', function() spring{ velocities = { x = "w" } } end)
expect.error("v comes twice", function() spring{ velocities = { x = "v", v = "x" }, state = { v = 0, x = 0 } } end)
local heavy = spring{ velocities = { x = "v" }, rate = function(_, s) return { x = s.v / 2, v = -s.x } end }
heavy:step()
heavy.integrator = "leapfrog"
expect.error("promises that the rate of x is v", function() heavy:step() end)
local list = sim.ode{
  state = { 0, 1 }, velocities = { [2] = 1 }, integrator = "yoshida4",
  rate = function(_, s) return { -s[2], s[1] } end,
}
list:run(1)
near(list.state[2], math.cos(1), 1e-8)

--- a map counts from 0, and may change or keep its argument
local history = {}
m = sim.map{ state = { total = 0 }, next = function(n, s)
  history[n + 1] = s
  s.total = s.total + n
  return s
end }
m:step(5)
equal(tostring(m), "Map (t = 5, dt = 1) {total = 10}")
equal(history[3].total, 3)
expect.error("takes no integrator", function() m.integrator = "rk4" end)

--- a map that overflows keeps its last state
m = sim.map{ state = { size = 2 }, next = function(_, s) return { size = s.size ^ 2 } end }
expect.error("size became infinite in the step from t = 9", function() m:step(20) end)
equal(m.state.size, 2 ^ 512)
