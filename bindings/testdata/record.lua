local expect = require("expect")
local near, equal = expect.near, expect.equal

local function comet(integrator)
  return sim.ode{
    state = { r = vec(1.9, 0), v = vec(0, math.sqrt(0.1 / 1.9)) }, integrator = integrator, dt = 2,
    rate = function(_, s) return { r = s.v, v = -s.r / s.r:len() ^ 3 } end,
  }
end

local function planet(options)
  options.integrator, options.dt, options.rtol = "dop853", 5, 1e-11
  local world = sim.world(options)
  local body = world:body{ pos = vec(1, 0), vel = vec(0, 1) }
  world:force(function(b) return -b.pos / b.pos:len() ^ 3 end)
  return world, body
end

--- each step has a row, and recording them changes nothing
for _, integrator in ipairs{ "dopri5", "dop853", "radau5" } do
  local m, unwatched = comet(integrator), comet(integrator)
  local log = m:record({}, { every = "step" })
  m:run(7)
  unwatched:run(7)
  equal(m.state.r, unwatched.state.r)
  equal(m:stats().steps, unwatched:stats().steps)
  equal(#log, m:stats().steps + 1)
  near(log.step:sum(), 7, 1e-13)
  assert(log.step:min() > 0 and log.step:max() > 20 * log.step:min())
  equal(log:plot().ylog, true)
  equal(log:plot{ ylog = false }.ylog, false)
end

--- the counts of steps explain the evaluations
local m = comet("dopri5")
m.rtol = 1e-5
m:run(20)
local stats = m:stats()
assert(stats.rejected > 0)
equal(stats.evaluations, 6 * (stats.steps + stats.rejected) + stats.frames)
m:save("steps.checkpoint")
m:reset()
equal(m:stats().steps + m:stats().rejected, 0)
m:restore("steps.checkpoint")
equal(m:stats().rejected, stats.rejected)

--- a step that an event cuts ends there
local decay = sim.ode{ state = { n = 1 }, dt = 1, rate = function(_, s) return { n = -s.n } end }
local rows = decay:record({ n = function() return decay.state.n end }, { every = "step" })
decay:at(0.25, function() end)
decay:at(1.5, function() decay.state.n = 7 end)
decay:at(2.5, function() decay:stop() end)
decay:run(5)
equal(rows.t, data.array{ 0, 1, 1.5, 2, 2.5 })
equal(rows.n[3], 7)
equal(decay:stats().steps, 4)

--- worlds and maps have steps too
local orbit = planet{}
local map = sim.map{ state = { 1 }, next = function(_, s) return s end }
for _, model in ipairs{ orbit, map } do
  local log = model:record({}, { every = "step" })
  model:run(10)
  equal(#log, model:stats().steps + 1)
  assert(#log > 10)
end

--- a world under dop853 is as accurate inside its steps, with or without impacts to look for
for _, walled in ipairs{ false, true } do
  local world, body = planet{}
  if walled then world:plane{ point = vec(0, -5), normal = vec(0, 1) } end
  local log = world:record({ off = function() return (body.pos - vec.polar(1, world.t)):len() end }, { every = 0.013 })
  world:run(5)
  near(log.off:max(), 0, 1e-9)
  assert(walled or world:stats().steps < 40)
end

--- a removed recording keeps its rows
local clock = sim.map{ state = { 1 }, next = function(_, s) return s end }
local kept, paused = clock:record{}, clock:record{ remove = function() return 1 end }
clock:step(2)
kept:remove()
kept:remove()
clock:step(2)
equal(paused.remove:sum(), 5)
clock:reset()
clock:step()
equal(#kept, 3)
expect.error("not a model's recording", function() data.table{ x = { 1 } }:remove() end)

--- one that a callback removes is back after a reset
local ticker = sim.map{ state = { 1 }, next = function(_, s) return s end }
local ticks = ticker:record{}
ticker:at(3, function() ticks:remove() end)
for _ = 1, 2 do
  ticker:reset()
  ticker:step(5)
  equal(ticks.t, data.array{ 0, 1, 2 })
end

--- a removed body gives blanks
local world = sim.world{ dt = 1 }
local ball, other = world:body{ vel = vec(1, 0) }, world:body{ pos = vec(0, 1) }
local log = world:record{
  x = function() return ball.x end,
  forces = function() return #ball:forces() end,
  near = function() return world:near(ball, 9) and 1 end,
  y = function() return other.y end,
}
world:at(1.5, function() ball:remove() end)
world:run(3)
equal(log.x:mean(), 0.5)
local file = assert(io.open(log:save("blanks.csv")))
expect.contains(file:read("*a"), "\n2,,,,1\n")
file:close()
log:plot():save("blanks.png")
equal(expect.logged(), "")

--- any other error in a recorded function still stops the run
local broken = sim.world{}
broken:record{ x = function() error("this Body was removed") end } -- error: was removed
broken:step()
