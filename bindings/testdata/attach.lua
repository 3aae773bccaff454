local expect = require("expect")
local kinds = dofile("lib/kinds.lua")
local equal, near = expect.equal, expect.near

local function pasture(mode)
  return sim.world{ dims = 2, dt = 1, seed = 1, bounds = { min = vec(-4, 10), max = vec(4, 12), mode = mode } }
end

local function decay(options)
  options.state, options.rate = { x = 1 }, function(_, s) return { x = -s.x } end
  return sim.ode(options)
end

--- each kind follows each other kind through runs, resets and checkpoints
for _, host_kind in ipairs{ "points", "named_ode", "named_map", "field" } do
  for _, make in pairs(kinds) do
    local function pair()
      local host, part = kinds[host_kind](), make()
      host.m:attach(part.m)
      return host, part
    end
    local host, part = pair()
    local alone = make()
    host.m:step(3)
    host.m:save("pair")
    host.m:step(2)
    if part.m.frame == 5 and part.m.t ~= host.m.t then alone.m:step(5) else alone.m:run(host.m.t) end
    equal(part.m.t, alone.m.t)
    near(part.read(), alone.read(), 1e-5)
    local later = part.read()
    host.m:reset()
    equal(part.m.t, 0)
    host.m:step(5)
    equal(part.read(), later)
    host, part = pair()
    host.m:restore("pair")
    host.m:step(2)
    equal(part.read(), later)
  end
end

--- the attached model moves after the physics and before postprocess_frame, also in a short frame
local world, ode, grid, seen = sim.world{ dt = 0.25 }, decay{ dt = 0.1 }, sim.grid{}, {}
world:attach(ode)
ode:attach(grid)
world:on("update", function() seen[#seen + 1] = ode.t end)
world:on("postprocess_frame", function() seen[#seen + 1] = ode.t end)
local log = ode:record{ x = function() return ode.state.x end }
world:run(0.6)
equal(table.concat(seen, " "), "0 0.25 0.25 0.5 0.5 0.6")
equal(grid.frame, 7)
equal(#log, 8)
near(ode.state.x, math.exp(-0.6), 1e-6)

--- a model attached late keeps its distance until a reset, and a removed one is free
local world, ode = sim.world{}, decay{}
world:run(1)
local link = world:attach(ode)
world:run(1)
near(ode.t, 1, 1e-12)
world:reset()
world:at(0.505, function() link:remove() end)
world:run(1)
near(ode.t, 0.5, 1e-12)
world:reset()
assert(link.alive and ode.t == 0)
link:remove()
ode:run(2)
world:reset()
equal(ode.t, 2)

--- a loop of the script's own takes whole steps
local world, loop = sim.world{ dt = 0.1 }, sim.world{ dt = 0.25, integrator = "none" }
world:attach(loop)
world:step(4)
equal(loop.frame, 1)
world:step(6)
equal(loop.frame, 4)

--- what cannot be attached, and what only the host may do
local a, b, c = sim.world{}, decay{}, sim.grid{}
a:attach(b)
b:attach(c)
expect.error("to itself", function() a:attach(a) end)
expect.error("attached to this one already", function() a:attach(b) end)
expect.error("attached to another already", function() a:attach(c) end)
expect.error("one way only", function() c:attach(a) end)
expect.error("run that one instead", function() c:step() end)
expect.error("reset that one instead", function() b:reset() end)
expect.error("save that one instead", function() b:save("part") end)
expect.error("study that one instead", function() b:trust{ duration = 1, measure = function() return 1 end } end)
expect.error("must be a model", function() a:attach({}) end)
expect.error("leave them out", function() a:attach(decay{}, { min = vec(0, 0), max = vec(1, 1) }) end)
expect.error("both min and max", function() a:attach(sim.grid{}, { min = vec(0, 0) }) end)
expect.error("unbounded grid", function() a:attach(sim.grid{}, { min = vec(0, 0), max = vec(1, 1) }) end)
expect.error("below max", function() a:attach(sim.grid{ width = 2, height = 2 }, { min = vec(0, 0), max = vec(1, 0) }) end)
a:save("three")
expect.error("number of attached models is 1", function() sim.world{}:restore("three") end)
local used = decay{}
used:step()
sim.world{}:attach(used)
expect.contains(expect.logged(), "has already run to t = 0.01")

--- a stop or an error of the attached model ends the run, and it catches up afterwards
local world, ode = sim.world{ dt = 1 }, decay{}
world:attach(ode)
ode:at(1.5, function() ode:stop() end)
world:run(5)
assert(world.t == 2 and ode.t == 1.5)
local hook = ode:on("update", function() assert(ode.t < 3.2, "enough") end)
expect.error("enough", function() world:run(3) end)
hook:remove()
world:run(1)
assert(world.t == 5 and ode.t == 5)
near(ode.state.x, math.exp(-5), 1e-9)

--- its events see what the host's hooks do, and its lifecycle is the host's
local world, grid, seen = sim.world{ dt = 1 }, sim.field{ width = 2, height = 2 }, {}
world:attach(grid)
world:on("update", function() grid:add(1, 1, 1) end)
grid:when(function() return grid:sum() - 2.5 end, function() seen[#seen + 1] = "full" end)
for _, phase in ipairs{ "init", "initialize_simulation", "cleanup_simulation", "finish" } do
  grid:on(phase, function() seen[#seen + 1] = phase end)
end
world:step(4)
world:finish()
equal(table.concat(seen, " "), "init initialize_simulation full cleanup_simulation finish")

--- trust sees the error of an attached equation
local world, ode = sim.world{ dt = 0.1 }, decay{ dt = 0.01, integrator = "euler" }
world:attach(ode)
local verdict = world:trust{ duration = 1, measure = function() return ode.state.x end }
equal(verdict.digits, 2) -- 0.99^100 is 0.3660, and 1/e is 0.3679
assert(ode.dt == 0.01 and ode.t == 0)

--- another seed for the host gives the attached model other draws
local function noisy() return sim.map{ seed = 5, state = { x = 0 }, next = function() return { x = math.random() } end } end
local world, map, alone = sim.world{ seed = 1 }, noisy(), noisy()
world:attach(map)
local function draw(seed)
  world.seed = seed
  world:reset()
  world:step(3)
  return map.state.x
end
alone:step(3)
equal(draw(1), alone.state.x)
assert(draw(2) ~= draw(1) and draw(2) ~= draw(3) and draw(2) == draw(2))
equal(draw(1), alone.state.x)

--- an ensemble varies an attached grid, whenever that was attached
for _, late in ipairs{ false, true } do
  local world, coins = sim.world{ dt = 1 }, sim.grid{ width = 10, height = 10, rule = function() return math.random(0, 1) end }
  local function attach() world:attach(coins) end
  if late then world:on("initialize_simulation", attach) else attach() end
  local heads = world:ensemble{ repeats = 400, duration = 1, measure = function() return coins:sum() end }
  near(heads.mean:last(), 50, 1)
  near(heads.std:last(), 5, 0.7)
end

--- drawing the host must not change the attached model
local world, grid = pasture(), sim.grid{ width = 4, height = 2 }
world:attach(grid)
local hook = world:on("draw", function() grid:set(1, 1, 1) end)
expect.error("must not change the model", function() world:draw() end)
hook:remove()
world:on("draw", function() grid.data.drawn = true end)
expect.error("must not write to the data", function() world:draw() end)
assert(grid:sum() == 0 and not grid.data.drawn)

--- cells cover the bounds, with the first row at the top
local world, grid = pasture(), sim.grid{ width = 4, height = 2 }
grid:fill(function(x, y) return 10 * y + x end)
expect.error("call world:attach", function() grid:get(vec(1, 1)) end)
world:attach(grid)
equal(grid:get(vec(-3.9, 11.9)), 11)
equal(grid:get(vec(-4, 10)), 21)
equal(grid:get(vec(4, 12)), 14)
equal(grid:get(vec(0, 11)), 13)
local sheep = world:body{ pos = vec(1.9, 10.1) }
grid:set(sheep, 7)
grid:add(sheep, 2)
equal(grid:get(3, 2), 9)
expect.error("cover x from -4 to 4 and y from 10 to 12", function() grid:get(vec(5, 11)) end)
expect.error("another world", function() grid:get(sim.world{}:body{}) end)
expect.error("x, y, or one body or vec", function() grid:get(sheep, 1) end)
expect.error("x, y and the value", function() grid:set(1, 1) end)
expect.error("y must be a whole number", function() grid:set(1, 1.5, 1) end)
local open, lost = sim.world{}, sim.grid{ width = 2, height = 2 }
open:attach(lost)
expect.error("no bounds in x and y", function() lost:get(vec(0, 0)) end)

--- a gradient is in the world's units and directions, right up to a wall
local world, heat = pasture(), sim.field{ width = 16, height = 20 }
world:attach(heat)
heat:fill(function(column, row) return 3 * (-4 + (column - 0.5) / 2) - 5 * (12 - (row - 0.5) / 10) end)
near(heat:sample(vec(1.23, 10.77)), 3 * 1.23 - 5 * 10.77, 1e-12)
for _, point in ipairs{ vec(1.23, 10.77), vec(-4, 10), vec(3.9, 11.99) } do near(heat:gradient(point), vec(3, -5), 1e-11) end
near(heat:gradient(8, 10), vec(1.5, 0.5), 1e-12)
equal(heat:sample(vec(4.1, 11)), 0)
heat:clear()
heat:add(vec(4, 12), 1)
equal(heat:get(16, 1), 1)

--- wrapped bounds have no seam, and a region may be part of them
local world, scent, plot = pasture("wrap"), sim.field{ width = 8, height = 2 }, sim.field{ width = 2, height = 2, edges = "dead" }
world:attach(scent)
world:attach(plot, { min = vec(0, 10), max = vec(1, 11) })
scent:add(vec(4, 11.5), 1)
assert(scent:get(1, 1) == 0.5 and scent:get(8, 1) == 0.5)
equal(scent:get(vec(4.5 + 16, 9.5)), 0.5)
near(scent:gradient(vec(-2.5, 11.5)), vec(-0.25, 0), 1e-15)
plot:add(vec(8.75, 10.25), 1)
equal(plot:get(2, 2), 1)
equal(plot:sample(vec(3, 11)), 0)

--- a force that reads a field is compiled, and sees each frame's field
local world, hill = sim.world{ dims = 2, dt = 0.1 }, sim.field{ width = 10, height = 10, evaporation = 0.5 }
world:attach(hill, { min = vec(-5, -5), max = vec(5, 5) })
hill:fill(function(_, row) return row end)
local ball = world:body{}
local function downhill(b) return -hill:gradient(b) end
world:force(downhill)
world:step(3)
near(ball.vel, vec(0, 0.1 * (1 + 0.5 + 0.25)), 1e-12)
assert(sim.explain(downhill))

--- pictures of a world hold its cells, and take their options
local world, grid = pasture(), sim.grid{ width = 4, height = 2, palette = { "white", "green" }, rule = function(cell) return cell end }
local function drawn(options)
  world:draw(options):save("pasture.svg")
  local file = assert(io.open("pasture.svg"))
  local svg = file:read("*a")
  file:close()
  return svg
end
expect.error("none lies under this world", function() world:draw{ palette = "heat" } end)
local link = world:attach(grid)
local bare = drawn{}
expect.contains(bare, "<image")
grid:set(1, 1, 1)
assert(drawn{} ~= bare)
expect.contains(drawn{ states = { "soil", "clover" } }, "clover")
expect.contains(drawn{ view = "3d", palette = "heat", limits = { 0, 5 } }, "<image")
equal(world:animate("pasture.gif", { duration = 2, size = { 200, 160 } }), 3)
grid:set(1, 1, 7)
drawn{}
expect.contains(expect.logged(), "no colour for some values, such as 7")
link:remove()
assert(not drawn{}:find("<image"))

--- trust does not take an attached model's wait for the end of a frame for an error
local host, part = sim.world{ dt = 0.1 }, decay{ dt = 0.1, integrator = "rk4" }
host:attach(part)
local verdict = host:trust{ duration = 1, measure = function() return part.state.x end }
equal(verdict.horizon, nil)
host:run(1)
near(verdict.error / (part.state.x - math.exp(-1)), 1, 0.01)

--- a world over a field can be studied
local world = pasture("wrap")
world:attach(sim.field{ width = 4, height = 2 })
local walker = world:body{ pos = vec(0, 11), vel = vec(1, 0) }
assert(world:trust{ duration = 2, measure = function() return walker.x end }.digits >= 12)
