local expect = require("expect")

--- each option of each handle reads back, and can be set
local world = sim.world{}
local a, b = world:body{ radius = 0.1 }, world:body{ radius = 0.1, pos = vec(1, 0) }
local function zero() return 0 end
local function check(handle, options)
  for name, value in pairs(options) do
    expect.equal(handle[name], value)
    handle[name] = value
    expect.equal(handle[name], value)
  end
  handle:remove()
  expect.equal(handle.alive, false)
end
for maker, options in pairs{
  drag = { linear = 1, quadratic = 2, wind = vec(1, 0), on = a },
  spring = { a = a, b = b, k = 2, length = 3, damping = 4, at_a = vec(0, 0.1), at_b = vec(0.1, 0) },
  rod = { a = a, b = vec(0, 1), length = 1 },
  rope = { a = a, b = b, length = 2, restitution = 0 },
  gravitation = { G = 1, softening = 2, method = "tree", theta = 0.3 },
  coulomb = { k = 1 },
  lorentz = { E = vec(1, 0), B = vec(0, 1) },
  lennard_jones = { epsilon = 2, sigma = 3, cutoff = 4 },
  thrust = { force = 1, toward = b, on = a },
  plane = { point = vec(0, -1), normal = vec(0, 1), restitution = 0.5, friction = 1, name = "ice" },
  joint = { kind = "hinge", a = a, b = b, at = vec(0.5, 0), axis = vec(0, 1) },
  emitter = { pos = vec(1, 1), rate = 2, lifetime = 3, max = 4, vel = vec(1, 0), spread = 0.1 },
  flock = { radius = 6, cohesion = 1, alignment = 2, separation = 3, personal = 4, speed = 5 },
  narrate = { on = a, hard = 3 },
} do check(world[maker](world, options), options) end
for maker, options in pairs{
  force = { on = a, potential = zero }, torque = { on = a, potential = zero }, pair_force = { cutoff = 1, potential = zero }, rule = { on = a },
} do check(world[maker](world, zero, options), options) end

--- a potential can be given and taken away, and reset takes back a callback's
local world = sim.world{}
world:body{ pos = vec(1, 0) }
local force = world:force(function(b) return -b.pos end)
expect.equal(force.potential, nil)
force.potential = function(b) return b.pos:len2() / 2 end
world:at(1, function() force.potential = nil end)
world:run(2)
expect.near(world:energy(), math.sin(2) ^ 2 / 2, 1e-4)
expect.near(world:ledger().script, -math.cos(1) ^ 2 / 2, 1e-4)
world:reset()
expect.equal(world:energy(), 0.5)

--- a change to an emitter's body applies to the bodies to come
local world = sim.world{}
local jet = world:emitter{ rate = 1, body = { mass = 2, data = { age = 3 } } }
world:at(1, function() jet.body.mass = jet.body.mass + 1 end)
world:run(2)
expect.equal(world:bodies()[1].mass, 2)
expect.equal(world:bodies()[2].mass, 3)
expect.equal(world:bodies()[2].data.age, 3)
world:reset()
expect.equal(jet.body.mass, 2)
jet.body.mass = -1 -- error: mass must be a positive number

--- an emitter's count is steady when births and deaths fall on the ends of frames
local world = sim.world{}
world:emitter{ rate = 50, lifetime = 0.3 }
local log = world:record{ count = function() return #world:bodies() end }
world:run(5)
expect.equal(log.count:slice(31):min(), 15)
expect.equal(log.count:max(), 15)

--- whatever takes bodies refuses one of another world, when it is made and when it is changed
local world, stranger = sim.world{}, sim.world{}:body{ radius = 1 }
local own = world:body{ radius = 1 }
local function nothing() end
for _, make in ipairs{
  function(on) return world:narrate{ on = on } end,
  function(on) return world:drag{ on = on, linear = 1 } end,
  function(on) return world:lorentz{ on = on, B = vec(0, 0, 1) } end,
  function(on) return world:thrust{ on = on, force = 1, toward = vec(1, 0) } end,
  function(on) return world:gravitation{ on = on } end,
  function(on) return world:coulomb{ on = on } end,
  function(on) return world:lennard_jones{ on = on, epsilon = 1, sigma = 1 } end,
  function(on) return world:flock{ on = on, radius = 1 } end,
  function(on) return world:force(nothing, { on = on }) end,
  function(on) return world:torque(nothing, { on = on }) end,
  function(on) return world:pair_force(nothing, { on = on }) end,
  function(on) return world:rule(nothing, { on = on }) end,
} do
  expect.error("another world", function() make{ own, stranger } end)
  local handle = make(nil)
  expect.error("another world", function() handle.on = { own, stranger } end)
  expect.equal(handle.on, nil)
end
expect.error("another world", function() world:thrust{ force = 1, toward = stranger } end)
expect.error("another world", function() world:raycast(stranger, vec(1, 0)) end)
expect.error("another world", function() world:path(stranger, own) end)
expect.error("another world", function() world:path(own, stranger) end)

--- a narrator's threshold can be changed
local world = sim.world{ bounds = { min = vec(0, 0), max = vec(1, 1) } }
world:body{ pos = vec(0.5, 0.5), vel = vec(1, 0) }
world:narrate().hard = 0.5
world:run(1)
expect.contains(expect.printed(), "wall hard")

--- a joint made afresh counts its angle from zero
local world = sim.world{}
local hinge = world:joint{ "hinge", world:body{ radius = 1 }, motor = 10 }
world:run(1)
hinge.axis = vec(0, 0, 1)
expect.near(hinge.angle, 0, 1e-12)
world:run(0.1)
expect.near(hinge.angle, 1, 1e-9)

--- a joint can be welded, and handed to another body or to the world
local world = sim.world{ gravity = vec(0, -10) }
local bar, ball = world:body{ pos = vec(0.5, 0), size = vec(1, 0.1, 0.1) }, world:body{ pos = vec(5, 0), radius = 0.1 }
local joint = world:joint{ "hinge", bar, ball, at = vec(0, 0) }
joint.b, joint.kind = nil, "weld"
world:run(1)
expect.near(bar.y, 0, 1e-9)
joint.a = ball
world:run(1)
expect.near(bar.y, -5, 1e-9)
expect.near(ball.y, -5, 1e-9)

--- the round-off of a block at rest is no crossing
local world = sim.world{ gravity = vec(0, -10) }
local block, times = world:body{ pos = vec(0, 0.1), size = vec(0.2, 0.2, 0.2), vel = vec(3.02, 0) }, {}
world:plane{ friction = 0.5 }
world:when(function() return block.vx end, function() times[#times + 1] = world.t end)
world:run(3)
expect.near(times[1], 3.02 / 5, 1e-9)
assert(times[#times] < times[1] + 2 * world.dt)

--- whole numbers print in full
expect.contains(tostring(data.table{ seed = { 26149131234567, 996453812345 } }), "26149131234567")

--- a link that breaks under its load bears nothing afterwards
for _, maker in ipairs{ "rod", "rope", "joint", "spring" } do
  local world = sim.world{ dt = 0.002, integrator = "rk4" }
  local bob, broken = world:body{ pos = vec(1, 0), radius = 0.1 }, {}
  local link = world[maker](world, ({ joint = { "ball", bob }, spring = { bob, vec(0, 0), k = 1e4 } })[maker] or { bob, vec(0, 0) })
  local function load() return maker == "joint" and -link.force.x or link.force end
  world:force(function(_, t) return vec(t, 0) end)
  world:when(function() return load() - 0.503 end, function() link:remove() broken[#broken + 1] = world.t end)
  local log = world:record{ load = load }
  world:run(0.6)
  expect.equal(#broken, 1)
  expect.near(maker == "spring" and broken[1] - math.sin(100 * broken[1]) / 100 or broken[1], 0.503, 1e-5)
  expect.equal(log.load:last(), 0)
end

--- an emitter's body can be given every shape, when it is made and later
for name, shape in pairs{
  capsule = { radius = 0.1, length = 1 },
  cylinder = { radius = 0.1, length = 1 },
  polygon = { vec(-1, -1), vec(2, -1), vec(-1, 2) },
  hull = { vec(-1, -1, -1), vec(3, -1, -1), vec(-1, 3, -1), vec(-1, -1, 3) },
  parts = { { radius = 1, pos = vec(-1, 0) }, { radius = 1, pos = vec(1, 0) } },
} do
  local world = sim.world{ dims = name == "polygon" and 2 or 3 }
  local first = world:emitter{ rate = 1, body = { [name] = shape, mass = 4 } }
  local second = world:emitter{ rate = 1, pos = vec(20, 0), body = { size = vec(1, 1, 1) } }
  expect.equal(second.body[name], nil)
  second.body[name] = first.body[name]
  expect.equal(second.body.size, nil)
  world:run(1)
  expect.equal(#world:bodies(), 2)
  for _, body in ipairs(world:bodies()) do assert(body[name], name) end
end
local jet = sim.world{}:emitter{}
expect.error("dims = 2", function() jet.body.polygon = { vec(0, 0), vec(1, 0), vec(0, 1) } end)
