local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error

--- time is counted, not summed
local world = sim.world{ dt = 0.1 }
world:step(1000)
equal(world.t, 1000 * 0.1)
equal(world.frame, 1000)

--- round-off makes no sliver of a frame
for _, case in ipairs{ { 0.1, 0.3, 3 }, { 0.01, 0.07, 7 }, { 1 / 60, 90, 5400 }, { 1e-15, 3e-14, 30 }, { 86400, 3.1536e7, 365 } } do
  local world = sim.world{ dt = case[1] }
  world:run(case[2])
  equal(world.frame, case[3])
  equal(world.t, case[2])
end

--- many short runs are one long run
local function fall(runs)
  local world = sim.world{ gravity = vec(0, -9.8), integrator = "euler", dt = 0.1 }
  local ball = world:body{}
  for _ = 1, runs do world:run(30 / runs) end
  equal(world.frame, 300)
  return ball.y
end
equal(fall(100), fall(1))

--- a short frame moves the origin
local world = sim.world{ dt = 0.3 }
local log = world:record{}
world:run(0.4)
world:step()
world.dt = 1
world:step()
for i, want in ipairs{ 0, 0.3, 0.4, 0.7, 1.7 } do near(log.t[i], want, 1e-15) end
world:run(0)
equal(#log, 5)
world:run(1e-13)
equal(#log, 6)

--- a hook can choose its frame's dt
local world = sim.world{}
world:on("preprocess_frame", function(m) m.dt = 2 ^ m.frame end)
world:step(3)
equal(world.t, 7)
world:reset()
equal(world.dt, 0.01)

--- hooks before the physics see the frame's starting time
local world, seen = sim.world{ dt = 1 }, {}
for _, phase in ipairs{ "preprocess_frame", "update", "postprocess_frame" } do
  world:on(phase, function(m) seen[#seen + 1] = m.t .. "/" .. m.frame end)
end
world:step()
equal(table.concat(seen, " "), "0/0 0/0 1/1")

--- stop ends a run after this frame, and the next run goes on
local world = sim.world{ dt = 1 }
world:on("update", function(m) if m.t == 2 then m:stop() end end)
world:run(10)
equal(world.t, 3)
world:stop()
world:run(2)
equal(world.t, 5)

--- modules run in dependency order, and close in reverse
local world, order = sim.world{}, ""
local function module(name, requires)
  local function note() order = order .. name end
  return world:use{ name = name, requires = requires, init = note, update = note, postprocess_simulation = note,
    cleanup_simulation = note, finish = note }
end
module("c", { "b", "a" })
module("a")
module("b", { "a" })
world:step()
world:finish()
world:finish()
equal(order, "abc" .. "abc" .. "abc" .. "cba" .. "cba")
fails("after finish()", function() world:step() end)

--- faults in modules are named
local world = sim.world{}
local lost = world:use{ name = "agents", requires = { "planer" } }
world:use{ name = "planner" }
fails('"agents" requires "planer"', function() world:step() end)
fails("already has", function() world:use{ name = "planner" } end)
lost:remove()
world:use{ name = "a", requires = { "b" } }
world:use{ name = "b", requires = { "a" } }
fails("a requires b requires a", function() world:step() end)
fails('did you mean "update"', function() world:use{ updat = print } end)
fails('did you mean "collision"', function() world:on("colision", print) end)

--- a module added late catches up
local world, order = sim.world{}, ""
world:step()
world:use{
  init = function() order = order .. "i" end,
  initialize_simulation = function() order = order .. "s" end,
  update = function() order = order .. "u" end,
}
world:step(2)
world:reset()
world:step()
equal(order, "isuusu")

--- a hook can remove itself or the next
local world, count = sim.world{}, 0
local first, second
first = world:on("update", function()
  count = count + 1
  first:remove()
  second:remove()
end)
second = world:on("update", function() count = count + 100 end)
world:step(3)
equal(count, 1)
world:reset()
equal(first.alive and second.alive, true)

--- a callback cannot run or reset its own model
local world = sim.world{}
world:on("update", function(m) m:reset() end)
fails("inside one of its own callbacks", function() world:step() end)
equal(world.t, 0)

--- reset rewinds state, and keeps settings and what was added from outside
local world = sim.world{ gravity = vec(0, -1) }
local ball, doomed, gone = world:body{ data = { hits = { 0 } } }, world:body{}, world:body{}
local hits, made = ball.data.hits, nil
world:on("init", function(m) ball.vx, m.data.score = 3, 1 end)
world:at(0.5, function(m)
  made = m:body{}
  doomed:remove()
  ball.mass, ball.color, hits[1], hits[2], m.data.score, m.data.extra = 5, "red", 7, 8, 2, true
  m.gravity = vec(0, -5)
end)
local log = world:record{ y = function() return ball.y end }
world:run(1)
local first = ball.y
gone:remove()
local late = world:body{ pos = vec(9, 9) }
late.vx = 2
ball.vz = 4
world:step()
world.rtol = 1e-3
world:reset()
equal(world.t, 0)
equal(#log, 0)
equal(ball.vel, vec(3, 0))
equal(ball.mass .. tostring(ball.color), "1nil")
equal(ball.data.hits, hits)
equal(#hits .. hits[1] .. world.data.score .. tostring(world.data.extra), "101nil")
equal(tostring(made.alive) .. tostring(doomed.alive) .. tostring(gone.alive), "falsetruefalse")
equal(late.pos, vec(9, 9))
equal(late.vx, 2)
equal(world.rtol, 1e-3)
equal(world.gravity, vec(0, -1))
world:run(1)
equal(ball.y, first)

--- the starting state can be edited after a reset
local world = sim.world{}
local ball = world:body{}
world:step()
world:reset()
ball.x = 5
world:reset()
world:step()
ball.x = 6
world:reset()
equal(ball.x, 5)

--- each model has its own random stream, which reset rewinds
local function walk(options, noisy)
  local world = sim.world(options)
  world:on("update", function(m) m.data.sum = (m.data.sum or 0) + math.random() end)
  if noisy then world:record{ noise = function() return math.random() end } end
  world:step(3)
  local sum = world.data.sum
  math.random()
  world:reset()
  world:step(3)
  equal(world.data.sum, sum)
  return sum
end
equal(walk{ seed = 4 }, walk({ seed = 4 }, true))
equal(walk{ seed = 4 } == walk{ seed = 5 }, false)
equal(walk{} == walk{}, false)

--- recording at an interval reads inside frames, and changes nothing
local function throw(every)
  local world = sim.world{ gravity = vec(0, -2), dt = 0.25, integrator = "rk4" }
  local ball = world:body{}
  world:drag{ quadratic = 1e-9 }
  local log = every and world:record({ y = function() return ball.y end }, { every = every })
  world:run(1)
  return ball.y, log, world:stats().evaluations
end
local y, log, evaluations = throw(0.1)
equal(#log, 11)
near(log.y[4], -0.09, 1e-9)
equal(y, (throw()))
equal(evaluations, 16)

--- a recording's mistakes are named, and leave whole rows
local world = sim.world{}
local ball = world:body{}
fails("record: columns.y must be a function", function() world:record{ y = ball.y } end)
fails("every belongs in a second table: write record({ y = fn }, { every = 0.5 })",
  function() world:record{ y = print, every = 0.5 } end)
fails("column t", function() world:record{ t = print } end)
local log = world:record{ x = function() return 1 end, pos = function(m) return m.t > 0 and ball.pos or 0 end }
fails('column "pos"', function() world:step() end)
equal(#log.x, 1)

--- pacing changes no result
local function paced(options)
  local world = sim.world{ gravity = vec(0, -9.8), integrator = "euler" }
  local ball = world:body{}
  local began = sim.clock()
  world:run(0.5, options)
  return ball.y, sim.clock() - began
end
local y, seconds = paced{ realtime = 10 }
equal(y, (paced()))
equal(seconds >= 0.05, true)

--- stats
local world = sim.world{ gravity = vec(0, -2), integrator = "rk4", dt = 0.3 }
world:plane{}
world:body{ pos = vec(0, 1) }
world:run(1.5)
local stats = world:stats()
equal(stats.frames .. " " .. stats.evaluations .. " " .. stats.collisions, "5 24 1")
equal(next(stats.approximations), nil)
equal(stats.seconds.total >= stats.seconds.physics, true)
world:reset()
equal(world:stats().collisions, 0)

--- an unset global does not pass for something left out
-- luacheck: read globals euler wrap frames mas
local world, mass = sim.world{}, nil
fails("integrator is given as global 'euler', which is nil", function() sim.world{ integrator = euler } end)
fails("mode is given as global 'wrap'", function() return sim.world{ bounds = { min = { 0, 0 }, max = { 1, 1 }, mode = wrap } } end)
fails("did you mean 'mass'?", function() world:body{ mass = mas } end)
fails("n is given as global 'frames'", function() world:step(frames) end)
fails("n is given as global 'frames'", function() world.step(world, frames) end)
fails("z is given as global 'frames'", function() return vec(1, 2, frames) end)
equal(world:body{ mass = mass, charge = nil }.mass, 1)

--- a script's own values go in data
local world = sim.world{}
local ball = world:body{}
fails("x.data.hits = ", function() ball.hits = 1 end)
fails("x.data.score = ", function() world.score = 1 end)
fails('did you mean "pos"? If not, keep your own values in its data table', function() ball.position = 1 end)

--- a forgotten return
local world = sim.world{}
world:record{ y = function() end }
fails("not nil; is a return missing?", function() world:step() end)
