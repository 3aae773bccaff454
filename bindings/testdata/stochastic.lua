-- Every tolerance on a statistic is about four standard errors.
local expect = require("expect")
local near, equal = expect.near, expect.equal

local function still() return { x = 0 } end
local function wiener(dt)
  return sim.ode{ state = { x = 0 }, dt = dt, seed = 1, rate = still, noise = function() return { x = 1 } end }
end
local function growth(integrator)
  return sim.ode{
    state = { x = 1 }, dt = 0.05, seed = 1, integrator = integrator,
    rate = still, noise = function(_, s) return { x = 0.5 * s.x } end,
  }
end
local function x(model) return model.state.x end

local m

--- the variance is t inside a frame and after a short one
m = wiener(1)
equal(m.integrator, "euler")
local result = m:ensemble{ repeats = 3000, duration = 1.3, every = 0.2, measure = x }
for i = 2, #result.t do near(result.std[i] ^ 2 / result.t[i], 1, 0.11) end
equal(sim.explain(m.noise), true)

--- a timer that edits the state leaves the path as it was
m = wiener(1)
local log = m:record({ x = x }, { every = 0.3 })
m:run(3)
local plain = log.x
m:reset()
m:every(0.6, function() m.state.x = m.state.x + 10 end)
m:run(3)
for i, value in ipairs(log.x) do near(value, plain[i] + 10 * math.floor((i - 1) / 2), 1e-12) end

--- so does a when, which fires on its zero
m = sim.ode{ state = { x = 0, count = 0 }, seed = 2, rate = function() return { x = 0, count = 0 } end, noise = function() return { x = 1 } end }
m:run(5)
local want = m.state.x
m:reset()
m:when(function() return m.state.x - want / 2 end, function()
  near(m.state.x, want / 2, 1e-12)
  m.state.count = m.state.count + 1
end)
m:run(5)
near(m.state.x, want, 1e-12)
equal(m.state.count % 2, 1)

--- watching changes nothing
for _, integrator in ipairs{ "euler", "milstein" } do
  local unwatched = growth(integrator)
  m = growth(integrator)
  m:record({ x = x }, { every = 0.007 })
  m:every(0.011, function() end)
  m:when(function() return m.state.x - 1.01 end, function() end)
  m:run(2)
  unwatched:run(2)
  equal(m.state.x, unwatched.state.x)
end

--- cutting every step keeps Itô's mean
m = sim.ode{
  state = { x = 1, flips = 0 }, dt = 0.1, seed = 1,
  rate = function() return { x = 0, flips = 0 } end, noise = function(_, s) return { x = s.x } end,
}
m:every(0.025, function() m.state.flips = m.state.flips + 1 end)
near(m:ensemble{ repeats = 1500, duration = 0.5, measure = x }.mean:last(), 1, 0.085) -- a straight path would give 1.2

--- an event that changes the noise takes effect at once
local sigma = 1
m = sim.ode{ state = { x = 0 }, dt = 1, rate = still, noise = function() return { x = sigma } end }
local frozen
m:at(0.4, function() sigma, frozen = 0, m.state.x end)
m:run(1)
equal(m.state.x, frozen)

--- each component and entry has its own W
m = sim.ode{
  state = { r = vec(0, 0), u = data.linspace(0, 0, 4000), calm = 1 }, seed = 1, dt = 0.5,
  rate = function(_, s) return { r = vec(0, 0), u = 0 * s.u, calm = 0 } end,
  noise = function() return { r = vec(1, 1), u = 2 } end,
}
m:run(1)
near(m.state.u:std(), 2, 0.09)
assert(m.state.r.x ~= m.state.r.y and m.state.r.z == 0 and m.state.calm == 1)

--- one number for a vec is all three components
m = sim.ode{ state = { r = vec(0, 0) }, rate = function() return { r = vec(0, 0) } end, noise = function() return { r = 1 } end }
m:step()
assert(m.state.r.z ~= 0)
expect.contains(expect.logged(), "wanders in z")

--- milstein follows the exact solution on the same path far more closely than euler
local w, euler, milstein = wiener(0.05), growth("euler"), growth("milstein")
local errors = { 0, 0 }
for seed = 1, 100 do
  for _, model in ipairs{ w, euler, milstein } do
    model:reset()
    model.seed = seed
    model:run(1)
  end
  local exact = math.exp(0.5 * w.state.x - 0.125)
  errors = { errors[1] + math.abs(euler.state.x - exact), errors[2] + math.abs(milstein.state.x - exact) }
end
assert(errors[2] < errors[1] / 8)

--- convergence gives the strong orders, also on steps that share no times
m = growth()
local study = m:convergence{ measure = x, duration = 1, repeats = 60, dts = { 0.07, 0.03, 0.013, 0.006 } }
near(study.orders.euler, 0.5, 0.15)
near(study.orders.milstein, 1, 0.15)
expect.contains(tostring(study), "Strong convergence")
equal(#study:table().sem, 8)
study:plot():save("strong.png")
local fresh = growth()
m:run(1)
fresh:run(1)
equal(m.state.x, fresh.state.x)

--- additive noise alone is exact
expect.contains(wiener(0.1):convergence{ measure = x, duration = 1, repeats = 5, dts = { 0.1, 0.05 } }.verdicts.euler, "exact")

--- milstein refuses noise that depends on another noisy variable
local function coupled(noise)
  return sim.ode{
    state = { x = 0, y = 0, z = 1 }, integrator = "milstein",
    rate = function() return { x = 0, y = 0, z = 1 } end, noise = noise,
  }
end
coupled(function(_, s) return { x = s.z * (1 + s.x), y = s.z } end):run(0.1)
for _, noise in ipairs{
  function(_, s) return { x = s.y, y = 1 } end,
  function(_, s) return { x = 1 + s.y, y = 1 } end,
  function(_, s) return { x = s.z, y = 1, z = 1 } end,
} do
  expect.error("milstein cannot step x at t = 0: its noise depends on another", function() coupled(noise):step() end)
end
local area = coupled(function(_, s) return { x = s.y, y = 1 } end)
local orders = area:convergence{ measure = x, duration = 1, repeats = 40, dts = { 1 / 4, 1 / 16, 1 / 64 } }.orders
near(orders.euler, 0.5, 0.15)
equal(orders.milstein, nil)

--- what has no meaning with noise is refused
m = wiener()
expect.error('rk4 assumes a smooth path', function() m.integrator = "rk4" end)
expect.error('dopri5 assumes a smooth path', function() growth("dopri5") end)
expect.error("use convergence", function() m:compare{ measure = x, duration = 1 } end)
expect.error("use convergence", function() m:trust{ measure = x, duration = 1 } end)
expect.error("exact gives one solution", function() m:convergence{ measure = x, duration = 1, exact = math.exp } end)
local quiet = sim.ode{ state = { x = 0 }, rate = still }
equal(quiet.noise, nil)
expect.error("only an equation with noise", function() quiet:convergence{ measure = x, duration = 1, repeats = 9 } end)
expect.error("made without noise", function() quiet.noise = still end)
for text, result_of_noise in pairs{
  ['what noise returns has "y"'] = { y = 1 }, ['a number for "x"'] = { x = "1" }, ["the noise of x became NaN"] = { x = 0 / 0 },
} do
  m.noise = function() return result_of_noise end
  expect.error(text, function() m:step() end)
end

--- a step near the limit of stability is left out of the order
m = sim.ode{ state = { x = 1 }, rate = function(_, s) return { x = -60 * s.x ^ 3 } end, noise = function() return { x = 0.1 } end }
near(m:convergence{ measure = x, duration = 0.1, repeats = 5, dts = { 0.02, 0.001, 0.0005 } }.orders.euler, 1, 0.15)

--- a world in a heat bath has no one true solution either
local world = sim.world{}
local bead = world:body{ vel = vec(1, 0) }
local bath = world:langevin{ kT = 1, linear = 1 }
local options = { measure = function() return bead.x end, duration = 1 }
for _, name in ipairs{ "compare", "convergence", "trust" } do
  expect.error("a heat bath gives other kicks", function() world[name](world, options) end)
end
bath.kT = 0
assert(world:trust(options).digits >= 3)

--- a fit to one random path is refused
local function fit(m, measure, setup)
  return m:fit{ t = { 0.1, 0.2, 0.3 }, y = { 0.9, 0.8, 0.7 }, guess = { k = 1 }, setup = setup or function() end, measure = measure }
end
local noisy = sim.ode{ state = { x = 1 }, rate = function(_, s) return { x = -s.x } end, noise = function() return { x = 1 } end }
expect.error("one random path", function() fit(noisy, function() return noisy.state.x end) end)
local host = sim.world{}
host:attach(noisy)
expect.error("one random path", function() fit(host, function() return noisy.state.x end) end)
local water = sim.world{}
local bead, bath = water:body{ vel = vec(1, 0) }, water:langevin{ kT = 1, linear = 1 }
local function setup(p) bath.linear = p.k end
expect.error("one random path", function() fit(water, function() return bead.vx end, setup) end)
bath.kT = 0
expect.near(fit(water, function() return bead.vx end, setup).params.k, 1.15, 0.05)

--- a draw inside noise brings a warning
sim.ode{ state = { x = 0 }, rate = function() return { x = 0 } end, noise = function() return { x = sim.random.normal() } end }:run(1)
expect.contains(expect.logged(), "noise draws a random number")
