local expect = require("expect")
local equal, near = expect.equal, expect.near

local g = 9.8
local function falling(options)
  options.gravity = vec(0, -g)
  return sim.world(options)
end

local function bin(options, half_width, surface)
  local world = falling(options)
  for _, normal in ipairs{ vec(0, 1), vec(1, 0), vec(-1, 0) } do
    world:plane{ point = -half_width * vec(normal.x, 0), normal = normal, restitution = surface.restitution, friction = surface.friction }
  end
  return world
end

-- The greatest value of measure() after any of some frames.
local function greatest(world, frames, measure)
  local most = -math.huge
  for _ = 1, frames do
    world:step()
    most = math.max(most, measure())
  end
  return most
end

-- Planks on hinges through the points, held at the first and, if closed, at the last.
local function planks(world, points, closed)
  local bodies = {}
  for i = 1, #points - 1 do
    local along = points[i + 1] - points[i]
    bodies[i] = world:body{ pos = points[i] + along / 2, size = vec(0.9 * along:len(), 0.05, 0.3), rotation = along:angle(), restitution = 0 }
    world:joint{ "hinge", bodies[i], bodies[i - 1], at = points[i] }
  end
  if closed then world:joint{ "hinge", bodies[#bodies], at = points[#points] } end
  return bodies
end

--- a bead dropped between two others in a tight bin is never lifted
for _, widths in ipairs{ 2.7, 2.9, 2.99 } do
  for _, radius in ipairs{ 0.005, 0.5 } do
    local half_width = widths * radius
    local world, top = bin({ dims = 2 }, half_width, { restitution = 0.4, friction = 0.2 }), nil
    for _, pos in ipairs{ vec(radius - half_width, radius), vec(half_width - radius, radius), vec(0, 8 * radius) } do
      top = world:body{ pos = pos, radius = radius }
    end
    local start = world:energy()
    near(greatest(world, 400, function() return world:energy() end) / start, 1, 1e-3)
    near(top.y, radius * (1 + math.sqrt(4 - (widths - 1) ^ 2)), 0.01 * radius)
  end
end

--- elastic bodies of every shape count the digits of pi
for _, shape in ipairs{ { size = vec(0.4, 0.6, 0.5) }, { capsule = { radius = 0.2, length = 0.5 } }, { radius = 0.2 } } do
  for _, dt in ipairs{ 0.01, 5 } do
    local world = sim.world{ dt = dt }
    world:plane{ normal = vec(1, 0) }
    for i, mass in ipairs{ 2, 2e4 } do
      world:body{ pos = vec(i, 0), vel = vec(1 - i, 0), mass = mass, size = shape.size, capsule = shape.capsule, radius = shape.radius }
    end
    world:run(60)
    equal(world:stats().collisions, 314)
    near(world:energy(), 1e4, 1e-6)
  end
end

--- a tumbling elastic gas keeps its energy in long frames
local world = falling{ dt = 0.25, bounds = { min = vec(-1, 0, -1), max = vec(1, 2, 1) } }
for i = 0, 8 do
  world:body{
    pos = vec(0.6 * (i % 3 - 1), 0.4 + 0.6 * math.floor(i / 3)), vel = vec.polar(3, 2.4 * i) + vec(0, 0, i / 4), rotation = i, mass = 10 ^ (i % 4),
    size = i % 2 == 0 and vec(0.3, 0.2, 0.25) or nil, capsule = i % 2 == 1 and { radius = 0.08, length = 0.25 } or nil,
  }
end
local start = world:energy()
world:run(3)
assert(world:stats().collisions > 200)
near(world:energy() / start, 1, 1e-9)

--- a motor of unlimited effort is a moving wall in an impact, and its work is in the ledger
for _, speed in ipairs{ 0, 0.5 } do
  local world = sim.world{}
  local piston = world:body{ size = vec(0.2, 1, 1), mass = 0.01, vel = vec(speed, 0) }
  world:joint{ "slider", piston, motor = speed }
  local ball = world:body{ pos = vec(1, 0), vel = vec(-2, 0), radius = 0.1 }
  world:run(1)
  near(ball.vx, 2 + 2 * speed, 1e-9)
  near(piston.x, speed, 1e-9)
  near(world:ledger().forces, (ball.vx ^ 2 - 4) / 2, 1e-9)
end

--- a motor of unlimited effort starts at once, turns back at an event, and rests at a limit
for _, kind in ipairs{ "hinge", "slider" } do
  for _, integrator in ipairs{ "verlet", "dopri5" } do
    local world = falling{ dims = 2, integrator = integrator }
    local joint = world:joint{ kind, world:body{ size = vec(1, 0.2, 1) }, at = vec(-0.5, 0), motor = 2, limits = { -0.613, 2 } }
    world:at(0.2345, function() joint.motor = -1 end)
    world:run(0.5)
    near(joint.position, 2 * 0.2345 - 0.2655, 1e-4)
    world:run(2)
    near(joint.position, -0.613, 1e-9)
  end
end

--- elastic boxes of two sizes keep their energy on a floor, though they rattle
local world = falling{ dims = 2, dt = 0.005 }
world:plane{}
world:plane{ normal = vec(1, 0) }
world:body{ pos = vec(0.5, 0.2), size = vec(0.4, 0.4, 1) }
world:body{ pos = vec(1.5, 0.5), size = vec(1, 1, 1), mass = 100, vel = vec(-0.3, 0) }
world:run(6)
near(world:ledger().total, 0, 0.002 * 4.5)

--- a fast body feels no seam
for _, shape in ipairs{ { radius = 0.1 }, { size = vec(0.4, 0.2, 0.2) } } do
  local world = falling{ dims = 2 }
  for i = -1, 40 do world:body{ pos = vec(0.6 * i, -0.1), size = vec(0.6, 0.2, 1), fixed = true, friction = 0.2 } end
  local body = world:body{ pos = vec(0, 0.1), vel = vec(18, 0), radius = shape.radius, size = shape.size }
  world:run(1)
  equal(world:stats().collisions, 0)
  near(body.vx, 18 - 0.2 * g, 1e-3)
end

--- a box that lands flat across tiles bounces straight up
local world = falling{}
for i = 0, 15 do world:body{ pos = vec(0.3 * (i % 4), -0.1, 0.3 * math.floor(i / 4)), size = vec(0.3, 0.2, 0.3), fixed = true } end
local box = world:body{ pos = vec(0.4, 0.6, 0.5), size = vec(0.7, 0.2, 0.5), restitution = 0.5 }
world:run(0.4)
near(box.spin, vec(0, 0), 1e-6)
near(box.vy, 1.5 * math.sqrt(g) - 0.4 * g, 1e-6)

--- a ball rolls over the seams of a floor as on one slab
for _, dims in ipairs{ 2, 3 } do
  local function finish(count)
    local world = falling{ dims = dims }
    for i = 1, count do world:body{ pos = vec(12 * (i - 0.5) / count, -0.5), size = vec(12 / count, 1, 2), fixed = true, friction = 0.2 } end
    local ball = world:body{ pos = vec(0.3, 0.23), vel = vec(4, 0), radius = 0.2, restitution = 0.3 }
    world:run(2)
    return ball.pos
  end
  near(finish(40), finish(1), 1e-4)
end

--- a finer track loses less
local function loss(pieces)
  local world = falling{ dims = 2, dt = 0.005 }
  for i = 1, pieces do
    local from, to = vec.polar(1, -math.pi * (i - 1) / pieces), vec.polar(1, -math.pi * i / pieces)
    local along = to - from
    world:body{ pos = from + along / 2, capsule = { radius = 0.01, length = along:len() }, rotation = along:angle() - math.pi / 2, fixed = true }
  end
  local ball = world:body{ pos = vec.polar(0.939, -0.8), radius = 0.05, restitution = 0 }
  local lowest, start = -0.94 * g, world:energy()
  world:when(function() return ball.x end, function() world:stop() end)
  world:run(2)
  return (start - world:energy()) / (start - lowest)
end
local coarse, fine = loss(100), loss(400)
assert(coarse < 0.05 and fine < coarse / 2, coarse .. " and " .. fine)

--- under an adaptive method a free body keeps time beside a fast one
local world = sim.world{ integrator = "dopri5", dt = 50 }
world:spring{ world:body{ pos = vec(1, 0) }, vec(0, 0), k = 400, length = 0 }
local clock = world:body{ pos = vec(0, 9), vel = vec(1, 0) }
world:run(100)
near(clock.x, 100, 1e-9)

--- a rocking block keeps Housner's share of its energy
for _, dims in ipairs{ 2, 3 } do
  for _, width in ipairs{ 0.2, 0.4 } do
    local world, slenderness = falling{ dims = dims, dt = 0.005 }, math.atan(width)
    world:plane{ friction = 1, restitution = 0 }
    local tilt = 0.6 * slenderness
    local block = world:body{ size = vec(width, 1, 0.5), pos = vec(-width / 2, 0) + vec(width / 2, 0.5):rotate(tilt), rotation = tilt }
    local start = world:energy() - g / 2
    world:when(function() return block.x - 0.005 end, function() world:stop() end)
    world:run(3)
    near((world:energy() - g / 2) / start / (1 - 1.5 * math.sin(slenderness) ^ 2) ^ 2, 1, 0.002)
  end
end

--- a slide ends at its true time and place
for _, integrator in ipairs{ "verlet", "rk4" } do
  local world = falling{ integrator = integrator, dt = 0.02 }
  world:plane{ friction = 0.3 }
  local block = world:body{ pos = vec(0, 0.5), size = vec(2, 1, 2), vel = vec(1.7, 0) }
  world:run(1)
  near(block.x, 1.7 ^ 2 / (2 * 0.3 * g), 1e-10)
end

--- a hinge counts every turn of a fast wheel
local world = sim.world{}
local axle = world:joint{ "hinge", world:body{ radius = 0.2, spin = vec(0, 0, -1500) } }
world:run(0.2)
near(axle.angle, -300, 1e-6)

--- a fast top precesses at the rate of theory
local world, spin, arm, lean = falling{}, 120, 0.05, 0.3
local axis = vec(math.sin(lean), math.cos(lean))
local top = world:body{ pos = arm * axis, size = vec(0.3, 0.02, 0.3), rotation = -lean, spin = spin * axis }
world:joint{ "ball", top, at = vec(0, 0) }
near(greatest(world, 300, function() return math.acos(top.y / arm) end), lean, 0.002)
near(math.atan2(-top.z, top.x), 3 * g * arm / (top.inertia.y * spin), 0.005)

--- a straight chain between two anchors stays straight
for _, integrator in ipairs{ "verlet", "rk4", "dopri5" } do
  local world = falling{ integrator = integrator }
  local bodies = planks(world, { vec(0, 0), vec(1, 0), vec(2, 0), vec(3, 0) }, true)
  world:run(0.5)
  near(bodies[2].pos, vec(1.5, 0), 1e-3)
  near(bodies[2].speed, 0, 0.01)
  assert(next(world:stats().approximations), "its tension is only the solver's")
end

--- a parallelogram goes through its singular pose, with forces of a physical size
for _, integrator in ipairs{ "verlet", "rk4", "dopri5" } do
  for _, dims in ipairs{ 2, 3 } do
    local world = sim.world{ integrator = integrator, dims = dims }
    local coupler, pivots = world:body{ pos = vec(1, 1), vel = vec(-2, 0), radius = 0.1, collide = false }, {}
    for x = 0, 2 do
      local crank = world:body{ pos = vec(x, 0.5), vel = vec(-1, 0), spin = vec(0, 0, 2), radius = 0.1, collide = false }
      pivots[x] = world:joint{ "hinge", crank, at = vec(x, 0) }
      world:joint{ "hinge", crank, coupler, at = vec(x, 1) }
    end
    assert(greatest(world, 200, function() return pivots[0].force:len() end) < 20)
    near(coupler.pos, vec(1, 0) + vec(0, 1):rotate(4), 1e-3)
  end
end

--- a door's two hinges share its weight
local world = falling{ integrator = "rk4" }
local door = world:body{ pos = vec(0.5, 1), size = vec(1, 2, 0.05), mass = 20, vel = vec(0, 0, -0.5), spin = vec(0, 1, 0) }
local low = world:joint{ "hinge", door, at = vec(0, 0.2), axis = vec(0, 1) }
local high = world:joint{ "hinge", door, at = vec(0, 1.8), axis = vec(0, 1) }
world:run(3)
near(low.angle, 3, 1e-6)
near(low.force.y, 10 * g, 0.01 * g)
near(high.force.y, 10 * g, 0.01 * g)

--- a loop that is closed inside a step agrees with what is there
for _, first in ipairs{ "rod", "ball" } do
  local world = sim.world{ dt = 0.05 }
  local a, b = world:body{ radius = 0.1, vel = vec(0, -1) }, world:body{ pos = vec(1, 0), radius = 0.1, vel = vec(0, 3) }
  if first == "rod" then world:rod{ a, b } else world:joint{ first, a, b, at = vec(0.3, 0) } end
  world:at(0.123, function() world:joint{ "weld", a, b } end)
  world:at(0.279, function() world:rod{ a, b } end)
  world:run(0.3)
  local length = (a.pos - b.pos):len()
  world:run(2)
  near((a.pos - b.pos):len(), length, 1e-9)
end

--- a whipping chain keeps its energy
local world, points = falling{ dims = 2 }, {}
for i = 0, 10 do points[i + 1] = vec(0.2 * i, 0) end
for _, plank in ipairs(planks(world, points)) do plank.collide = false end
near(greatest(world, 300, function() return math.abs(world:energy()) end), 0, 0.004 * 10 * g)

--- a heavy ball on a light bridge loses energy only to impacts and friction
local world, points = falling{ dims = 2 }, {}
for i = -3, 3 do points[i + 4] = vec(i, i * i / 15) end
planks(world, points, true)
world:body{ pos = vec(-1.4, 1.5), radius = 0.3, mass = 60, friction = 0.4 }
world:run(2)
near(world:ledger().integrator / world:ledger().total, 0, 0.02)

--- a stack of 20 cubes comes to rest
local world, top = falling{}, nil
world:plane{ friction = 0.6 }
for i = 1, 20 do top = world:body{ pos = vec(0.03 * (i % 3), 1.001 * i - 0.5), size = vec(1, 1, 1), friction = 0.6, restitution = 0 } end
world:run(4)
near(top.speed, 0, 1e-5)
near(top.y, 19.5, 1e-4)

--- the ledger explains a pile's loss, and its approximations are counted
for _, surface in ipairs{ { restitution = 0, friction = 0.5 }, { restitution = 0.4 }, { restitution = 0, top_mass = 100 } } do
  local world = bin({ dims = 2 }, 0.5, surface)
  for i = 0, 59 do
    world:body{
      pos = vec(0.19 * (i % 5 - 2) + 0.02 * math.sin(i), 0.2 + 0.2 * math.floor(i / 5)), rotation = i, restitution = surface.restitution,
      friction = surface.friction, radius = i % 2 == 0 and 0.07 or nil, size = i % 2 == 1 and vec(0.1, 0.1, 0.1) or nil,
      mass = i >= 50 and surface.top_mass or 1,
    }
  end
  world:run(2)
  near(world:ledger().integrator / world:ledger().total, 0, 0.01)
  if surface.top_mass then assert(world:stats().approximations["bodies in a pile sank into each other, and were moved apart"]) end
end

--- a pile that slides from the start repeats after a reset
local world, boxes = falling{ dims = 2 }, {}
world:plane{ friction = 0.3 }
for i = 0, 39 do boxes[i] = world:body{ pos = vec(i, 0.5), vel = vec(30, 0), size = vec(1, 1, 1), friction = 0.3, restitution = 0 } end
world:step(5)
local pos, evaluations = boxes[39].pos, world:stats().evaluations
world:reset()
world:step(5)
equal(world:stats().evaluations, evaluations)
equal(boxes[39].pos, pos)

--- at rest, each explicit method takes one step in a frame
local resting = {
  function(world)
    world:plane{ friction = 0.1, restitution = 0 }
    world:plane{ point = vec(-0.3, 0), normal = vec(1, 0), friction = 0.1, restitution = 0 }
    world:body{ pos = vec(0, 0.25), vel = vec(-1, 0), radius = 0.2, spin = 3 }
  end,
  function(world)
    for i = 1, 4 do world:rod{ world:body{ pos = vec(0.2 * i, -1), radius = 0.1 }, vec(0.2 * i, 0) } end
  end,
  function(world)
    for _, side in ipairs{ -1, 1 } do world:plane{ normal = vec(side, 1), restitution = 0.3 } end
    for i = 1, 3 do world:body{ pos = vec(0.02 * i, 0.5 * i), radius = 0.2, restitution = 0.3 } end
  end,
}
for _, build in ipairs(resting) do
  for integrator, evaluations in pairs{ euler = 1, heun = 2, verlet = 2, leapfrog = 2, rk4 = 4, yoshida4 = 6, dopri5 = 7 } do
    local world = falling{ dims = 2, integrator = integrator }
    build(world)
    world:run(4)
    local before = world:stats().evaluations
    world:step(100)
    assert(world:stats().evaluations - before <= 100 * evaluations, integrator)
  end
end

--- contacts are listed before the first step in a large world, and follow an edit
local world, boxes = falling{ dims = 2 }, {}
world:plane{ friction = 0.5 }
for i = 0, 999 do boxes[i] = world:body{ pos = vec(2 * math.floor(i / 2), i % 2 + 0.5), size = vec(1, 1, 1), friction = 0.5 } end
local function borne(box)
  local sum = 0
  for _, contact in ipairs(box:contacts()) do sum = sum + (contact.other and 0 or contact.force.y) end
  return sum
end
for i = 0, 999, 2 do near(borne(boxes[i]), 2 * g, 1e-6) end
boxes[1].mass = 3
near(borne(boxes[0]), 4 * g, 1e-6)

--- an island that no step can follow stops the run, with its bodies and the time
local world = sim.world{ dt = 0.01 }
local bob = world:body{ name = "bob", pos = vec(1, 0), radius = 0.1 }
world:joint{ "hinge", bob, at = vec(0, 0) }
world:force(function(b) return vec(-b.y, b.x) / (1.00001 - world.t) ^ 4 end)
expect.error("bob", function() world:run(2) end)
near(world.t, 1, 0.05)

--- steps that impacts cut lose no energy under verlet
local world = sim.world{ dims = 2 }
local bob = world:body{ vel = vec(10, 1), radius = 0.1 }
world:force(function(b) return vec(-400 * b.x, 0) end)
world:plane{ point = vec(0, -0.111), normal = vec(0, 1) }
world:plane{ point = vec(0, 0.111), normal = vec(0, -1) }
world:run(10)
near(bob.vx ^ 2 + 400 * bob.x ^ 2, 100, 2)

--- a corner that lands right on a seam meets the floor as it would a slab
local tile = vec(2, 1, 2)
local floors = {
  function(world) world:body{ pos = vec(0, -0.5), size = vec(4, 1, 2), fixed = true } end,
  function(world)
    for _, x in ipairs{ -1, 1 } do world:body{ pos = vec(x, -0.5), size = tile, fixed = true } end
  end,
  function(world)
    world:body{ fixed = true, parts = { { pos = vec(-1, -0.5), size = tile }, { pos = vec(1, -0.5), size = tile } } }
  end,
}
local tilted = { axis = vec(0, 0, 1), angle = 0.5 }
local solids = {
  { 2, { pos = vec(0, 1) } },
  { 2, { pos = vec(0, 1), polygon = { vec(0, -0.3), vec(0.15, 0.1), vec(-0.2, 0.1) } } },
  { 2, { pos = vec(0.2 * (math.cos(0.5) - math.sin(0.5)), 1), size = vec(0.4, 0.4), rotation = tilted } },
  { 3, { pos = vec(0.2 * (math.cos(0.5) - math.sin(0.5)), 1), size = vec(0.4, 0.4, 0.4), rotation = tilted } },
}
for _, solid in ipairs(solids) do
  local want
  for _, lay in ipairs(floors) do
    local world = sim.world{ dims = solid[1], gravity = vec(0, -9.8) }
    lay(world)
    solid[2].restitution, solid[2].friction = 0.5, 0.5
    local body = world:body(solid[2])
    world:run(0.5)
    want = want or body
    -- An impact with friction at two contacts is solved to a part in 10⁵ of its speed.
    near(body.pos, want.pos, 1e-5)
    near(body.vel, want.vel, 4e-5)
  end
end

--- a straight chain of any length sags by a few parts in 10⁴, and rests
for _, integrator in ipairs{ "verlet", "leapfrog", "rk4" } do
  for _, count in ipairs{ 5, 15, 30 } do
    local world, last, middle = falling{ dims = 2, integrator = integrator }, vec(0, 0), nil
    for i = 1, count - 1 do
      local body = world:body{ pos = vec(i, 0) }
      world:rod{ body, last }
      last, middle = body, 2 * i <= count and body or middle
    end
    world:rod{ last, vec(count, 0) }
    world:run(0.1)
    near(middle.y / count, 0, 3e-4)
    assert(world:stats().evaluations < 1000, world:stats().evaluations)
  end
end

--- a slider-crank whose rod is as long as its crank passes its singular pose
for _, integrator in ipairs{ "verlet", "leapfrog", "rk4", "dopri5" } do
  for _, speed in ipairs{ 0.5, 1, 2 * math.pi } do
    local world = falling{ dims = 2, integrator = integrator }
    local crank = world:body{ pos = vec(0.5, 0), size = vec(1, 0.1), collide = false }
    local rod = world:body{ pos = vec(1.5, 0), size = vec(1, 0.1), collide = false }
    local piston = world:body{ pos = vec(2, 0), size = vec(0.2, 0.2), collide = false }
    world:joint{ "hinge", crank, at = vec(0, 0), motor = speed }
    world:joint{ "hinge", rod, crank, at = vec(1, 0) }
    world:joint{ "hinge", piston, rod, at = vec(2, 0) }
    world:joint{ "slider", piston }
    world:run(math.ceil(2 / speed))
    near(piston.x, 2 * math.cos(speed * world.t), 1e-3)
  end
end

--- a slow blow passes along a row of blocks on a smooth floor
for _, count in ipairs{ 2, 20 } do
  for _, restitution in ipairs{ 1, 0.95 } do
    local world, last = falling{ dims = 2 }, nil
    world:plane{}
    world:body{ pos = vec(-0.005, 0.05), size = vec(0.1, 0.1), restitution = restitution, vel = vec(0.02, 0) }
    for i = 1, count do last = world:body{ pos = vec(0.1 * i, 0.05), size = vec(0.1, 0.1), restitution = restitution } end
    world:run(0.4)
    near(last.vx / 0.02, ((1 + restitution) / 2) ^ count, 1e-6)
  end
end

--- a piston that fits its cylinder exactly takes a blow off its centre as a slider would
local world = sim.world{ dims = 2, bounds = { min = vec(0, 0), max = vec(1, 10) } }
local piston = world:body{ pos = vec(0.5, 2), size = vec(1, 0.1) }
world:body{ pos = vec(0.2, 1), radius = 0.02, mass = 0.1, vel = vec(0, 10) }
world:run(0.2)
near(piston.vel, vec(0, 20 / 11), 1e-9)

--- a ball slides over the points where four tiles meet
local world = falling{}
for i = 0, 15 do world:body{ pos = vec(i % 4 + 0.5, -0.5, math.floor(i / 4) + 0.5), size = vec(1, 1, 1), fixed = true } end
local ball = world:body{ pos = vec(0.5, 0.25, 0.5), radius = 0.25, vel = vec(2, 0, 2) }
world:run(1.5)
near(ball.vel, vec(2, 0, 2), 1e-9)

--- a lying capsule slides over seams without rocking
local world = falling{}
for i = 0, 3 do world:body{ pos = vec(i + 0.5, -0.5), size = vec(1, 1, 1), fixed = true } end
local capsule = world:body{ pos = vec(0.513, 0.25), capsule = { radius = 0.25, length = 0.5 }, rotation = math.pi / 2, vel = vec(2, 0) }
world:run(1.4)
near(capsule.vel, vec(2, 0), 1e-6)
near(capsule.spin, vec(0, 0), 1e-6)
