local expect = require("expect")
local kT = 3

local function filled(options, count, body)
  options.seed = 1
  local world = sim.world(options)
  for i = 1, count do world:body(body and body(i) or { mass = 2 }) end
  return world
end

local function mean(world, of)
  local sum = 0
  for _, b in ipairs(world:bodies()) do sum = sum + of(b) end
  return sum / #world:bodies()
end

-- The mean over frames, after the first tenth.
local function average(world, duration, read)
  world:run(duration / 10)
  local log = world:record{ value = read }
  world:run(duration)
  return log.value:mean()
end

--- free bodies have the temperature and Einstein's diffusion, under any method and step
for _, integrator in ipairs{ "euler", "semi_implicit_euler", "verlet", "leapfrog", "rk4", "dopri5" } do
  for _, linear in ipairs{ 4, 40, 4e9 } do
    local world = filled({ dt = 0.1, integrator = integrator }, 1000)
    world:langevin{ kT = kT, linear = linear }
    local tau = 2 / linear
    world:run(2)
    local spread = 3 * kT / linear * (4 - tau * (3 - 4 * math.exp(-2 / tau)))
    expect.near(world:kinetic_energy() / 1000 / (1.5 * kT), 1, 0.1) -- four standard errors
    expect.near(mean(world, function(b) return b.pos:len2() end) / spread, 1, 0.1)
  end
end

--- at no temperature it is drag, whether the steps are long or short
for _, dt in ipairs{ 0.01, 0.5, 5 } do
  for _, integrator in ipairs{ "euler", "verlet" } do
    local world = sim.world{ dt = dt, gravity = vec(0, -10), integrator = integrator }
    local ball = world:body{ mass = 2, vel = vec(3, 0) }
    world:langevin{ kT = 0, linear = 4 }
    expect.near(ball.force, vec(-12, -20), 1e-12)
    world:run(10)
    expect.near(ball.x, 1.5, 0.02)
    expect.near(ball.y, -47.5, 0.5)
    expect.near(ball.vy, -5, 0.03)
  end
end

--- a trap holds kT/2 in each direction, and a flat world stays flat
for _, integrator in ipairs{ "semi_implicit_euler", "verlet" } do
  local world = filled({ dims = 2, dt = 0.1, integrator = integrator }, 50, function() return { mass = 0.2 } end)
  for _, b in ipairs(world:bodies()) do world:spring{ b, vec(0, 0), k = 4, length = 0 } end
  world:langevin{ kT = kT, linear = 2 }
  expect.near(average(world, 60, function() return world:energy() - world:kinetic_energy() end) / 50 / kT, 1, 0.05)
  expect.equal(mean(world, function(b) return math.abs(b.z) end), 0)
end

--- colliding bodies of unlike masses share the temperature, and the ledger balances
local world = filled({ dims = 2, dt = 0.2, bounds = { min = vec(0, 0), max = vec(10, 10) } }, 49, function(i)
  return { pos = vec(1 + 1.3 * (i % 7), 1 + 1.3 * math.floor((i - 1) / 7)), radius = 0.4, mass = 1 + i % 3 }
end)
world:langevin{ kT = kT, linear = 2, name = "water" }
expect.near(average(world, 200, function() return world:kinetic_energy() end) / 49 / kT, 1, 0.04)
local ledger = world:ledger()
expect.near(ledger.work.water, ledger.total, 1e-8)
expect.equal(next(world:stats().approximations), nil)

--- a rod takes away one degree of freedom, and keeps its length
local world = filled({ dt = 0.02 }, 40, function(i) return { pos = vec(i, 0), mass = i % 2 == 0 and 1 or 5 } end)
local bodies = world:bodies()
for i = 1, 39, 2 do world:rod{ bodies[i], bodies[i + 1] } end
world:langevin{ kT = kT, linear = 10 }
expect.near(average(world, 10, function() return world:kinetic_energy() end) / 20 / kT, 2.5, 0.12)
expect.near((bodies[1].pos - bodies[2].pos):len(), 1, 1e-9)
expect.near(world:ledger().script, 0, 1e-9)
expect.equal(next(world:stats().approximations), nil)

--- it acts only where it is asked to, and two baths give their weighted mean
local world = filled({ dt = 0.1 }, 2000, function() return { group = "wet" } end)
local dry = world:body{ vel = vec(1, 0) }
world:langevin{ kT = 1, linear = 30, on = "wet" }
world:langevin{ kT = 5, linear = 10, on = "wet" }
world:run(0.5)
expect.near(dry.pos, vec(0.5, 0), 1e-12)
expect.near((world:kinetic_energy() - 0.5) / 2000 / 1.5, 2, 0.15)

--- the force that a body reports is the one that the next frame gives it
local world = filled({ dt = 1e-4 }, 1)
local ball = world:bodies()[1]
world:langevin{ kT = kT, linear = 2 }
world:step(10)
expect.equal(ball:forces()[1].name, "langevin")
local force, before = ball.net_force, ball.vel
world:step()
expect.near(2 * (ball.vel - before) / 1e-4, force, 1e-3 * force:len())

--- a script's own loop can use that force
local world = filled({ dt = 0.02, integrator = "none" }, 500)
world:langevin{ kT = kT, linear = 2 }
world:on("update", function()
  local forces = {}
  for i, b in ipairs(world:bodies()) do forces[i] = b.force end
  for i, b in ipairs(world:bodies()) do b.vel = b.vel + forces[i] * 0.01 end
end)
world:run(3)
expect.near(world:kinetic_energy() / 500 / (1.5 * kT), 1, 0.15)

--- a run repeats after reset and restore, and watching does not change it
for _, linear in ipairs{ 1, 100, 1e6 } do
  local function make()
    local world = filled({}, 3)
    return world, world:langevin{ kT = kT, linear = linear }, world:bodies()[3]
  end
  local world, bath, ball = make()
  world:at(0.033, function() bath.kT = 1 end)
  world:step(5)
  world:save("bath")
  world:step(5)
  local want = ball.pos
  world:restore("bath")
  world:step(5)
  expect.equal(ball.pos, want)
  world:reset()
  expect.equal(bath.kT, kT)
  world:record({ x = function() return ball.x + ball.force.x end }, { every = 0.0037 })
  world:when(function() return ball.vx end, function() end)
  world:step(10)
  expect.equal(ball.pos, want)
  expect.near(world:ledger().integrator, 0, 1e-9)
end

--- what cannot be done is refused
local world = filled({ bounds = { min = vec(-1, -1, -1), max = vec(1, 1, 1) } }, 1)
expect.error("kT must be", function() world:langevin{ kT = -1, linear = 1 } end)
expect.error("linear", function() world:langevin{ kT = 1 } end)
local bath = world:langevin{ kT = 1, linear = 1e9 }
expect.error("or a mass of about 1e+07 kg", function() world:step() end)
bath.linear = 1
world:body{ mass = 0 }
expect.error("test particle", function() world:step() end)
