local expect = require("expect")
local equal, near = expect.equal, expect.near

local g = 10

local function named(body)
  local entries, sum = {}, vec(0, 0)
  for _, entry in ipairs(body:forces()) do
    entries[entry.name] = entry
    sum = sum + entry.force
  end
  near(sum, body.net_force, 1e-12)
  return entries
end

--- the script's own loop is the only thing that moves a body
local world = sim.world{ integrator = "none", dt = 0.1, gravity = vec(0, -g) }
world:plane{ point = vec(0, -1) }
local ball = world:body{ mass = 2, vel = vec(1, 0), trail = true }
local idle = world:body{ pos = vec(0, 5), vel = vec(1, 1), radius = 0.1, spin = 3 }
world:on("update", function()
  ball.vel = ball.vel + ball.force / ball.mass * world.dt
  ball.pos = ball.pos + ball.vel * world.dt
end)
local heights = world:record{ y = function() return ball.y end }
world:run(1)
near(ball.pos, vec(1, -5.5), 1e-12)
equal(idle.pos, vec(0, 5))
equal(idle.rotation.angle, 0)
near(heights.y[6], -1.5, 1e-12)
local study = world:convergence{
  measure = function() return ball.y end, exact = function(t) return -5 * t ^ 2 end, duration = 1, dts = { 0.1, 0.05, 0.025 },
}
near(study.orders.none, 1, 1e-6)
equal(study.orders.rk4, nil)

--- with no exact answer, a loop is measured against itself at a finer step
for order, drift in ipairs{ 0, 0.5 } do
  local world = sim.world{ integrator = "none" }
  local bob = world:body{ pos = vec(1, 0) }
  world:on("update", function()
    bob.x = bob.x + drift * bob.vx * world.dt
    bob.vx = bob.vx - bob.x * world.dt
    bob.x = bob.x + (1 - drift) * bob.vx * world.dt
  end)
  local spec = { measure = function() return bob.x end, duration = 2 }
  near(world:convergence(spec).orders.none, order, 0.05)
  world:run(2)
  local wrong = math.abs(bob.x - math.cos(2))
  near(world:trust(spec).error / wrong, 1, 0.1)
end

--- under none a run is whole frames, and events, emitters and checkpoints work
local function build()
  local world = sim.world{ integrator = "none", dt = 0.1 }
  local ball = world:body{ vel = vec(1, 0) }
  world:emitter{ rate = 10, vel = vec(0, 1) }
  world:on("update", function() ball.x = ball.x + ball.vx * world.dt end)
  world:at(0.25, function() ball.vx = 2 end)
  return world, ball
end
local world, ball = build()
local passed
world:when(function() return ball.x - 0.6 end, function() passed = world.t end)
world:run(0.97)
near(world.t, 1, 1e-12)
near(ball.x, 0.3 + 1.4, 1e-12)
equal(#world:bodies(), 11)
equal(world:bodies()[2].y, 0)
near(passed, 0.45, 0.051)
world, ball = build()
world:run(0.5)
world:save("none")
local heir, twin = build()
heir:restore("none")
heir:run(0.5)
near(twin.x, 1.7, 1e-12)
expect.error("use sim.map", function() sim.ode{ state = { 1 }, rate = function() return { 0 } end, integrator = "none" } end)

--- a loop can use the force of a rod, and may be measured at second order
local world = sim.world{ integrator = "none", dt = 0.01 }
world:body{ fixed = true }
local planet = world:body{ pos = vec(1, 0), vel = vec(0, 1), mass = 0 }
world:gravitation{ G = 1 }
world:on("update", function()
  planet.vel = planet.vel + planet.acc * world.dt / 2
  planet.pos = planet.pos + planet.vel * world.dt
  planet.vel = planet.vel + planet.acc * world.dt / 2
end)
near(world:convergence{ measure = function() return planet.x end, exact = math.cos, duration = 2 }.orders.none, 2, 0.05)
local swing = sim.world{ integrator = "none", gravity = vec(0, -g) }
local bob = swing:body{ pos = vec(0, -1), vel = vec(2, 0) }
swing:rod{ bob, vec(0, 0) }
swing:step()
near(bob.acc, vec(0, 4), 1e-12)

--- a diagram has each force at its point
local world = sim.world{ dims = 2, gravity = vec(0, -g) }
world:plane{ friction = 0.5, restitution = 0 }
local crate = world:body{ pos = vec(0, 0.5), size = vec(2, 1), mass = 4 }
world:spring{ crate, vec(5, 0.75), at_a = vec(1, 0.25), k = 5, length = 2, name = "pull" }
for _ = 1, 2 do
  local on = named(crate)
  near(on.gravity.force, vec(0, -40), 1e-12)
  near(on.pull.force, vec(10, 0), 1e-6)
  near(on.pull.point, vec(1, 0.75), 1e-6)
  near(on.normal.force, vec(0, 40), 1e-6)
  near(on.friction.force, vec(-10, 0), 1e-6)
  near(on.normal.point, vec(10 * 0.75 / 40, 0), 1e-6) -- where the torques balance
  near(crate.acc, vec(0, 0), 1e-6)
  equal(#crate:forces(), 4)
  world:run(0.5)
end

--- forces between bodies are equal and opposite, and a fixed body has a support
local world = sim.world{ dims = 2, gravity = vec(0, -g) }
local table_top = world:body{ pos = vec(0, -0.5), size = vec(4, 1), fixed = true, mass = 5 }
local book = world:body{ pos = vec(1, 0.1), size = vec(0.4, 0.2), mass = 2 }
local door = world:body{ pos = vec(1, 3), size = vec(2, 0.1), mass = 3 }
world:joint{ "hinge", door, at = vec(0, 3) }
near(named(book).normal.force, vec(0, 20), 1e-9)
near(named(table_top).normal.force, vec(0, -20), 1e-9)
near(named(table_top).support.force, vec(0, 70), 1e-9)
equal(table_top.acc, vec(0, 0))
near(named(door).hinge.point, vec(0, 3), 1e-12)
near(door.acc, vec(0, -g / (1 + (4 + 0.01) / 12)), 1e-9)

--- reading forces does not disturb a run
local function final(look)
  local world = sim.world{ dims = 2, gravity = vec(0, -g) }
  world:wall{ curve = function(x) return vec(x, x ^ 2) end, range = { -2, 2 }, friction = 0.1, restitution = 0.3 }
  world:body{ pos = vec(1, 1) }
  world:body{ pos = vec(-0.5, 1), size = vec(0.3, 0.2) }
  world:body{ radius = 0.1, motion = function(t) return vec(0, 0.6 + 0.5 * math.cos(3 * t)) end }
  world:drag{ linear = 0.1 }
  local function read()
    for _, b in ipairs(look and world:bodies() or {}) do assert(b.acc and b:forces()) end
  end
  read()
  world:on("collision", read)
  world:on("postprocess_frame", read)
  world:run(2)
  return world:bodies()[1].pos + world:bodies()[2].pos
end
equal(final(true), final(false))

--- forces have names
local world = sim.world{ gravity = vec(0, -g) }
local a, b = world:body{ radius = 0.1 }, world:body{ pos = vec(1, 0), radius = 0.1 }
local drag, string = world:drag{ linear = 1 }, world:rod{ a, b, name = "string" }
world:spring{ a, b, k = 1 }
world:spring{ a, b, k = 2 }
equal(drag.name, "drag")
equal(tostring(string), "Rod: string")
equal(world:forces()[2], string)
expect.contains(tostring(world), "forces: gravity, drag, string (rod), spring × 2")
drag.name = "air"
drag.linear = 2
equal(named(a).air, nil)
equal(world:torque(function() return vec(0, 0, 0) end).name, "torque")
string:remove()
equal(#world:forces(), 4)
equal(world:forces()[1].name, "air")

--- work is split by name, through impacts and checkpoints
for _, integrator in ipairs{ "rk4", "dopri5" } do
  local function build()
    local world = sim.world{ integrator = integrator }
    world:plane{ point = vec(1, 0), normal = vec(-1, 0) }
    local ball = world:body{ vel = vec(3, 0) }
    world:force(function() return vec(1, 0) end, { name = "push", on = ball })
    world:drag{ linear = 0.5, on = ball }
    local bob = world:body{ pos = vec(-3, 0) }
    world:spring{ bob, vec(-5, 0), k = 4, length = 1, damping = 8, name = "damper" }
    local wheel = world:body{ pos = vec(-9, 0), radius = 1, inertia = 2 }
    world:joint{ "hinge", wheel, motor = { speed = 3, torque = 20 }, name = "engine" }
    return world, ball, bob
  end
  local first = build()
  first:run(1)
  first:save("work")
  local world, ball, bob = build()
  world:restore("work")
  world:run(1)
  local ledger = world:ledger()
  near(ledger.work.push, ball.x, 1e-9)
  near(ledger.work.drag, ball.speed ^ 2 / 2 - 4.5 - ball.x, 1e-6)
  near(ledger.work.damper, bob.speed ^ 2 / 2 + 2 * (bob.x + 4) ^ 2 - 2, 1e-6)
  near(ledger.work.engine, 9, 1e-6)
  near(ledger.work.push + ledger.work.drag + ledger.work.damper + ledger.work.engine, ledger.forces, 1e-12)
  expect.contains(tostring(ledger), "engine 9 J")
  world:reset()
  equal(world:ledger().work.push, 0)
end

--- a test particle orbits, bounces and attracts nothing
for _, method in ipairs{ "direct", "tree" } do
  local world = sim.world{ integrator = "rk4", dt = 0.005 }
  local sun, dust = world:body{}, world:body{ mass = 0, pos = vec(1, 0), vel = vec(0, 1) }
  world:gravitation{ G = 1, method = method }
  world:run(math.pi)
  near(dust.pos, vec(-1, 0), 1e-8)
  near(dust.acc, vec(1, 0), 1e-8)
  equal(sun.speed + world:energy() + world:momentum():len() + dust.force:len() + #dust:forces() + dust.mass, 0)
end
local world = sim.world{ gravity = vec(0, -g) }
world:plane{ restitution = 0.5 }
local dust = world:body{ mass = 0, pos = vec(0, 5) }
world:run(1.5)
near(dust.y, 1.25, 1e-9)
equal(world:ledger().impacts, 0)

--- anything else on a test particle is an error
for _, add in ipairs{
  function(world) world:drag{ linear = 1 } end,
  function(world) world:force(function(b) return b.mass * vec(0, -1) end) end,
  function(world, dust) world:rod{ dust, vec(0, 1) } end,
  function(world, dust) world:spring{ dust, vec(0, 1), k = 1 } end,
  function(world) world:lennard_jones{} end,
  function(world, dust) dust.charge = 1 world:coulomb{} end,
  function(_, dust) dust:impulse(vec(1, 0)) end,
} do
  local world = sim.world{}
  expect.error("has mass = 0", function()
    add(world, world:body{ mass = 0 })
    world:step()
  end)
end
expect.error("fixed = true", function() sim.world{}:body{ mass = 0, radius = 1 } end)

--- a study's legend calls the model's integrator what the script called it
local world = sim.world{ integrator = "euler_cromer", gravity = vec(0, -g) }
local ball = world:body{}
for _, study in ipairs{ "compare", "convergence", "trust" } do
  world[study](world, { measure = function() return ball.y end, duration = 1 }):plot():save(study .. ".svg")
  expect.contains(assert(io.open(study .. ".svg")):read("*a"), "euler_cromer")
end

--- a rough block on a plank that has a motor has its forces from the start
local world = sim.world{ gravity = vec(0, -9.8), dims = 2 }
local plank = world:body{ pos = vec(0.2, -0.02), size = vec(2, 0.04), mass = 10 }
world:joint{ "hinge", plank, at = vec(0, 0), motor = 0.01 }
local block = world:body{ pos = vec(0, 0.05), size = vec(0.25, 0.1), friction = 0.5, restitution = 0 }
assert(block.acc:len() < 1e-3, tostring(block.acc))
world:step(3)
assert(block.speed < 1e-3)
