local expect = require("expect")
local equal, near = expect.equal, expect.near

local g = 9.8
local accurate = { "verlet", "leapfrog", "rk4", "dopri5" }

local function flat(integrator, dt)
  return sim.world{ dims = 2, gravity = vec(0, -g), integrator = integrator, dt = dt or 0.005 }
end

local function circle(radius) return function(s) return vec.polar(radius, s) end end
local function cycloid(s) return vec(s - math.sin(s), math.cos(s) - 1) end

local function time_of(world, condition, most)
  local watcher = world:when(condition, function() world:stop() end)
  world:run(most)
  watcher:remove()
  return world.t
end

-- A run that is saved half way and restored, and one after a reset, end with the same bits.
local function repeats(build)
  local function state(world)
    local parts = {}
    for i, b in ipairs(world:bodies()) do parts[i] = ("%.17g %.17g %.17g %.17g"):format(b.x, b.y, b.vx, b.spin.z) end
    return table.concat(parts, "\n") .. ("%.17g"):format(world:ledger().forces)
  end
  local world, heir = build(), build()
  world:run(0.6)
  world:save("half")
  world:run(0.4)
  local want = state(world)
  heir:restore("half")
  heir:run(0.4)
  equal(state(heir), want)
  world:reset()
  world:run(0.6)
  world:run(0.4)
  equal(state(world), want)
end

--- shapes have their centre and inertia, and stay where they were put
local world = flat()
local wedge = world:body{ pos = vec(1, 0), rotation = math.pi / 2, polygon = { vec(0, 0), vec(0, 3), vec(6, 0) }, mass = 2 }
near(wedge.pos, vec(0, 2), 1e-12)
near(wedge.inertia.z, 2 * (36 + 9) / 18, 1e-12)
near(wedge:to_world(wedge.polygon[3]), vec(1, 0), 1e-12)
wedge.polygon = wedge.polygon
near(wedge.pos, vec(0, 2), 1e-12)
local bar = world:body{ parts = { { radius = 0.5, mass = 1 }, { pos = vec(4, 0), size = vec(1, 2), mass = 3 } } }
equal(bar.mass, 4)
near(bar.pos, vec(3, 0), 1e-12)
near(bar.inertia.z, 0.125 + 9 + 3 * 5 / 12 + 3, 1e-12)
near(world:body{ parts = bar.parts }.inertia, bar.inertia, 1e-12)
near(world:body{ mass = 5, parts = { { size = vec(1, 1) }, { pos = vec(5, 0), size = vec(2, 2) } } }.x, 4, 1e-12)
equal(bar.polygon or wedge.parts or bar.cylinder or bar.hull, nil)
local corners = {}
for i = 0, 7 do corners[i + 1] = vec(i % 2, 2 * (math.floor(i / 2) % 2), 3 * math.floor(i / 4)):rotate(0.3, vec(1, 2, 3)) end
near(sim.world{}:body{ hull = corners, mass = 12 }.inertia, vec(13, 10, 5), 1e-12)
near(sim.world{}:body{ cylinder = { radius = 2, length = 6 } }.inertia, vec(4, 2, 4), 1e-12)

--- a hull that is a turned box tumbles as the box does
local turn = { axis = vec(1, 2, 3), angle = 0.7 }
local corners = {}
for i = 0, 7 do
  corners[i + 1] = vec(i % 2 - 0.5, 2 * (math.floor(i / 2) % 2) - 1, 3 * math.floor(i / 4) - 1.5):rotate(turn.angle, turn.axis) / 4
end
local ends = {}
for i, shape in ipairs{ { hull = corners }, { size = vec(1, 2, 3) / 4, rotation = turn } } do
  local world = sim.world{ gravity = vec(0, -g), integrator = "rk4", dt = 0.002 }
  world:plane{ friction = 0.3, restitution = 0.5 }
  shape.pos, shape.spin = vec(0, 1), vec(1, 3, -2)
  ends[i] = world:body(shape)
  world:run(0.7)
end
near(ends[1].pos, ends[2].pos, 1e-6)
near(ends[1].spin, ends[2].spin, 1e-5)

--- impossible shapes are refused with the reason
local function refuses(reason, dims, options) expect.error(reason, function() sim.world{ dims = dims }:body(options) end) end
refuses("its side from corner 1 to 2 meets that from 3 to 4", 2, { polygon = { vec(0, 0), vec(1, 1), vec(1, 0), vec(0, 1) } })
refuses("no area", 2, { polygon = { vec(0, 0), vec(1, 1), vec(2, 2) } })
refuses("from 3 to 256", 2, { polygon = { vec(0, 0), vec(1, 1) } })
refuses("dims = 2", 3, { polygon = { vec(0, 0), vec(1, 1), vec(1, 0) } })
refuses("the hull is flat", 3, { hull = { vec(0, 0), vec(1, 1), vec(1, 0), vec(0, 1) } })
refuses("use polygon", 2, { hull = { vec(0, 0), vec(1, 1), vec(1, 0), vec(0, 1, 1) } })
refuses("use radius", 2, { cylinder = { radius = 1, length = 1 } })
refuses("one shape", 2, { radius = 1, polygon = { vec(0, 0), vec(1, 1), vec(1, 0) } })
refuses("part 2: it has no shape", 2, { parts = { { radius = 1 }, { pos = vec(1, 0) } } })
refuses("not to both", 2, { mass = 2, parts = { { radius = 1, mass = 1 } } })
refuses("at least friction", 2, { friction = 0.5, static_friction = 0.4 })
expect.error("at s = -1", function() flat():wall{ curve = function(s) return vec(s, math.sqrt(s)) end, range = { -1, 1 } } end)
expect.error("its range", function() flat():wall{ curve = cycloid } end)
expect.error("dims = 2", function() sim.world{}:wall{ points = { vec(0, 0), vec(1, 0) } } end)
expect.error("has a corner at", function()
  local world = flat()
  world:track{ world:body{}, curve = function(s) return vec(s, math.abs(s)) end, range = { -1, 2 } }
end)

--- a block on a free wedge
for _, integrator in ipairs(accurate) do
  local world, angle = flat(integrator), math.atan(0.5)
  world:plane{ restitution = 0 }
  local wedge = world:body{ polygon = { vec(0, 0), vec(4, 0), vec(4, 2) }, mass = 4, restitution = 0 }
  world:body{ pos = vec(3.4, 1.7) + 0.1 * vec(0, 1):rotate(angle), size = vec(0.4, 0.2), rotation = angle }
  near(wedge.acc.x, g * 0.4 / 4.2, 1e-6)
  world:run(0.5)
  near(wedge.vx / 0.5, g * 0.4 / 4.2, 1e-5)
end

--- cylinders roll, stand and tip as theory says
local function on_slope(angle, floor, options)
  local world = sim.world{ gravity = g * vec(math.sin(angle), -math.cos(angle)), dt = 0.005 }
  if floor == "plane" then
    world:plane{ friction = 2, restitution = 0 }
  else
    world:body{ pos = vec(0, -1), size = vec(30, 2, 5), fixed = true, friction = 2, restitution = 0 }
  end
  local body = world:body(options)
  world:run(1.5)
  return body
end
local lying = { axis = vec(1, 0, 0), angle = math.pi / 2 }
for _, floor in ipairs{ "plane", "box" } do
  local roller = on_slope(0.3, floor, { pos = vec(0, 0.2), cylinder = { radius = 0.2, length = 0.5 }, rotation = lying })
  near(roller.vel, vec(g * math.sin(0.3), 0), 1e-6)
  local axle = on_slope(0.3, floor, { pos = vec(0, 0.2), parts = { { pos = vec(0, 0, 1), radius = 0.2 }, { pos = vec(0, 0, -1), radius = 0.2 } } })
  near(axle.vx, 1.5 * g * math.sin(0.3) / 1.4, 1e-6)
  for share, stands in pairs{ [0.97] = true, [1.03] = false } do
    local turn = { axis = vec(0, 1), angle = 0.5 }
    local can = on_slope(math.atan(0.4 * share), floor, { pos = vec(0, 0.5), cylinder = { radius = 0.2, length = 1 }, rotation = turn })
    equal(can.x < 0.01, stands)
  end
end

--- a body slides over the seams of a concave polygon, and a bowl holds a ball
local world = flat()
world:body{ fixed = true, polygon = { vec(-3, 0), vec(-3, -1), vec(0, -0.1), vec(3, -1), vec(3, 1), vec(2.5, 1), vec(2.5, 0) } }
local block = world:body{ pos = vec(-2, 0.1), size = vec(0.4, 0.2), vel = vec(3, 0) }
world:run(2)
near(block.pos, vec(0.6, 0.1), 1e-6)
near(block.vel, vec(-3, 0), 1e-6)

--- a cycloid's period is the same from any height, on a wire and on a wall
for _, start in ipairs{ 0, 0.5, 2 } do
  for _, kind in ipairs{ "track", "wall" } do
    local world = flat("rk4", 0.002)
    local bead = world:body{ pos = cycloid(start), restitution = 0 }
    world[kind](world, { kind == "track" and bead or nil, curve = cycloid, range = { 0, 2 * math.pi } })
    if start > 0 or kind == "track" then
      near(time_of(world, function() return bead.x - math.pi end, 5), math.pi / math.sqrt(g), 1e-6)
    end
  end
end

--- a wire keeps the order of the method, and its branch at a crossing
local function swing()
  local world = flat()
  local bead = world:body{ pos = vec(1, 0) }
  return world, bead, world:track{ bead, curve = circle(1), range = { 0, 2 * math.pi } }
end
local world, bead, wire = swing()
local orders = world:convergence{
  measure = function() return bead.x end, duration = 1, dts = { 0.02, 0.01, 0.005 }, integrators = { "verlet", "rk4" },
}.orders
near(orders.verlet, 2, 0.2)
near(orders.rk4, 4, 0.3)
world.integrator = "rk4"
time_of(world, function() return bead.x end, 1)
near(wire.force, vec(0, 3 * g), 1e-6)
local loop = flat("rk4")
local car = loop:body{ pos = vec(0, -1), vel = vec(8, 0) }
loop:track{ car, curve = function(s) return vec(0.3 * s + math.sin(s), -math.cos(s)) end, range = { 0, 2 * math.pi } }
time_of(loop, function() return car.y - 0.99 end, 1)
near(car.speed ^ 2, 64 - 2 * g * 1.99, 1e-4)
loop:run(3)
near(car.pos, vec(0.6 * math.pi, -1), 1e-6)
near(loop:ledger().impacts, -32, 1e-3)

--- a bead slides down a helix
local world = sim.world{ gravity = vec(0, -g), integrator = "rk4" }
local bead = world:body{ pos = vec(1.2, 0, 0) }
world:track{ bead, curve = function(s) return vec(math.cos(s), -0.5 * s, math.sin(s)) end, range = { -1, 30 } }
world:run(2)
near(bead.y, -g * 0.2 * 4 / 2, 1e-5)

--- the loop-the-loop needs a speed of √(5gR), or for a disc that rolls √(11gR/3)
for _, case in ipairs{ { 5, {} }, { 5, { radius = 0.1 } }, { 4 / 1.5 + 1, { radius = 0.1, friction = 50 } } } do
  for share, clears in pairs{ [0.97] = false, [1.03] = true } do
    local world, options = flat("verlet", 0.002), case[2]
    world:wall{ curve = circle(1 + (options.radius or 0)), range = { 0, 2 * math.pi }, restitution = 0 }
    local speed = math.sqrt(share * case[1] * g)
    options.pos, options.vel, options.spin = vec(0, -1), vec(speed, 0), options.friction and -speed / 0.1
    local car, nearest = world:body(options), 1
    world:on("postprocess_frame", function() nearest = math.min(nearest, car.pos:len()) end)
    world:run(1.3)
    equal(nearest > 0.9999, clears)
    if clears then near(world:ledger().total / speed ^ 2, 0, 1e-3) end
  end
end

--- a puck leaves a dome where cos θ is 2/3
for _, radius in ipairs{ 0, 0.05 } do
  local world = flat("rk4", 0.002)
  world:wall{ curve = circle(1 - radius), range = { 0, math.pi }, restitution = 0 }
  local puck = world:body{ pos = vec(0, 1), vel = vec(0.001, 0), radius = radius > 0 and radius or nil }
  world:run(4)
  near(puck.vx, 2 / 3 * math.sqrt(2 * g / 3), 1e-4)
end

--- billiards keep their speed, and nothing leaks
local star = {}
for i = 0, 10 do star[i + 1] = vec.polar(1.5 - i % 2 * 0.9, (i % 10) * math.pi / 5) end
for _, wall in ipairs{ { curve = circle(1), range = { 0, 2 * math.pi }, name = "rim" }, { points = star, name = "rim" } } do
  for _, shape in ipairs{
    {}, { radius = 0.1 }, { size = vec(0.3, 0.1) }, { capsule = { radius = 0.05, length = 0.3 } },
    { polygon = { vec(0, 0), vec(0.3, 0), vec(0, 0.1) } },
  } do
    local world, hits = sim.world{ dims = 2, dt = 0.05 }, 0
    world:wall(wall)
    shape.pos, shape.vel = vec(0.1, 0.3), vec(7, 1)
    local ball = world:body(shape)
    world:on("collision", function(hit)
      equal(hit.surface, "rim")
      hits = hits + 1
    end)
    world:run(20)
    assert(hits > 50 and ball.pos:len() < 1.5, hits)
    near(world:energy(), 25, 1e-6)
    if wall.curve then near(world:angular_momentum().z, 0.1 - 2.1 + (ball.polygon and 0.1 - 7 / 30 or 0), 1e-5) end
  end
end

--- a point aimed at a corner stays inside
local world = sim.world{ dims = 2, dt = 0.3 }
world:wall{ points = { vec(0, 0), vec(3, 0), vec(3, 1), vec(0, 0) } }
for i = 1, 40 do
  local from = vec(2, 0.3 + i / 200)
  world:body{ pos = from, vel = ({ vec(0, 0), vec(3, 0), vec(3, 1) })[i % 3 + 1] - from + vec(0, 10 ^ -(i / 3)) }
end
world:run(30)
for _, b in ipairs(world:bodies()) do assert(b.x < 3 and b.y > 0 and b.y < b.x / 3, tostring(b)) end

--- every shape comes to rest in a bowl, and a plank on a dome
for _, shape in ipairs{ { radius = 0.1 }, { size = vec(0.5, 0.1) }, { capsule = { radius = 0.05, length = 0.3 } } } do
  local world = flat("verlet", 0.01)
  world:wall{ curve = circle(1), range = { math.pi, 2 * math.pi }, friction = 0.3, rolling_resistance = 0.2, restitution = 0.3 }
  shape.pos = vec(0.3, -0.5)
  local body = world:body(shape)
  world:run(8)
  assert(body.speed < 1e-6 and body.y > -1, tostring(body))
  near(world:ledger().integrator / world:ledger().total, 0, 0.01)
end
local world = flat("verlet", 0.002)
world:wall{ curve = circle(1), range = { 0, math.pi }, friction = 1, restitution = 0 }
local plank = world:body{ pos = vec(0, 1.05), size = vec(2, 0.1), spin = 0.01, vel = vec(-0.0005, 0) }
world:run(0.1)
local half_period = math.pi * math.sqrt((4.01 / 12 + 0.0025) / (g * 0.95))
near(time_of(world, function() return plank.rotation.angle end, 3), half_period, 1e-3)

--- rays hit the new shapes and walls, and paths go round them
local world = flat()
world:body{ pos = vec(2, -1), fixed = true, polygon = { vec(0, 0), vec(2, 0), vec(2, 2), vec(1.5, 2), vec(1.5, 0.5), vec(0, 0.5) } }
world:wall{ curve = function(s) return vec(-3, 0) + vec.polar(1, s) end, range = { -2, 2 }, name = "arc" }
near(world:raycast(vec(0, 0), vec(1, 0)).point, vec(3.5, 0), 1e-12)
local hit = world:raycast(vec(0, 0.6), vec(-1, 0))
equal(hit.surface, "arc")
near(hit.normal, vec(0.8, 0.6), 1e-10)
near(select(2, world:path(vec(3, 0), vec(5, 0))), math.sqrt(1.25) + 0.5 + math.sqrt(2), 1e-9)
assert(select(2, world:path(vec(-3, 0), vec(-1, 0))) > 3)

--- pulleys
for _, integrator in ipairs(accurate) do
  local world = flat(integrator)
  local heavy, light = world:body{ pos = vec(-0.2, -2), mass = 3 }, world:body{ pos = vec(0.2, -2), mass = 2 }
  local rope = world:rope{ heavy, light, over = { world:body{ pos = vec(0, 1), radius = 0.2, fixed = true } } }
  near(rope.length, 6 + 0.2 * math.pi, 1e-12)
  near(rope.force, 2.4 * g, 1e-9)
  world:run(1)
  near(light.vy, g / 5, 1e-9)
  expect.error("has run out between", function() world:run(5) end)

  -- The double Atwood machine.
  world = flat(integrator)
  local pulley = world:body{ pos = vec(1, -9), radius = 0.3, mass = 1 }
  local a, b, c = world:body{ pos = vec(-1, -9), mass = 5 }, world:body{ pos = vec(0.7, -19), mass = 1 }, world:body{ pos = vec(1.3, -19), mass = 2 }
  world:rope{ a, pulley, over = { vec(-1, 0), vec(1, 0) } }
  world:rope{ b, c, over = { pulley } }
  world:run(1)
  local up = g * (5 - 1 - 8 / 3) / (5 + 1 + 8 / 3)
  near(a.vy, -up, 1e-8)
  near(b.vy, up + (g + up) / 3, 1e-8)
  equal(#pulley:forces(), 4)
end

--- a nearly massless pulley does not shake itself loose
local world = flat("verlet", 0.01)
local pulley = world:body{ pos = vec(1, -9), radius = 0.3, mass = 1e-6 }
local weight = world:body{ pos = vec(-1, -9), mass = 4 }
world:rope{ weight, pulley, over = { vec(-1, 0), vec(1, 0) } }
world:rope{ world:body{ pos = vec(0.7, -19) }, world:body{ pos = vec(1.3, -19), mass = 3 }, over = { pulley } }
world:run(1)
near(weight.vy, -g / 7, 1e-5)

--- a body that is put on the floor has its normal force at once, also in the script's own loop
local world = flat()
world:plane{ friction = 0.3, restitution = 0 }
local crate = world:body{ pos = vec(0, 0.1), size = vec(1, 0.2) }
world:run(0.1)
crate.x = 3
near(crate.acc, vec(0, 0), 1e-9)
near(world:body{ pos = vec(0, 0.1), radius = 0.1 }.acc, vec(0, 0), 1e-9)
crate.vx = 2
near(crate.acc, vec(-0.3 * g, 0), 1e-9)
crate.mass = 3
near(crate.acc, vec(-0.3 * g, 0), 1e-9)
world.integrator = "none"
world:on("update", function()
  crate.vel = crate.vel + crate.acc * world.dt
  crate.pos = crate.pos + crate.vel * world.dt
end)
world:run(2)
near(crate.pos, vec(3 + 2 / (0.3 * g), 0.1), 0.01)

--- a motion function that ignores its argument brings a warning
local world = flat()
world:body{ radius = 1, motion = function() return vec(world.t, 0) end }
world:run(0.1)
expect.contains(expect.logged(), "jumps with no velocity")

--- a pulley hangs on a rope between two points, and a slack rope goes taut at its true time
for _, restitution in ipairs{ 0, 1 } do
  local world = flat("rk4")
  local block = world:body{ pos = vec(0, -1) }
  local rope = world:rope{ vec(-3, 0), vec(3, 0), over = { block }, length = 10, restitution = restitution }
  equal(rope.a, vec(-3, 0))
  local fall = math.sqrt(6 / g)
  world:run(2 * fall)
  near(block.y, restitution == 0 and -4 or -1, 1e-8)
  near(rope.force, restitution == 0 and g / 1.6 or 0, 1e-8)
end

--- the swinging Atwood machine keeps its energy
local world = flat("rk4", 0.001)
local swinging, hanging = world:body{ pos = vec(1.5, -1) }, world:body{ pos = vec(-3, -6), mass = 1.3 }
world:rope{ swinging, hanging, over = { vec(0, 0), vec(-3, 0) } }
world:run(5)
near(world:ledger().total, 0, 1e-8)

--- gears, a rack and a heavy pulley
for _, integrator in ipairs(accurate) do
  local world = flat(integrator)
  local drum, wheel = world:body{ radius = 0.5, mass = 4 }, world:body{ pos = vec(0.75, 0), radius = 0.25, mass = 2, friction = 1 }
  local bucket = world:body{ pos = vec(-0.5, -2), radius = 0.1, mass = 3 }
  local axle, other = world:joint{ "hinge", drum }, world:joint{ "hinge", wheel }
  local gear = world:gear{ axle, other, ratio = -2 }
  world:gear{ axle, world:joint{ "slider", bucket, axis = vec(0, -1) }, ratio = 0.5 }
  world:run(1)
  near(bucket.vy, -g * 3 / (3 + 2 + 1), 1e-8)
  near(other.angle, -2 * axle.angle, 1e-8)
  near(world:ledger().total, 0, 1e-8)
  expect.error("remove the gear first", function() other.kind = "weld" end)
  other:remove()
  equal(gear.alive, false)
  world:run(0.1)
end

--- a driven body strikes, carries and drives, and the ledger has its work
for _, integrator in ipairs(accurate) do
  local world = sim.world{ dims = 2, integrator = integrator }
  local bat = world:body{ size = vec(0.2, 1), motion = function(t) return vec(2 * t, 0) end }
  local ball, speck = world:body{ pos = vec(1, 0), vel = vec(-1, 0), radius = 0.1 }, world:body{ pos = vec(1, 0.3) }
  world:run(1)
  near(bat.pos, vec(2, 0), 1e-12)
  near(ball.vx, 5, 1e-9)
  near(speck.vx, 4, 1e-9)
  near(world:ledger().work.motion, 12 + 8, 1e-8)
  expect.error("driven by its motion", function() bat.x = 0 end)
  bat.motion = nil
  world:run(1)
  near(bat.x, 4, 1e-9)

  -- A lift, with a smooth ball and a rough crate.
  world = flat(integrator)
  world:body{ size = vec(4, 0.2), friction = 0.5, motion = function(t) return vec(0, t ^ 3 - 0.1) end }
  local riders = { world:body{ pos = vec(-1, 0.1), radius = 0.1, friction = 0 }, world:body{ pos = vec(1, 0.1), size = vec(0.4, 0.2) } }
  world:run(1)
  for _, rider in ipairs(riders) do
    near(rider.y, 1.1, 1e-5)
    near(rider.acc.y, 6, 0.02)
  end
  near(world:ledger().forces, 2 * g + 9, 1e-3)
  near(world:ledger().integrator, 0, 1e-3)

  -- A driven oscillator.
  world = sim.world{ integrator = integrator, dt = 0.002 }
  local bob = world:body{ pos = vec(5, 0) }
  world:spring{ bob, world:body{ motion = function(t) return vec(math.sin(t), 0) end }, k = 4 }
  world:run(3)
  near(bob.x, 5 + 4 / 3 * (math.sin(3) - math.sin(6) / 2), 1e-5)
  near(world:ledger().integrator, 0, 1e-4)
end

--- a shaken pivot holds a pendulum upside down, and a jerk is booked
local world = flat("rk4", 0.001)
local bob = world:body{ pos = vec.polar(0.2, 1.4) + vec(0, 0.02) }
world:rod{ bob, world:body{ motion = function(t) return vec(0, 0.02 * math.cos(200 * t)) end } }
for _ = 1, 20 do
  world:run(0.1)
  assert(bob.y > 0.15)
end
near(world:ledger().integrator, 0, 1e-3)
for _, integrator in ipairs(accurate) do
  world = sim.world{ integrator = integrator }
  local truck = world:body{ motion = function(t) return vec(math.max(t - 0.503, 0), 0) end }
  local trailer = world:body{ pos = vec(-1, 0), mass = 2 }
  world:rod{ trailer, truck }
  world:run(1)
  near(trailer.vel, vec(1, 0), 1e-9)
  near(world:ledger().forces, 2, 1e-6)
  near(world:ledger().impacts, -1, 1e-6)
end
expect.error("jumps at t = 0.5", function()
  world = sim.world{}
  world:body{ motion = function(t) return vec(t < 0.505 and 0 or 1, 0) end }
  world:run(1)
end)
expect.error("must not change the world", function() world:body{ motion = function() world.gravity = vec(1, 0) return vec(0, 0) end } end)

--- a turntable rolls a ball round at 2/7 of its own rate
local world = sim.world{ gravity = vec(0, -g), dt = 0.002 }
local disc = world:body{
  cylinder = { radius = 3, length = 0.2 }, friction = 1, motion = function(t) return vec(0, -0.1), { axis = vec(0, 1), angle = 7 * t } end,
}
local ball = world:body{ pos = vec(0, 0.1), radius = 0.1, vel = vec(1, 0), spin = vec(0, 0, -10) }
near(disc.spin, vec(0, 7), 1e-9)
world:run(math.pi / 2)
near(ball.vel, vec(-1, 0), 1e-3)

--- static friction holds until it breaks, and catches a block at the top of its slide
local function slope(tangent, speed)
  local angle = math.atan(tangent)
  local world = sim.world{ dims = 2, gravity = g * vec(math.sin(angle), -math.cos(angle)) }
  world:plane{ friction = 0.3, static_friction = 0.6, restitution = 0 }
  local block = world:body{ pos = vec(0, 0.1), size = vec(1, 0.2), vel = vec(speed, 0) }
  world:run(1)
  return block, g * math.sin(angle), 0.3 * g * math.cos(angle)
end
near(slope(0.599, 0).x, 0, 1e-9)
local block, pull, friction = slope(0.601, 0)
near(block.vx, pull - friction, 1e-9)
block, pull, friction = slope(0.5, -2)
near(block.x, -2 / (pull + friction), 1e-6)
equal(block.speed, 0)

--- static friction holds a corner that tips and a ball that rolls, where sliding friction would not
for _, dt in ipairs{ 0.02, 0.01, 0.003 } do
  local world, angle = flat("rk4", dt), math.atan(0.55)
  local up = vec(0, 1):rotate(-angle)
  world:plane{ normal = up, friction = 0.3, static_friction = 0.9, restitution = 0 }
  local crate, corner = world:body{ pos = 0.5 * up, size = vec(0.5, 1), rotation = -angle }, vec.polar(0.25, -angle)
  world:run(0.75)
  near(crate:to_world(vec(0.25, -0.5)), corner, 1e-3)
  near(crate.spin.z, -math.sqrt(2 * g * (0.5 * up.y - crate.y) / (1.25 / 3)), 2e-3)

  world = sim.world{ gravity = vec(0, -g), dt = dt }
  world:body{ radius = 1, fixed = true, friction = 0.05, static_friction = 0.9, restitution = 0 }
  local ball = world:body{ pos = vec(0, 1.1):rotate(-0.3), radius = 0.1 }
  world:run(0.44)
  near(ball.speed ^ 2, 10 / 7 * g * (1.1 * math.cos(0.3) - ball.y), 5e-3)
end

--- a rough contact's forces are those of the present state, and reading them changes nothing
local function pushed(is_read)
  local world = flat()
  world:plane{ friction = 0.3, static_friction = 0.5, restitution = 0 }
  local crate, push = world:body{ pos = vec(0, 0.1), size = vec(1, 0.2) }, 0
  world:force(function(_, t) return vec(push + t, 0) end)
  for _, case in ipairs{ { 0, 0 }, { 2, 0 }, { 4, 5.5 - 0.3 * g } } do
    world:run(0.5)
    push = case[1]
    if is_read then near(crate.acc, vec(case[2], 0), 1e-9) end
  end
  world:run(0.5)
  return crate.pos
end
equal(pushed(true), pushed(false))
local world = sim.world{ dims = 2 }
world:wall{ curve = circle(1), range = { 0, 2 * math.pi }, friction = 0.2, restitution = 0 }
local puck = world:body{ pos = vec(1, 0), vel = vec(0, 3) }
for _ = 1, 2 do
  near(puck.acc, -puck.speed ^ 2 * puck.pos - 0.2 * puck.speed * puck.vel, 1e-6)
  world:run(0.5)
end

--- rolling resistance stops a ball in a straight line, and holds it on a gentle slope
for _, heading in ipairs{ vec(1, 0, 0), vec(0.6, 0, 0.8) } do
  local world = sim.world{ gravity = vec(0, -g) }
  world:plane{ friction = 0.8, rolling_resistance = 0.05, restitution = 0 }
  local ball = world:body{ pos = vec(0, 0.1), radius = 0.1, vel = 2 * heading, spin = vec(0, 20):cross(heading) }
  world:run(8)
  near(ball.pos - vec(0, 0.1), heading * 0.7 * 4 / (0.05 * g), 1e-3)
  equal(ball.speed, 0)
  near(world:ledger().friction, -2.8, 1e-3)
  for tangent, holds in pairs{ [0.049] = true, [0.051] = false } do
    world.gravity = g * (tangent * heading - vec(0, 1))
    world:run(1)
    near(ball.speed, holds and 0 or 0.001 * g / 1.4, 1e-5)
  end
end

--- a conveyor gives twice the energy that a parcel keeps
for _, belt in ipairs{ "plane", "body", "wall" } do
  local world, options = flat(), { friction = 0.3, surface_velocity = vec(2, 0), restitution = 0 }
  if belt == "body" then options.pos, options.size, options.fixed = vec(0, -1), vec(20, 2), true end
  if belt == "wall" then options.points = { vec(-1, 0), vec(1, 0), vec(9, 0) } end
  world[belt](world, options)
  local parcel = world:body{ pos = vec(0, 0.1), size = vec(1, 0.2) }
  world:run(2)
  near(parcel.x, 4 - 2 / (0.3 * g), 1e-6)
  near(world:ledger().work.surface_velocity, 4, 1e-6)
  near(world:ledger().friction, -2, 1e-6)
end

--- all of it is checkpointed and reset
repeats(function()
  local world = flat()
  world:wall{
    curve = function(x) return vec(x, 0.3 * x ^ 2) end, range = { -3, 3 },
    friction = 0.2, static_friction = 0.4, rolling_resistance = 0.1, restitution = 0,
  }
  world:body{ pos = vec(1, 0.3) }
  world:body{ pos = vec(-1.5, 0.9), parts = { { radius = 0.1 }, { pos = vec(0.2, 0), polygon = { vec(0, 0), vec(0.2, 0), vec(0, 0.2) } } } }
  world:body{ size = vec(0.2, 0.6), motion = function(t) return vec(-math.sin(t), 0.5), t end }
  local bead, block = world:body{ pos = vec(1, 5) }, world:body{ pos = vec(4, 3), radius = 0.2 }
  world:track{ bead, curve = function(s) return vec(0, 5) + vec.polar(1, s) end, range = { -3, 1 }, name = "wire" }
  world:rope{ vec(3, 6), bead, over = { block, vec(5, 6) } }
  local wheel, rack = world:body{ pos = vec(9, 9), radius = 0.2 }, world:body{ pos = vec(8, 9), radius = 0.1 }
  world:gear{ world:joint{ "hinge", wheel }, world:joint{ "slider", rack, axis = vec(0, 1) }, ratio = 0.2 }
  world:at(0.2, function() world:wall{ points = { vec(-9, -1), vec(9, -1) } } end)
  return world
end)
repeats(function()
  local world = sim.world{ gravity = vec(0, -g) }
  world:plane{ friction = 0.5, restitution = 0, surface_velocity = vec(1, 0) }
  world:body{ pos = vec(0, 0.3), cylinder = { radius = 0.2, length = 0.1 }, rotation = 1.2 }
  world:body{ pos = vec(2, 0.1), hull = { vec(0, 0), vec(1, 0), vec(0, 1), vec(0.2, 0.1, 0.5) } }
  world:body{ mass = 0, pos = vec(5, 1) }
  return world
end)

-- A rope that is made shorter than its path is drawn in, with or without pulleys.
for _, cut in ipairs{ 0.001, 0.05, 0.1, 0.5 } do
  local world = flat("verlet", 0.01)
  local bob, left, right = world:body{}, world:body{ pos = vec(3, 0) }, world:body{ pos = vec(4, 0) }
  for _, rope in ipairs{ world:rope{ bob, vec(0, 2) }, world:rope{ left, right, over = { vec(3, 2), vec(4, 2) } } } do
    rope.length = rope.length - cut
  end
  world:run(0.5)
  near(bob.y, cut, 1e-9)
  near(left.y, cut / 2, 1e-9)
end

-- A curved wall gives the centripetal force before the first step.
do
  local world = flat("rk4")
  world:wall{ curve = circle(2), range = { 0, 2 * math.pi }, restitution = 0 }
  near(world:body{ pos = vec(0, -2), vel = vec(5, 0) }.acc.y, 5 ^ 2 / 2, 1e-6)
end

--- reading a force leaves a driven body's velocity alone, even at a corner of its path
local world = sim.world{ dims = 2, dt = 0.25 }
local bat = world:body{ size = vec(1, 1), motion = function(t) return vec(math.min(t, 0.5), 0), math.max(t, 0.5) end }
local ball = world:body{ pos = vec(5, 0) }
world:step(2)
local vel, spin = bat.vel, bat.spin
near(vel, vec(1, 0), 1e-9)
equal(ball.acc, vec(0, 0))
equal(bat.vel, vel)
equal(bat.spin, spin)
