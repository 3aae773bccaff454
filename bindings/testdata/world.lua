local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error
local integrators = { "euler", "semi_implicit_euler", "midpoint", "heun", "verlet", "leapfrog", "rk4", "yoshida4",
  "backward_euler", "implicit_midpoint", "dopri5", "radau5" }
local first_order = { euler = true, semi_implicit_euler = true, backward_euler = true }

--- free fall has each method's textbook error
for _, name in ipairs(integrators) do
  local world = sim.world{ gravity = vec(0, -10), integrator = name, dt = 0.25 }
  local ball = world:body{ mass = 3 }
  world:run(3)
  local lead = name == "euler" and 1 or first_order[name] and -1 or 0
  near(ball.y, -45 + lead * 10 * 3 * 0.25 / 2, 1e-11)
  near(ball.vy, -30, 1e-12)
end

--- an empty world runs under every method
for _, name in ipairs(integrators) do
  local world = sim.world{ integrator = name }
  world:plane{}
  world:every(0.013, function() end)
  world:run(0.1)
  equal(world.frame, 10)
end

--- a force sees the stage's time and state, however it asks
local world = sim.world{ integrator = "rk4", dt = 0.5 }
local ball = world:body{}
world:force(function(b, t)
  equal(world.t, t)
  equal(ball.pos, b.pos)
  return { t ^ 2, 0 }
end)
world:run(2)
near(ball.x, 2 ^ 4 / 12, 1e-14)

--- on chooses the bodies
local world = sim.world{}
local a, b, c = world:body{ group = "red" }, world:body{}, world:body{ mass = 2 }
local function push() return vec(1, 0) end
world:force(push, { on = "red" })
world:force(push, { on = { a, b, a } })
local last = world:force(push, { on = c })
equal(a.force.x .. b.force.x .. c.force.x, "211")
equal(last.on, c)
last.on, b.group = "red", "red"
equal(a.force.x .. b.force.x .. c.force.x, "330")
last:remove()
world:run(1)
near(b.vx, 2, 1e-14)
equal(#world:bodies("red"), 2)

--- a force's mistakes are named, and lose nothing
local world = sim.world{}
local ball = world:body{ name = "probe", vel = vec(1, 0) }
for text, fn in pairs{
  ["for probe must be a vec"] = function() end,
  ["must not change the world"] = function(b) b.vx = 0 end,
  ["must not change"] = function(b) b:remove() return vec(0, 0) end,
  ["depend on itself"] = function(b) return b.force end,
  ["the motion of probe became NaN"] = function(b) return b.pos / 0 end,
} do
  local force = world:force(fn)
  fails(text, function() world:step() end)
  force:remove()
end
equal(world.t, 0)
world:run(1)
near(ball.x, 1, 1e-14)

--- a blow-up gives the time and the method, and leaves the last good state
local world = sim.world{ integrator = "euler", dt = 1 }
local ball = world:body{ pos = vec(1, 0) }
world:force(function(b) return -1e100 * b.pos end)
fails("t = 6 with euler", function() world:run(100) end)
equal(world.t, 6)
equal(ball.x - ball.x, 0)

--- a variable that a force reads takes effect at the event's time
local world, push = sim.world{ dt = 1 }, 1
local ball, other = world:body{}, world:body{}
world:force(function() return vec(push, 0) end, { on = ball })
world:at(0.25, function() push = 0 end)
world.gravity, world.integrator = vec(0, -1), "euler"
world:step()
near(ball.vx, 0.25, 1e-15)
equal(other.y, 0)

--- every method finds a bounce and comes to rest
for _, name in ipairs(integrators) do
  local world = sim.world{ gravity = vec(0, -9.8), integrator = name }
  world:plane{}
  local ball, times = world:body{ pos = vec(0, 1.1), vel = vec(1, 0), radius = 0.1, restitution = 0.6 }, {}
  world:on("collision", function(hit) times[#times + 1] = hit.t end)
  world:run(4)
  local fall = math.sqrt(2 / 9.8)
  near(times[1], fall, first_order[name] and 0.01 or 1e-12)
  if not first_order[name] then near(times[#times], fall * 1.6 / 0.4, 1e-3) end
  near(ball.pos, vec(4, 0.1), 1e-12)
  near(ball.vel, vec(1, 0), 1e-12)
end

--- a ball put on the floor stays there, and one on a slope slides as g sin θ
for _, name in ipairs(integrators) do
  local world = sim.world{ gravity = vec(0, -10), integrator = name }
  local normal = vec(0, 1):rotate(-math.pi / 6)
  world:plane{ normal = normal }
  local ball = world:body{ pos = 0.5 * normal, radius = 0.5 }
  world:on("collision", function() error("a resting ball was said to collide") end)
  world:run(2)
  near(ball.speed, 10, 1e-11)
  near(ball.pos:dot(normal), 0.5, 1e-12)
end

--- a resting ball lifts off when the force reverses
local world = sim.world{ gravity = vec(0, -1), integrator = "rk4" }
world:plane{}
local ball = world:body{}
world:force(function(_, t) return vec(0, t) end)
world:run(3)
near(ball.y, 8 / 6, 1e-9)

--- a ball rests in a groove
local world = sim.world{ gravity = vec(0, -9.8) }
world:plane{ normal = vec(1, 2), restitution = 0.5 }
world:plane{ normal = vec(-3, 1), restitution = 0.5 }
local ball = world:body{ pos = vec(-0.5, 3) }
world:run(10)
near(ball.pos, vec(0, 0), 1e-12)
near(ball.speed, 0, 1e-12)

--- what a hit says
local world = sim.world{ bounds = { min = vec(0, 0), max = vec(10, 10), restitution = 0.5 }, dt = 1 }
local ball, seen = world:body{ pos = vec(8, 5), vel = vec(4, 1), radius = 1, mass = 3, restitution = 0.75 }, nil
world:on("collision", function(hit)
  seen = hit
  equal(world.t, hit.t)
  equal(ball.vel, vec(-2, 1))
  world:stop()
end)
world:run(5)
equal(world.t, 0.25)
equal(seen.a, ball)
equal(seen.b, nil)
equal(seen.surface, "right wall")
equal(seen.point, vec(10, 5.25))
equal(seen.normal, vec(-1, 0))
equal(seen.speed .. " " .. seen.impulse, "4 18")

--- the three kinds of bounds
local function drift(mode)
  local world = sim.world{ bounds = { min = vec(0, 0), max = vec(10, 10), mode = mode }, dt = 0.7 }
  local ball, hits = world:body{ pos = vec(5, 5), vel = vec(101, 0.5, 3) }, 0
  world:on("collision", function() hits = hits + 1 end)
  world:run(1)
  return ball, hits
end
local ball, hits = drift("bounce")
near(ball.pos, vec(6, 5.5, 3), 1e-12)
equal(hits, 10)
ball, hits = drift("wrap")
near(ball.pos, vec(6, 5.5, 3), 1e-12)
equal(hits, 0)
ball, hits = drift("clamp")
near(ball.pos, vec(10, 5.5, 3), 1e-12)
equal(ball.vel, vec(0, 0.5, 3))
equal(hits, 0)

--- bounds are fields too
local world = sim.world{ bounds = { min = vec(0, 0), max = vec(1, 1) } }
local ball = world:body{ pos = vec(0.5, 0.5), vel = vec(1, 0) }
world.bounds.mode = "wrap"
world:run(0.75)
near(ball.x, 0.25, 1e-14)
world.bounds = nil
equal(world.bounds, nil)
world:run(1)
near(ball.x, 1.25, 1e-14)
fails("min", function() world.bounds = { min = vec(1, 0), max = vec(0, 1) } end)

--- a body out of place is named, or taken in
local world = sim.world{ bounds = { min = vec(0, 0), max = vec(4, 4) } }
local stray = world:body{ name = "stray", pos = vec(5, 1) }
fails("stray is outside the bounds", function() world:step() end)
world.bounds.mode = "clamp"
world:step()
equal(stray.x, 4)
world:plane{ point = vec(0, 2) }
fails("stray is behind the floor", function() world:step() end)
stray.collide = false
world:body{ radius = 3, pos = vec(2, 2) }
fails("does not fit", function() world:step() end)

--- an impact cuts the step only for the bodies linked to it
local function fall(bouncing, meddling)
  local world = sim.world{ gravity = vec(0, -9.8), integrator = "euler", dt = 0.1 }
  world:plane{ point = vec(0, -100) }
  local bus = world:body{}
  world:force(function(b) return -0.1 * b.vel end)
  if bouncing then world:body{ pos = vec(5, -99.9), vel = vec(0, -7), restitution = 0.5 } end
  if meddling then
    world:on("collision", function(hit)
      hit.a.vx, bus.color = hit.a.vx + 1, "red"
      world:body{ pos = vec(0, 50) }
    end)
  end
  world:run(2)
  return bus.y
end
equal(fall(true), fall(false))
equal(fall(true, true), fall(false))

--- a force that reads another body feels its bounce at once
local world = sim.world{ integrator = "rk4", dt = 1 }
world:plane{}
local ball, follower = world:body{ pos = vec(0, 0.3), vel = vec(0, -1) }, world:body{ pos = vec(0, 5) }
world:force(function() return vec(ball.y, 0) end, { on = follower })
world:step()
near(follower.vx, (0.3 ^ 2 + 0.7 ^ 2) / 2, 1e-15)

--- energy and momentum
local world = sim.world{ gravity = vec(0, -10) }
world:body{ pos = vec(1, 2), vel = vec(3, 4), mass = 2 }
world:body{ pos = vec(0, 100), fixed = true, mass = 50 }
equal(world:energy(), 65)
equal(world:kinetic_energy(), 25)
equal(world:momentum(), vec(6, 8))
equal(world:angular_momentum(), vec(0, 0, -4))
equal(world:angular_momentum(vec(1, 2)), vec(0, 0))

--- a body's fields
local world = sim.world{}
local ball = world:body{ vel = { 3, 4 }, color = { 1, 0, 0 }, mass = 2 }
ball.speed = 10
ball:impulse(vec(2, 0))
equal(ball.vel, vec(7, 8))
equal(ball.color, "#ff0000")
equal(ball.radius, nil)
equal(({ [ball] = "found" })[world:bodies()[1]], "found")
ball.fixed = true
equal(ball.speed, 0)
fails("a fixed body cannot have vel", function() ball.vx = 1 end)
fails("finite", function() ball.x = 0 / 0 end)
fails("read-only", function() world.t = 3 end)
fails("a sphere, with a radius, or a box", function() world:body{ radius = 1, size = vec(1, 1, 1) } end)
fails("three sides", function() world:body{ size = vec(1, 1) } end)
fails("vec(0, -9.8)", function() sim.world{ gravity = -9.8 } end)
ball:remove()
ball:remove()
fails("removed", function() return ball.x end)
equal(ball.id, 1)

--- dims = 2 keeps to the plane
local world = sim.world{ dims = 2, gravity = vec(0, -2, 5) }
local tile = world:body{ size = vec(1, 1), vel = vec(1, 0, 1) }
world:run(1)
near(tile.pos, vec(1, -1), 1e-14)

--- a ball that a callback fails to bounce is warned of
local world = sim.world{ gravity = vec(0, -9.8) }
local ball = world:body{ pos = vec(0, 1) }
world:when(function() return ball.y end, function() ball.vy = 0 end)
world:run(2)
expect.contains(expect.logged(), "went on through zero")

--- a callback that edits the world and lets its value go on is not warned of
for _, integrator in ipairs{ "verlet", "rk4", "dopri5" } do
  for _, value in ipairs{
    function(a) return a.x - 1.003 end,
    function(a, b) return a.x - b.x end,
    function(_, b) return b.vy end,
  } do
    local world = sim.world{ gravity = vec(0, -9.8), integrator = integrator }
    local a, b = world:body{ vel = vec(3, 0) }, world:body{ pos = vec(1, 5), vel = vec(0, 5) }
    world:when(function() return value(a, b) end, function() b.vx = 1 end)
    world:run(1)
    expect.equal(b.vx, 1)
    expect.equal(expect.logged(), "")
  end
end

--- a group's list follows every change
local world = sim.world{}
local function ids(group)
  local list = {}
  for i, b in ipairs(world:bodies(group)) do list[i] = b.id end
  return table.concat(list, " ")
end
local first, second = world:body{ group = "a" }, world:body{ group = "b" }
expect.equal(ids("b"), "2")
world:on("update", function()
  world:body{ group = "b" }
  first.group = "b"
  first.group = "a"
  first.group = "b"
  second:remove()
end)
world:step()
expect.equal(ids("a") .. "|" .. ids("b"), "|1 3")
world:reset()
expect.equal(ids("a") .. "|" .. ids("b"), "1|2")

--- the ledger books every edit under springs and short-range forces, in hooks and events
for _, inEvent in ipairs{ false, true } do
  local world, bodies = sim.world{ integrator = "rk4", dt = 1e-4 }, {}
  for i = 1, 80 do bodies[i] = world:body{ pos = vec(i % 9, math.floor(i / 9)) * 1.1 } end
  world:lennard_jones{ epsilon = 1, sigma = 1, cutoff = 2.5 }
  world:pair_force(function(r) return 1.5 - r end, { cutoff = 1.5, potential = function(r) return (1.5 - r) ^ 2 / 2 end })
  local change
  local function edit()
    if change then return end
    local before = world:energy()
    for i = 2, 80 do
      local spring = world:spring{ bodies[i - 1], bodies[i], k = 1, length = 1 }
      bodies[i].z = 0.01 * (i % 5)
      if i % 7 == 0 then spring:remove() end
      if i % 9 == 0 then bodies[i - 1]:remove() end
      if i % 4 == 0 then world:body{ pos = bodies[i].pos + vec(0, 0, 1.2) } end
    end
    change = world:energy() - before
  end
  if inEvent then world:at(5e-5, edit) else world:on("update", edit) end
  world:step(3)
  expect.near(world:ledger().script, change, 1e-10)
  expect.near(world:ledger().integrator, 0, 1e-8)
end

--- in a large world a force follows a variable that an event sets, and an event that only counts changes nothing
local function speed(callback)
  local world, settings = sim.world{ dt = 0.1, integrator = "euler" }, { pull = 1, calls = 0 }
  for i = 1, 40 do world:body{ pos = vec(i, 0) } end
  world:force(function(b) return vec(0, settings.pull - b.vy) end)
  world:at(0.05, function() callback(settings) end)
  world:step()
  return world:bodies()[7].vy
end
expect.equal(speed(function(settings) settings.calls = 1 end), 0.1)
expect.near(speed(function(settings) settings.pull = 3 end), 0.05 + 0.05 * 2.95, 1e-15)
