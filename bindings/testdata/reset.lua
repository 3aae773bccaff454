local expect = require("expect")

--- reset undoes what another model's callback did first
local cases = {
  function()
    local field = sim.field{ width = 8, height = 8 }
    field:add(2, 2, 10)
    return field, function() field:add(4, 4, 1) end, function() return field:sum() end
  end,
  function()
    local grid = sim.grid{ width = 8, height = 8, rule = function(cell) return cell end }
    grid:on("init", function() grid:set(1, 1, 10) end)
    return grid, function() grid:set(2, 2, grid:get(2, 2) + 1) end, function() return grid:get(2, 2) + 10 * grid:get(1, 1) end, 100
  end,
  function()
    local m = sim.ode{ state = { x = 10 }, rate = function() return { x = 0 } end }
    return m, function() m.state.x = m.state.x + 1 end, function() return m.state.x end
  end,
  function()
    local world = sim.world{}
    local b = world:body{ vel = vec(10, 0) }
    return world, function() b.vx = b.vx + 1 end, function() return b.vx end
  end,
  function()
    local world = sim.world{}
    return world, function() world:body{} end, function() return #world:bodies() end
  end,
  function()
    local world = sim.world{}
    for _ = 1, 10 do world:body{} end
    return world, function() world:bodies()[1]:remove() end, function() return -#world:bodies() end
  end,
  function()
    local world = sim.world{ gravity = vec(10, 0) }
    return world, function() world.gravity = world.gravity + vec(1, 0) end, function() return world.gravity.x end
  end,
  function()
    local world = sim.world{ data = { n = 10 } }
    return world, function() world.data.n = world.data.n + 1 end, function() return world.data.n end
  end,
  function()
    local world = sim.world{}
    local b = world:body{ data = { n = 10 } }
    return world, function() b.data.n = b.data.n + 1 end, function() return b.data.n end
  end,
}
for _, build in ipairs(cases) do
  for _, steps in ipairs{ true, false } do
    local other, change, read, start = build()
    start = start or read()
    local world = sim.world{}
    world:on("update", function()
      change()
      if steps then other:step() end
    end)
    for _ = 1, 3 do
      world:step(3)
      expect.near(read(), start + 3, 1e-12)
      world:reset()
      other:reset()
      expect.near(read(), start, 1e-12)
    end
  end
end

--- a hook can reset the other model as each run starts, so that studies repeat
local world, scent = sim.world{ dt = 0.25 }, sim.field{ width = 8, height = 8 }
world:on("initialize_simulation", function() scent:reset() end)
world:on("update", function()
  scent:add(4, 4, world.dt)
  scent:step()
end)
local study = world:compare{ measure = function() return scent:sum() end, exact = function(t) return t end, duration = 1 }
expect.near(study.errors.rk4, 0, 1e-14)
expect.equal(expect.logged(), "")

--- a callback that only reads another model's data leaves the script free to set it up
local world, other = sim.world{}, sim.world{ data = { k = 1 } }
world:on("update", function() return other.data.k end)
world:step()
other.data.k = 2
other:step()
other:reset()
expect.equal(other.data.k, 2)

--- a callback sets up a model for trial runs as a script would
local world, trial = sim.world{}, sim.world{}
local ball, heights = trial:body{}, {}
world:on("update", function()
  trial.gravity = vec(0, world.frame + 1)
  trial:reset()
  ball.y = 5
  for _ = 1, 2 do
    trial:run(2)
    heights[#heights + 1] = string.format("%.6f", ball.y)
    trial:reset()
  end
  local fresh = sim.world{}
  fresh:body{}
  fresh:step()
  fresh:reset()
  expect.equal(#fresh:bodies(), 1)
end)
world:step(2)
expect.equal(table.concat(heights, " "), "7.000000 7.000000 9.000000 9.000000")

--- studies and fits leave the rows of a recording until the next run or reset
local world = sim.world{ gravity = vec(0, -2), dt = 0.1 }
local ball = world:body{}
local function height() return ball.y end
local log = world:record{ y = height }
world:run(2)
world:compare{ measure = height, duration = 1 }
world:convergence{ measure = height, duration = 1 }
pcall(world.trust, world, { measure = function() error("slip") end, duration = 1 })
world:fit{ t = { 1, 2, 3 }, y = { 0, -2, -6.1 }, guess = 0.5, measure = height, setup = function(v) ball.vy = v end }
expect.equal(#log, 21)
expect.near(log.y:last(), -4, 1e-12)
world:run(0.5)
expect.equal(#log, 6)
world:trust{ measure = height, duration = 1 }
world:reset()
expect.equal(#log, 0)

--- state that one of the script's integrators keeps is noticed wherever it is listed
local previous
sim.integrator{ name = "two_step", step = function(f, t, y, dt)
  local now, before = f(t, y), previous
  previous = now
  return y + dt * (1.5 * now - 0.5 * (before or now))
end }
local decay = sim.ode{ state = { 1 }, rate = function(_, y) return { -y[1] } end }
decay:compare{ measure = function() return decay.state[1] end, duration = 1, integrators = { "euler", "two_step", "rk4" } }
expect.contains(expect.logged(), "two answers with two_step")
