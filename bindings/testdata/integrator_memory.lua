local expect = require("expect")
local near, equal = expect.near, expect.equal

local function oscillator(integrator, rate, dt)
  return sim.ode{ state = { x = 1, v = 0 }, velocities = { x = "v" }, integrator = integrator, dt = dt or 0.01, rate = rate }
end
local function spring(_, s) return { x = s.v, v = -s.x } end

local function cost(m)
  m:step(100)
  return m:stats().evaluations
end

sim.integrator{ name = "two_step", step = function(f, t, y, dt, memory)
  local now = f(t, y)
  local before = memory.slope or now
  memory.slope = now
  return y + dt * (1.5 * now - 0.5 * before)
end }

local m

--- split methods call a rate that computes with no velocity only as often as they must
local calls
local function counted(_, s)
  calls = calls + 1
  local x, v = s.x, s.v
  local rates = { x = v }
  if x > 0 then rates.v = -math.sin(x) else rates.v = -x end
  return rates
end
for integrator, want in pairs{ verlet = 101, leapfrog = 100, yoshida4 = 300, adams_bashforth2 = 101 } do
  calls = 0
  equal(cost(oscillator(integrator, counted)), want)
  near(calls, want, 1)
end
equal(cost(sim.ode{ state = { 1, 0 }, velocities = { 2 }, integrator = "verlet", rate = function(_, s) return { s[2], math.sin(s[1]) } end }), 101)

--- a rate that uses a velocity in any way keeps the second order
local function drag(v) return -0.5 * v end
local function whole(s) return -s.x - 0.5 * s.v end
local key = "v"
for i, rate in ipairs{
  function(_, s) return { x = s.v, v = -s.x + drag(s.v) } end,
  function(_, s) return { x = s.v, v = whole(s) } end,
  function(_, s) return { x = s.v, v = -s.x - 0.5 * s[key] } end,
  function(_, s) return { x = s.v, v = -s.x - 0.5 * s[2] } end,
  function(_, s) return { x = s.v, v = -s.x - 0.5 * m.state.v } end,
  function(_, s) local d = { x = s.v }; d.v = -s.x - 0.5 * d.x; return d end,
  function(_, s) local d = {}; local e = d; d.x = s.v; d.v = -s.x - 0.5 * e.x; return d end,
  function(t, s) local u = 0; if t >= 0 then u = s.v end; return { x = s.v, v = -s.x - 0.5 * u } end,
  function(_, s) local function u() return s.v end; return { x = s.v, v = -s.x - 0.5 * u() } end,
} do
  for _, integrator in ipairs{ "verlet", "leapfrog" } do
    m = oscillator(integrator, rate, 0.001)
    m:run(1)
    local w = math.sqrt(15) / 4
    assert(math.abs(m.state.x - math.exp(-0.25) * (math.cos(w) + 0.25 / w * math.sin(w))) < 1e-6, i)
  end
end

--- a remembered rate is dropped when the law changes between frames, however that happens
for _, integrator in ipairs{ "verlet", "adams_bashforth2" } do
  local push
  local function pushed(_, s) return { x = s.v, v = push } end
  local function check(model, run)
    push = 0
    run(model)
    near(model.state.v, 0.5, 1e-12)
  end
  check(oscillator(integrator, pushed, 0.125), function(model) model:run(0.5); push = 1; model:run(0.5) end)
  for _, time in ipairs{ 0.5, 0.55 } do
    check(oscillator(integrator, pushed, 0.125), function(model) model:at(time, function() push = 1 end); model:run(time + 0.5) end)
  end
  check(oscillator(integrator, pushed, 0.125), function(model)
    model:on("update", function() push = model.frame % 2 end)
    model:run(1)
  end)
  m = oscillator(integrator, function(_, s) return { x = s.v, v = m.frame % 2 } end, 0.125)
  check(m, function(model) model:run(1) end)
  local function kicked(name)
    local model = oscillator(name, function(_, s) return { x = s.v, v = math.random() } end)
    model.seed = 1
    model:step(20)
    return model.state.v
  end
  near(kicked(integrator), kicked("rk4"), 1e-14)
end

--- adams_bashforth2 keeps its order through events, edits and short frames
local function error_at(dt)
  m = oscillator("adams_bashforth2", spring, dt)
  m:every(0.37, function() m.state.x, m.state.v = -m.state.x, -m.state.v end)
  for _ = 1, 10 do m:run(0.1503) end
  return math.abs(m.state.x - math.cos(m.t))
end
near(math.log(error_at(0.002) / error_at(0.001)) / math.log(2), 2, 0.1)

--- a run is the same whole, frame by frame, watched, reset and restored
for _, integrator in ipairs{ "verlet", "adams_bashforth2", "two_step" } do
  for _, make in ipairs{
    function()
      local model = oscillator(integrator, function(t, s) return { x = s.v, v = math.cos(t) - s.x } end)
      return model, function() return model.state.x end
    end,
    function()
      local world = sim.world{ integrator = integrator }
      local ball = world:body{ pos = vec(1, 0) }
      world:force(function(b) return -b.pos end)
      return world, function() return ball.x end
    end,
  } do
    local model, x = make()
    model:step(40)
    model:save("memory.checkpoint")
    model:step(60)
    local want = x()
    model:reset()
    model:every(0.013, function() end)
    for _ = 1, 100 do model:step() end
    equal(x(), want)
    model, x = make()
    model:restore("memory.checkpoint")
    model:step(60)
    equal(x(), want)
  end
end

--- multistep methods are second order in a world
local world = sim.world{}
local ball = world:body{ pos = vec(1, 0) }
world:force(function(b) return -b.pos end)
local orders = world:convergence{
  measure = function() return ball.x end, exact = math.cos, duration = 2, integrators = { "adams_bashforth2", "two_step" },
}.orders
near(orders.adams_bashforth2, 2, 0.1)
near(orders.two_step, 2, 0.1)

--- a script's memory lasts until the state jumps
local count
sim.integrator{ name = "counting", step = function(f, t, y, dt, memory)
  memory.count = (memory.count or 0) + 1
  count = memory.count
  return y + dt * f(t, y)
end }
m = oscillator("counting", spring)
m:step(3)
m.dt = 0.02
m:run(0.03)
equal(count, 5)
m.state.x = 2
m:step(2)
equal(count, 2)
m:at(m.t + 0.01, function() m.state.x = 1 end)
m:step(3)
equal(count, 3)
m:reset()
m:step()
equal(count, 1)

--- a memory that no checkpoint can hold is named
sim.integrator{ name = "hoarding", step = function(f, _, y, _, memory) memory.f = f return y end }
m = oscillator("hoarding", spring)
m:step()
expect.error("the integrator's memory.f is of type function", function() m:save("memory.checkpoint") end)
