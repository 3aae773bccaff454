local expect = require("expect")
local adaptive = { "dopri5", "radau5" }

--- a jump in time is crossed, early or late, at any scale
for _, name in ipairs(adaptive) do
  for _, case in ipairs{ { 0.503, 5 }, { 4000.3, 5 }, { 0.503, 5e9 }, { 7.25, 5e-19 } } do
    local on, volts = case[1], case[2]
    local m = sim.ode{ state = { v = 0 }, integrator = name, dt = on / 7,
      rate = function(t, s) return { v = ((t > on and volts or 0) - s.v) / 1e-3 } end }
    m:run(on + 1e-3)
    expect.near(m.state.v / volts, 1 - math.exp(-1), 1e-7)
  end
end

--- a jump that the state meets is crossed, however far from the origin
for _, name in ipairs(adaptive) do
  for _, edge in ipairs{ 0, 1, 1e3, 1e6 } do
    local m = sim.ode{ state = { x = edge - 0.3217, q = 0 }, integrator = name,
      rate = function(_, s) return { x = 1, q = s.x > edge and 1e6 or 0 } end }
    m:run(1)
    expect.near(m.state.q / 1e6, 1 - 0.3217, 1e-8)
  end
end

--- an ion crosses the edges of a field
for _, name in ipairs(adaptive) do
  local world = sim.world{ integrator = name, dt = 1e-6 }
  local ion = world:body{ pos = vec(-0.05, 0), vel = vec(5e4, 0) }
  world:force(function(b) return vec(0, b.x > 0 and b.x < 0.25 and 1e12 or 0) end)
  world:run(1e-5)
  expect.near(ion.vy, 1e12 * 0.25 / 5e4, 1e-2)
end

--- a rate that sets in smoothly from nothing
for _, name in ipairs(adaptive) do
  for power = 1, 7, 3 do
    local m = sim.ode{ state = { 0 }, integrator = name, rate = function(t) return { math.max(0, t - 1.003) ^ power } end }
    m:run(2.003)
    expect.near(m.state[1], 1 / (power + 1), 1e-9)
  end
end

--- a pole is no jump, and nor is a rate that sends the state straight back
for _, name in ipairs(adaptive) do
  local pole = sim.ode{ state = { x = 1 }, integrator = name, rate = function(_, s) return { x = -1 / s.x } end }
  expect.error("the step shrank", function() pole:run(1) end)
  expect.near(pole.t, 0.5, 1e-6)
end
local dry = sim.ode{ state = { v = 0.503 }, integrator = "dopri5", rate = function(_, s) return { v = s.v > 0 and -1 or 1 } end }
expect.error("dry friction", function() dry:run(1) end)

--- each variable is followed at its own size
for _, name in ipairs(adaptive) do
  for _, size in ipairs{ 1e-40, 1e-19, 1e19 } do
    local m = sim.ode{ state = { slow = 1, q = size }, integrator = name, dt = 10,
      rate = function(_, s) return { slow = 0, q = -s.q } end }
    m:run(10)
    expect.near(m.state.q / size / math.exp(-10), 1, 1e-6)
  end
  local driven = sim.ode{ state = { volts = 5, q = 0 }, integrator = name, dt = 10,
    rate = function(t) return { volts = 0, q = 1e-19 * math.cos(5 * t) } end }
  driven:run(10)
  expect.near(driven.state.q / 1e-19, math.sin(50) / 5, 1e-7)
end

--- so is a world of atomic size
for _, name in ipairs(adaptive) do
  local world = sim.world{ integrator = name, dt = 10 }
  local atom = world:body{ pos = vec(1e-15, 0) }
  world:force(function(b) return -b.pos end)
  world:run(10)
  expect.near(atom.x / 1e-15, math.cos(10), 1e-6)
end

--- an atol that is given is absolute
local function evaluations(atol)
  local m = sim.ode{ state = { 1e-19 }, integrator = "dopri5", dt = 10, atol = atol, rate = function(_, s) return { -s[1] } end }
  m:run(10)
  expect.equal(m.atol, 1e-12)
  return m:stats().evaluations
end
assert(evaluations(1e-12) < evaluations(nil) / 5)

--- a variable that is only round-off does not set the steps
for _, name in ipairs(adaptive) do
  local function cost(noise)
    local m = sim.ode{ state = { x = 1, v = 0, y = 0, u = 0 }, integrator = name, dt = 1,
      rate = function(_, s) return { x = s.v, v = -s.x, y = s.u, u = noise * (s.x * 0.1 + s.x * 0.2 - s.x * 0.3) } end }
    m:run(20)
    expect.near(m.state.x, math.cos(20), 1e-7)
    return m:stats().evaluations
  end
  assert(cost(1) < 4 * cost(0), cost(1) .. " evaluations against " .. cost(0))
end

--- a chain that starts at rest costs no more than ten times as much as with an absolute tolerance
local function cost(atol)
  local state = { 1 }
  for i = 2, 30 do state[i] = 0 end
  local m = sim.ode{ state = state, integrator = "dopri5", dt = 0.1, atol = atol, rate = function(_, s)
    local rate = {}
    for i = 1, 30 do rate[i] = (i > 1 and s[i - 1] or 0) - s[i] end
    return rate
  end }
  m:run(10)
  expect.near(m.state[3], 50 * math.exp(-10), 1e-10)
  return m:stats().evaluations
end
assert(cost(nil) < 10 * cost(1e-12), cost(nil) .. " evaluations against " .. cost(1e-12))

--- trust judges a flight far shorter than dt
for _, case in ipairs{ { "dopri5", 1 }, { "radau5", 1e-4 }, { "rk4", 1e-5 } } do
  local world = sim.world{ integrator = case[1] }
  local ion = world:body{ vel = vec(5e4, 0) }
  world:force(function(b) return vec(0, 1e9 - 1e3 * b.vy) end)
  world:when(function() return ion.x - 0.5 end, function() world:stop() end)
  local trust = world:trust{ measure = function() return ion.y end, duration = case[2] }
  assert(trust.digits >= 5, tostring(trust))
end

--- a state that starts at rest, but for round-off in its rate, stays there cheaply
for _, name in ipairs(adaptive) do
  local first = sim.ode{ state = { 0 }, integrator = name, dt = 1, rate = function(_, s) return { 0.1 + 0.2 - 1.7 * (s[1] + 0.3 / 1.7) } end }
  local second = sim.ode{ state = { 0, 0 }, integrator = name, dt = 1,
    rate = function(_, s) return { s[2], 0.1 + 0.2 - 1.7 * (s[1] + 0.3 / 1.7) } end }
  for _, m in ipairs{ first, second } do
    m:run(20)
    expect.near(m.state[1], 0, 1e-14)
    assert(m:stats().evaluations < 50000, name .. " " .. m:stats().evaluations)
  end
end

--- a tiny variable that starts at zero is followed beside a huge one
for _, integrator in ipairs{ "dopri5", "radau5" } do
  local m = sim.ode{ state = { atoms = 6e23, x = 0, v = 0 }, integrator = integrator, dt = 0.1,
    rate = function(_, s) return { atoms = 0, x = s.v, v = 1e-15 - 1e4 * s.x } end }
  m:run(1)
  expect.near(1e19 * m.state.x, 1 - math.cos(100), 1e-6)
end

--- Newton's method does not chase the round-off in a rate that ought to be zero
for speed = 1, 20 do
  local m = sim.ode{ state = { x = 0, v = 0, a = 1 }, integrator = "radau5", dt = 0.1,
    rate = function(_, s) return { x = s.v, v = math.sin(s.a) ^ 2 + math.cos(s.a) ^ 2 - 1, a = speed / 4 } end }
  m:run(10)
  expect.near(m.state.x, 0, 1e-12)
end
