local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error

local function floor(gravity, options)
  options = options or {}
  options.gravity = gravity
  local world = sim.world(options)
  world:plane{ restitution = 0 }
  return world
end

--- inertia of each shape, against sums over a lattice of points
local function summed(inside, flat)
  local count, sum = 0, vec(0, 0)
  for i = -39.5, 39.5 do
    for j = -39.5, 39.5 do
      for k = flat and 0 or -19.5, flat and 0 or 19.5 do
        local x, y, z = i / 40, j / 40, k / 40
        if inside(x, y, z) then count, sum = count + 1, sum + vec(y * y + z * z, x * x + z * z, x * x + y * y) end
      end
    end
  end
  return sum / count
end
local function in_capsule(x, y, z) return x * x + math.max(math.abs(y) - 0.5, 0) ^ 2 + z * z < 0.25 end
local shape = { capsule = { radius = 0.5, length = 1 } }
near(sim.world{}:body(shape).inertia, summed(in_capsule), 2e-3)
near(sim.world{ dims = 2 }:body(shape).inertia, summed(in_capsule, true), 2e-3)
near(sim.world{}:body{ size = vec(1, 2, 3), mass = 12 }.inertia, vec(13, 10, 5), 1e-14)
near(sim.world{}:body{ radius = 2, mass = 5 }.inertia, vec(8, 8, 8), 1e-14)
equal(sim.world{ dims = 2 }:body{ radius = 2, mass = 5 }.inertia.z, 10)

--- a free top precesses at L/I, keeps L exactly, and shows each method's order
local world = sim.world{}
local top = world:body{ radius = 1, inertia = vec(2, 2, 3), spin = vec(1, 0, 2) }
local momentum = vec(2, 0, 6)
for name, order in pairs{ euler = 1, semi_implicit_euler = 1, midpoint = 2, verlet = 2, leapfrog = 2, rk4 = 4, yoshida4 = 4,
  implicit_midpoint = 2 } do
  local function miss(dt)
    world:reset()
    world.integrator, world.dt = name, dt
    world:run(1)
    equal(world:angular_momentum(), momentum)
    return (top:to_world(vec(0, 0, 1)) - vec(0, 0, 1):rotate(momentum:len() / 2, momentum)):len()
  end
  near(math.log(miss(0.01) / miss(0.005), 2), order, 0.1)
end

--- a torque spins a body up, and does work
local world = sim.world{ dims = 2 }
local disc = world:body{ radius = 1, mass = 4 }
world:body{ pos = vec(5, 5) }
world:torque(function() return vec(7, 7, 3) end)
world:run(1)
near(disc.spin, vec(0, 0, 1.5), 1e-14)
near(disc.rotation.angle, 0.75, 1e-14)
near(world:ledger().forces, 2.25, 1e-13)

--- a blow at the centre of percussion leaves the handle still
local world = sim.world{}
local bat = world:body{ size = vec(1e-6, 3, 1e-6), mass = 2 }
bat:impulse(vec(4, 0), vec(0, 0.5))
near(bat.vel + bat.spin:cross(vec(0, -1.5)), vec(0, 0), 1e-11)
bat.rotation = { axis = vec(0, 0, 1), angle = -math.pi / 2 }
near(bat:to_world(vec(0, 1)), vec(1, 0), 1e-15)
near(bat:to_local(vec(1, 0)), vec(0, 1), 1e-15)
near(bat.rotation.angle, -math.pi / 2, 1e-15)
near(bat.spin.z, -4 / 3, 1e-9)

--- off-centre springs and rods keep energy and angular momentum
for _, kind in ipairs{ "spring", "rod" } do
  local world = sim.world{ integrator = "rk4", dt = 0.002 }
  local a = world:body{ size = vec(1, 0.5, 0.2), spin = vec(1, 2, 3) }
  local b = world:body{ capsule = { radius = 0.2, length = 0.5 }, pos = vec(3, 0), vel = vec(0, 1, 1), mass = 2 }
  world[kind](world, { a, b, at_a = vec(0.5, 0.2, 0), at_b = vec(0, 0.3, 0), k = kind == "spring" and 20 or nil })
  local momentum = world:angular_momentum()
  world:run(2)
  near(world:angular_momentum(), momentum, 1e-7)
  near(world:ledger().integrator, 0, 1e-6)
end

--- a sliding ball ends rolling at 5/7, and friction has the rest
for _, name in ipairs{ "euler", "semi_implicit_euler", "verlet", "rk4", "dopri5" } do
  local world = floor(vec(0, -9.8), { integrator = name })
  local ball = world:body{ pos = vec(0, 0.1), vel = vec(3, 0, 4), radius = 0.1, friction = 0.2 }
  world:run(1.5)
  near(ball.vel, vec(3, 0, 4) * 5 / 7, 1e-9)
  near(ball.spin, vec(4, 0, -3) * 50 / 7, 1e-8)
  near(world:ledger().friction, -12.5 * 2 / 7, 1e-8)
  near(ball.y, 0.1, 1e-12)
end

--- a block stops after v²/2μg in any direction, and a point too
for _, size in ipairs{ vec(1, 0.2, 1), false } do
  for angle = 0, 1.5, 0.3 do
    local world, direction = floor(vec(0, -10)), vec(math.cos(angle), 0, math.sin(angle))
    local block = world:body{ pos = vec(0, size and 0.1 or 0), size = size or nil, vel = 3.02 * direction, friction = 0.4 }
    world:run(1)
    near(block.pos - vec(0, block.y), 3.02 ^ 2 / 8 * direction, 1e-4)
    near(block.speed, 0, 1e-9)
  end
end

--- static friction holds without creeping, up to tan θ = μ
for _, case in ipairs{ { 0.499, 0 }, { 0.501, 0.001 } } do
  local world = floor(vec(case[1], -1))
  local block = world:body{ pos = vec(0, 0.25), size = vec(1, 0.5, 1), friction = 0.5, mass = 3 }
  world:run(1)
  local start = block.x
  near(start, case[2] / 2, 1e-7)
  world:run(9)
  near(block.x - start, case[2] * 49.5, 1e-9)
  local total = vec(0, 0)
  for _, contact in ipairs(block:contacts()) do total = total + contact.force end
  near(total, 3 * vec(case[2] - case[1], 1), 1e-8)
  equal(block:contacts()[1].surface, "floor")
end

--- a turned fixed box is a ramp, in two dimensions and three
for dims, share in pairs{ [2] = 2 / 3, [3] = 5 / 7 } do
  local world = sim.world{ gravity = vec(0, -10), dims = dims }
  local ramp = world:body{ size = vec(20, 1, 4), rotation = -0.3, fixed = true, friction = 1 }
  local ball = world:body{ pos = ramp:to_world(vec(0, 0.7)), radius = 0.2 }
  world:run(1)
  near(ball.speed, share * 10 * math.sin(0.3), 1e-9)
end

--- a tall block tips where a squat one holds
for _, case in ipairs{ { 0.24, false }, { 0.26, true } } do
  local world = floor(vec(case[1], -1) * 10)
  local block = world:body{ pos = vec(0, 1), size = vec(0.5, 2, 0.5), friction = 1 }
  world:run(4)
  equal(block.y < 0.5, case[2])
end

--- a ball leaves a rough dome at cos θ = 10/17
local world = sim.world{ gravity = vec(0, -1), dt = 0.005 }
world:body{ radius = 0.8, fixed = true }
local ball = world:body{ pos = vec(0, 1):rotate(-0.01), radius = 0.2, friction = 1e3, restitution = 0 }
world:when(function() return ball.y - 0.3 end, function() world:stop() end)
world:run(20)
near(ball.vx, (10 / 17) ^ 1.5, 2e-3)
near(world:ledger().total, 0, 2e-3)

--- a capsule lies still on a floor, a box and two others
local world = floor(vec(0, -10))
local function log(pos, axis)
  return world:body{ capsule = { radius = 0.1, length = 2 }, pos = pos, rotation = { axis = axis, angle = math.pi / 2 }, friction = 0.5 }
end
log(vec(-0.5, 0.1), vec(1, 0, 0))
log(vec(0.5, 0.1), vec(1, 0, 0))
local across = log(vec(0, 0.3), vec(0, 0, 1))
world:body{ pos = vec(5, 0.5), size = vec(1, 1, 1), friction = 0.5 }
local perched = log(vec(5.2, 1.1), vec(0, 0, 1))
world:run(3)
near(across.pos, vec(0, 0.3), 1e-7)
near(perched.pos, vec(5.2, 1.1), 1e-7)

--- a stack stands with a hundredfold load on top, which its floor bears
for _, dims in ipairs{ 2, 3 } do
  local world, boxes = floor(vec(0, -10), { dt = 1 / 60, dims = dims }), {}
  for i = 1, 6 do
    boxes[i] = world:body{ pos = vec(0.05 * (i % 2), i - 0.5 + 0.01 * i), size = vec(1, 1, 1), friction = 0.5, mass = i == 6 and 100 or 1,
      restitution = 0 }
  end
  world:run(5)
  near(boxes[6].pos, vec(0, 5.5), 1e-3)
  near(boxes[6].speed, 0, 1e-6)
  local borne = 0
  for _, contact in ipairs(boxes[1]:contacts()) do borne = borne + (contact.other and 0 or contact.force.y) end
  near(borne, 1050, 1e-3)
end

--- an elastic box keeps its energy, flat or tumbling
for _, spin in ipairs{ vec(0, 0, 0), vec(3, 1, -2) } do
  local world = sim.world{ gravity = vec(0, -10), integrator = "rk4", dt = 0.005 }
  world:plane{}
  local box = world:body{ pos = vec(0, 3), size = vec(1, 0.6, 0.4), spin = spin }
  world:run(10)
  near(world:ledger().total, 0, 1e-5)
  if spin == vec(0, 0, 0) then near(box.spin, spin, 1e-9) end
end

--- every pair of shapes keeps momentum, angular momentum and energy in an elastic hit
local shapes = { { radius = 0.5 }, { size = vec(1, 0.8, 0.6) }, { capsule = { radius = 0.3, length = 1 } } }
for i, first in ipairs(shapes) do
  for j, second in ipairs(shapes) do
    local world = sim.world{ integrator = "rk4", dt = 0.005 }
    local a, b = world:body(first), world:body(second)
    a.pos, a.vel, a.spin, a.rotation = vec(-2, 0.2, 0.1), vec(2, 0), vec(1, i, 0), { axis = vec(1, 2, 3), angle = j }
    b.mass, b.rotation = 3, { axis = vec(3, -1, 1), angle = i }
    local momentum = world:angular_momentum()
    world:run(2)
    equal(world:stats().collisions > 0, true)
    near(world:momentum(), vec(2, 0), 1e-13)
    near(world:angular_momentum(), momentum, 1e-8)
    near(world:ledger().total, 0, 1e-8)
  end
end

--- a fast spinning box does not pass through a thin fixed one
local world = sim.world{ dt = 0.1 }
world:body{ pos = vec(1, 0), size = vec(0.001, 50, 50), rotation = 0.2, fixed = true }
local bullet = world:body{ size = vec(0.02, 0.01, 0.01), vel = vec(500, 0), spin = vec(3, 4, 5), restitution = 0 }
world:run(0.1)
equal((bullet.pos - vec(1, 0)):dot(vec(1, 0):rotate(0.2)) < 0, true)

--- a spinning ball bounces sideways by Routh's rule
local world = sim.world{}
world:plane{ friction = 0.9 }
local ball = world:body{ pos = vec(0, 1), vel = vec(0, -5), radius = 0.5, spin = -7, restitution = 0.5 }
world:run(0.5)
near(ball.vel, vec(1, 2.5), 1e-12)
near(world:ledger().impacts, -9.375, 1e-12)
near(world:ledger().friction, -1.75, 1e-12)

--- boxes made inside each other part gently
local world = floor(vec(0, -10))
local a = world:body{ pos = vec(0, 0.5), size = vec(1, 1, 1), friction = 0.5, restitution = 0 }
local b = world:body{ pos = vec(0.3, 0.5), size = vec(1, 1, 1), friction = 0.5, restitution = 0 }
local log = world:record{ speed = function() return math.max(a.speed, b.speed) end }
world:run(1)
near(b.x - a.x, 1, 1e-3)
near(log.speed:max(), 0, 0.01)

--- rays, paths and sensors see turned shapes
local world, seen = sim.world{}, {}
world:body{ pos = vec(5, 0), size = vec(2, 2, 2), rotation = math.pi / 4, fixed = true }
near(world:raycast(vec(0, 0), vec(1, 0)).distance, 5 - math.sqrt(2), 1e-12)
world:body{ pos = vec(0, 9), capsule = { radius = 0.5, length = 4 }, rotation = math.pi / 2, fixed = true, sensor = true }
world:body{ pos = vec(-4, 9), vel = vec(1, 0), size = vec(1, 1, 1) }
for _, event in ipairs{ "enter", "leave" } do world:on(event, function(hit) seen[#seen + 1] = hit.t end) end
world:run(8)
equal(#seen, 2)
near(seen[1], 1, 1e-12)
near(seen[2], 7, 1e-12)

--- reset rewinds rotation and spin
local world = floor(vec(0, -10))
local box = world:body{ pos = vec(0, 2), size = vec(1, 1, 1), rotation = 0.4, spin = vec(1, 2, 3), friction = 0.5 }
world:run(2)
local first = box:to_world(vec(1, 1, 1))
world:reset()
near(box.spin, vec(1, 2, 3), 1e-15)
world:run(2)
equal(box:to_world(vec(1, 1, 1)), first)

--- impossible bodies are refused by name
local world = sim.world{}
fails("size", function() world:body{ size = vec(1, -1, 1) } end)
fails("size", function() world:body{ size = vec(0, 0, 0) } end)
fails("radius", function() world:body{ capsule = { radius = 0, length = 1 } } end)
fails("one shape", function() world:body{ radius = 1, capsule = { radius = 1, length = 1 } } end)
fails("inertia vec(1, 1, 3) is impossible", function() world:body{ radius = 1, inertia = vec(1, 1, 3) } end)
fails("axis", function() world:body{ radius = 1, rotation = { axis = vec(0, 0, 0), angle = 1 } } end)
fails("a point has no", function() world:body{ spin = vec(0, 0, 1) } end)
fails("friction", function() world:plane{ friction = -1 } end)
fails("dims = 2", function() sim.world{ dims = 2 }:body{ radius = 1, rotation = { axis = vec(1, 0, 0), angle = 1 } } end)

--- a tumbling box keeps its energy at any spin
for _, spin in ipairs{ 3, 100, 300, 3000 } do
  local world = sim.world{}
  world:body{ size = vec(0.3, 0.2, 0.05), spin = spin * vec(0.1, 1, 0) }
  local start = world:energy()
  world:run(2)
  near(world:energy() / start, 1, 1e-11)
end

--- a rope tied to a box's corner jerks it round, and one tied to its top holds it
local world = sim.world{ gravity = vec(0, -10), integrator = "rk4", dt = 0.002 }
local box = world:body{ pos = vec(-0.5, -1), size = vec(1, 1, 1) }
world:rope{ box, vec(0, 0), at_a = vec(0.5, 0.5), length = 1.5 }
local sign = world:body{ pos = vec(5, -2), size = vec(1, 1, 1), mass = 3 }
local cord = world:rope{ sign, vec(5, 0), at_a = vec(0, 0.5) }
local log = world:record{ reach = function() return box:to_world(vec(0.5, 0.5)):len() end }
world:run(0.5)
near(box.spin.z, 2 * math.sqrt(20) * 0.5 / (1 / 6 + 0.25), 1e-9)
world:run(2.5)
near(log.reach:max(), 1.5, 1e-2)
near(world:ledger().total, 0, 1e-6)
near(cord.force, 30, 1e-9)

--- a heavy ball does not sink into a light block on the floor
for _, case in ipairs{ { 3, 0.1, 0 }, { 30, 0.5, 0 }, { 30, 0.1, 0.1 }, { 100, 0.5, 0.3 } } do
  local world = sim.world{ gravity = vec(0, -9.8), dt = 0.005 }
  world:plane{ friction = 0.6, restitution = case[3] }
  world:body{ size = vec(4, 0.16, 1), pos = vec(0, 0.08), mass = 0.5, friction = 0.5, restitution = case[2] }
  local ball = world:body{ radius = 0.12, mass = case[1], pos = vec(-0.9, 0.8), vel = vec(1, 0) }
  local log = world:record{ y = function() return ball.y end }
  world:run(1.5)
  near(log.y:min(), 0.28, 2e-3)
end

--- contacts bear their loads from the start, and looking changes nothing
local function support(body)
  local sum = vec(0, 0)
  for _, contact in ipairs(body:contacts()) do sum = sum + contact.force end
  return sum
end
local function cube(world, x, y, vel) return world:body{ pos = vec(x, y), size = vec(1, 1, 1), vel = vel } end
for want, build in pairs{
  [vec(-5, 10)] = function(world) return cube(world, 0, 0.5, vec(3, 0)) end,
  [vec(0, 0)] = function(world) return cube(world, 0, 0.5, vec(0, 1)) end,
  [vec(0, 9)] = function(world)
    world:body{ pos = vec(0, 2), radius = 1, fixed = true }
    return world:body{ pos = vec(0, 3), vel = vec(1, 0) }
  end,
  [vec(0, 30)] = function(world)
    local foot = world:body{}
    world:rod{ foot, world:body{ pos = vec(0, 1), mass = 2 } }
    return foot
  end,
  [vec(5 / 3, 20)] = function(world)
    local wheel = world:body{ pos = vec(0, 0.5), radius = 0.5 }
    world:joint{ "hinge", world:body{ pos = wheel.pos, radius = 0.2 }, wheel, motor = { speed = 99, torque = 1 } }
    return wheel
  end,
} do
  local bodies = {}
  for i = 1, 2 do
    local world = sim.world{ gravity = vec(0, -10) }
    world:plane{ friction = 0.5 }
    bodies[i] = build(world)
    if i == 1 then expect.near(support(bodies[i]), want, 1e-9) end
    world:step(3)
  end
  expect.equal(bodies[1].pos, bodies[2].pos)
  expect.equal(bodies[1].vel, bodies[2].vel)
end

--- so do a heap's, as nearly as its bounded passes allow
local world = sim.world{ gravity = vec(0, -10) }
world:plane{ friction = 0.5 }
for i = 0, 79 do world:body{ pos = vec(i % 20, 0.5 + math.floor(i / 20)), size = vec(1, 1, 1) } end
local lift = 0
for _, contact in ipairs(world:bodies()[1]:contacts()) do lift = lift + contact.force.y end
expect.near(lift, 10, 0.01)

--- implicit methods follow a rod that tumbles end over end, though its spin about its own axis is all round-off
for _, integrator in ipairs{ "backward_euler", "implicit_midpoint", "radau5" } do
  local world = sim.world{ integrator = integrator, dt = 0.02 }
  local rod = world:body{ cylinder = { radius = 0.1, length = 1 }, spin = vec(1, 0, 2) }
  world:run(1)
  local angle = math.sqrt(5)
  expect.near(rod:to_world(vec(0, 1, 0)), vec(0, math.cos(angle), 0) + vec(-2, 0, 1) / angle * math.sin(angle), 1e-9)
end
