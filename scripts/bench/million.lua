-- The time to add a million bodies under gravity. With some steps, the process's peak size shows what a body takes.
local bench = require("bench")
local kind = sim.param("bodies", "points", { choices = { "points", "masses", "spheres", "data", "spin" } })
local steps = sim.param("steps", 0)

local world = sim.world{ gravity = vec(0, -9.8) }
local add = ({
  points = function(pos) world:body{ pos = pos } end,
  masses = function(pos) world:body{ pos = pos, mass = 1 + bench.uniform() } end,
  spheres = function(pos) world:body{ pos = pos, radius = 0.1 } end,
  data = function(pos) world:body{ pos = pos, radius = 0.1, data = { age = 0 } } end,
  spin = function(pos) world:body{ pos = pos, radius = 0.1, spin = 1 } end,
})[kind]

local seconds = bench.time(function()
  for i = 1, 1e6 * bench.scale do add(vec(i % 1000, math.floor(i / 1000))) end
end)
world:step(steps)
bench.report(seconds, world:count())
