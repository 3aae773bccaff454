local expect = require("expect")

local function birth_and_death(options)
  options.state, options.seed = { X = 10 }, 3
  options.reactions = {
    { propensity = options.birth or function() return 20 end, change = { X = 1 } },
    { propensity = function(_, s) return 0.5 * s.X end, change = { X = -1 } },
  }
  options.birth = nil
  return sim.reactions(options)
end

local function counter(propensity, dt)
  return sim.reactions{ state = { n = 0 }, dt = dt or 10, seed = 1, reactions = { { propensity = propensity, change = { n = 1 } } } }
end

-- The count at t = 10 is Poisson's.
local function has_poisson_count(m, mean)
  local result = m:ensemble{ repeats = 200, duration = 10, measure = function() return m.state.n end }
  expect.near(result.mean:last(), mean, 4 * math.sqrt(mean / 200))
  expect.near(result.std:last() ^ 2 / mean, 1, 0.42)
end

local function path(m)
  local log = m:record({ X = function() return m.state.X end }, { every = "step" })
  m:run(10)
  return log
end

--- immigration and death follow the master equation, compiled
local birth = function() return 20 end
local m = birth_and_death{ dt = 1, birth = birth }
local result = m:ensemble{ repeats = 2000, duration = 4, measure = function() return m.state.X end }
for i, t in ipairs(result.t) do
  local p = math.exp(-t / 2)
  local variance = 40 * (1 - p) + 10 * p * (1 - p)
  expect.near(result.mean[i], 10 * p + 40 * (1 - p), 4 * math.sqrt(variance / 2000))
  expect.near(result.std[i] ^ 2, variance, 0.13 * variance)
end
assert(sim.explain(birth))
m:run(1)
expect.equal(m:stats().evaluations, m:stats().steps + 1) -- since no propensity uses the time

--- the path has the same bits whatever the frames, and whatever hooks draw
local want = path(birth_and_death{ dt = 10 })
assert(#want > 300)
for _, dt in ipairs{ 0.003, 0.7 } do
  local m = birth_and_death{ dt = dt }
  m:on("update", function() math.random() end)
  m:every(0.11, function() end)
  local got = path(m)
  expect.equal((got.t - want.t):abs():max() + (got.X - want.X):abs():max(), 0)
  expect.equal(m:stats().steps, #got - 1)
end

--- with a propensity that varies it is the same to within the quadrature
local function seasons(t) return 20 * (1 + math.sin(3 * t)) end
local want, got = path(birth_and_death{ dt = 10, birth = seasons }), path(birth_and_death{ dt = 0.013, birth = seasons })
expect.equal((got.X - want.X):abs():max(), 0)
expect.near((got.t - want.t):abs():max(), 0, 1e-8)

--- a propensity that varies with time is integrated, however it learns the time
has_poisson_count(counter(function(t) return t * t / 10 end), 100 / 3)
has_poisson_count(counter(function(t) return t > 7.03 and t < 7.13 and 50 or 0 end), 5)
has_poisson_count(counter(function(t) return 10 - t end, 0.1), 50)
has_poisson_count(counter(function(t) return (function() return t / 10 end)() end), 5)
local m
m = counter(function() return m.t end)
has_poisson_count(m, 50)

--- so is one that an event changes
local m
m = counter(function() return m.data.rate end)
m.data.rate = 0
m:at(2.5, function() m.data.rate = 4 end)
m:at(5, function() m.data.rate = 1 end)
has_poisson_count(m, 15)

--- an event falls on the very reaction, also one that is undone within the frame
local log = path(birth_and_death{ dt = 10 })
local m, times = birth_and_death{ dt = 10 }, {}
m:when(function() return m.state.X - 35.5 end, function() times[#times + 1] = m.t end, { direction = 1 })
m:run(10)
local rises = 0
for i = 2, #log do
  if log.X[i - 1] == 35 and log.X[i] == 36 then
    rises = rises + 1
    expect.equal(times[rises], log.t[i])
  end
end
assert(rises > 2 and rises == #times)

--- the time until the last of five atoms decays is a sum of exponentials
local m = sim.reactions{ state = { 5 }, dt = 100, reactions = { { propensity = function(_, s) return s[1] end, change = { -1 } } } }
m:when(function() return m.state[1] end, function() m:stop() end)
local result = m:ensemble{ repeats = 2000, duration = 100, measure = function() return m.t end }
expect.near(result.mean:last(), 137 / 60, 4 * result.sem:last())

--- counts may be an array
local hops = {}
for i = 1, 3 do
  hops[i] = { propensity = function(_, s) return s.u[i] end, change = { u = { [i] = -1, [i % 3 + 1] = 1 } } }
end
local m = sim.reactions{ state = { u = { 3000, 0, 0 } }, reactions = hops, dt = 1 }
m:run(10)
expect.equal(m.state.u:sum(), 3000)
expect.near(m.state.u[2], 1000, 4 * math.sqrt(3000 * 2 / 9))
assert(m:draw())

--- a run goes on from a checkpoint bit for bit, and differs under a new seed
for _, birth in ipairs{ function() return 20 end, function(t) return 20 + t end } do
  local m, heir = birth_and_death{ dt = 0.3, birth = birth }, birth_and_death{ dt = 0.3, birth = birth }
  m:run(2)
  m:save("counts")
  local want = path(m)
  heir:restore("counts")
  expect.equal((path(heir).t - want.t):abs():max(), 0)
  heir = birth_and_death{ dt = 0.3, birth = birth }
  heir:restore("counts")
  heir.seed = 4
  assert(path(heir).t[2] ~= want.t[2])
end

--- a negative propensity names its line
counter(function(t) return 3 - t end):run(5) -- error: at t = 3, but it is a chance in unit time

--- a negative count names the reaction
local m = sim.reactions{ state = { X = 3 }, reactions = {
  { propensity = function(_, s) return s.X end, change = { X = -2 } }, -- error: reactions[1] would take X from 1 to -1
} }
m:run(100)

--- what is not a whole count is refused
local function made(state, change, propensity)
  return function()
    sim.reactions{ state = state, reactions = { { propensity = propensity or function() return 1 end, change = change } } }:run(1)
  end
end
expect.error("math.floor", made({ X = 1.5 }, { X = 1 }))
expect.error("from 0 to", made({ X = -1 }, { X = 1 }))
expect.error("a change must be a whole number", made({ X = 1 }, { X = 0.5 }))
expect.error('"x", which is not a variable', made({ X = 1 }, { x = 1 }))
expect.error("a table by index", made({ X = { 1, 2 } }, { X = 1 }))
expect.error("from 1 to 2", made({ X = { 1, 2 } }, { X = { [3] = 1 } }))
expect.error("is a return missing", made({ X = 1 }, { X = 1 }, function() end))
expect.error("is NaN", made({ X = 0 }, { X = 1 }, function(_, s) return s.X / s.X end))
expect.error("cannot change the state", made({ X = 1 }, { X = 1 }, function(_, s) s.X = 2 return 1 end))
expect.error("cannot draw random numbers", made({ X = 1 }, { X = 1 }, function() return math.random() end))
expect.error("grow without limit", made({ X = 1 }, { X = 1 }, function(_, s) return 1e3 * s.X ^ 4 end))
expect.error("no reactions", function() sim.reactions{ state = { X = 1 }, reactions = {} } end)
local m = birth_and_death{}
expect.error("math.floor", function() m.state.X = m.state.X / 4 end)
expect.error("no integrator", function() m.integrator = "rk4" end)
