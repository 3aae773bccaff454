local expect = require("expect")

local function walker(options)
  options = options or {}
  options.state = { x = 0 }
  options.next = function(_, s) return { x = s.x + 2 * math.random(0, 1) - 1 } end
  local m = sim.map(options)
  return m, function() return m.state.x end
end

--- a walk spreads as the root of the time, and the statistics are those of the finals
local m, x = walker()
local result = m:ensemble{ repeats = 4000, duration = 25, measure = x }
expect.equal(#result.t, 26)
expect.equal(#result.finals, 4000)
for i, t in ipairs(result.t) do
  expect.near(result.std[i], math.sqrt(t), 0.05 * math.sqrt(t))
  expect.near(result.mean[i], 0, 4 * result.sem[i])
end
expect.near(result.mean:last(), result.finals:mean(), 1e-12)
expect.near(result.std:last(), result.finals:std(), 1e-12)
expect.near(result.sem:last(), result.finals:std() / math.sqrt(4000), 1e-12)
expect.contains(tostring(result), "standard error")
expect.equal(#result.notes, 0)

--- it follows the model's seed, and each repeat can be run alone
local m, x = walker{ seed = 3 }
local function finals() return m:ensemble{ repeats = 20, duration = 100, measure = x } end
local result = finals()
expect.equal((finals().finals - result.finals):abs():max(), 0)
m.seed = result.seeds[7]
m:run(100)
expect.equal(x(), result.finals[7])
assert((finals().finals - result.finals):abs():max() > 0)

--- it leaves the stream and the recordings as they were, also after an error
local m, x = walker()
m:on("init", function() m.data.drawn = math.random() end)
local log = m:record{ x = x }
m:run(400)
local want = log.x
m:ensemble{ repeats = 3, duration = 5, measure = x }
expect.equal(#log, 401)
expect.error("in repeat 1 of the ensemble", function() m:ensemble{ duration = 5, measure = function() return 1 / (m.t - 3) end } end)
m:run(400)
expect.equal((log.x - want):abs():max(), 0)

--- rows need not fall on frames, and the last is at the duration
local world = sim.world{ dt = 0.3 }
local ball = world:body{}
world:on("initialize_simulation", function() ball.vx = math.random() end)
local result = world:ensemble{ duration = 1, every = 0.4, measure = function() return ball.x end }
expect.near((result.t - data.array{ 0, 0.4, 0.8, 1 }):abs():max(), 0, 1e-15)
expect.near((result.mean - result.t * result.mean:last()):abs():max(), 0, 1e-12)
expect.near(result.mean:last(), 0.5, 4 * result.sem:last())
expect.equal(#world:ensemble{ duration = 1, measure = function() return ball.x end }.t, 5)

--- a repeat that stops keeps its last value: a walk leaves ±4 after 16 steps on average
local m, x = walker()
m:when(function() return math.abs(x()) - 4 end, function() m:stop() end)
local result = m:ensemble{ repeats = 2000, duration = 1000, every = 500, measure = function() return m.t end }
expect.near(result.mean:last(), 16, 4 * result.sem:last())
expect.contains(result.notes[1], "2000 of the 2000 repeats stopped")

--- a small spread about a large mean keeps its digits
local m, x = walker()
local near, far = m:ensemble{ duration = 9, measure = x }, m:ensemble{ duration = 9, measure = function() return 1e9 + x() end }
expect.near(far.std:last(), near.std:last(), 1e-6)

--- repeats that cannot differ, or that share state, are pointed out
local m = walker()
local drawn = math.random()
expect.contains(m:ensemble{ duration = 2, measure = function() return drawn end }.notes[1], "initialize_simulation")
m:on("update", function() drawn = drawn + math.random() end)
m:ensemble{ duration = 2, measure = function() return drawn end }
expect.contains(expect.logged(), "not independent")

--- what cannot be run is refused
local m, x = walker()
local function refused(part, options)
  options.measure, options.duration = options.measure or x, options.duration or 10
  expect.error(part, function() m:ensemble(options) end)
end
refused("from 2 to", { repeats = 1 })
refused("whole frames", { every = 0.5 })
refused("whole frames", { duration = 2.5 })
refused("give a larger every", { duration = 1e8 })
refused("would not finish", { duration = 1e6, repeats = 1e6 })
refused("for a vec, a component", { measure = function() return vec(1, 2) end })
