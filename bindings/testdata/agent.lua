local expect = require("expect")
local equal, near = expect.equal, expect.near

local function torus(dt) return sim.world{ dt = dt, bounds = { min = vec(0, 0), max = vec(20, 20), mode = "wrap" } } end
local function ids(loop)
  local list = {}
  for other in loop do list[#list + 1] = other.id end
  return table.concat(list, " ")
end

--- near: oldest first, strictly within, in nested loops that edit
local world = torus()
for _, x in ipairs{ 3, 19, 1, 2, 10 } do world:body{ pos = vec(x, 5) } end
local bodies = world:bodies()
equal(ids(world:near(bodies[3], 2)), "4")
equal(ids(world:near(bodies[3], math.huge)), "1 2 4 5")
equal(ids(world:near({ 41, 5 }, 0.5)), "3")
local seen = {}
for other in world:near(bodies[3], 2.5) do
  seen[#seen + 1] = other.id .. ": " .. ids(world:near(other, 1.5))
  bodies[2]:remove()
  world:body{ pos = other.pos }
end
equal(table.concat(seen, ", "), "1: 4, 4: 1 3 6")
expect.error("another world", function() torus():near(bodies[1], 1) end)
expect.error("removed", function() world:near(bodies[2], 1) end)
world:near(bodies[1], -1) -- error: radius must be a number that is 0 or more

--- near in a force is the pair force, stage by stage
local function run(add)
  local world = sim.world{ dt = 0.1, integrator = "rk4", bounds = { min = vec(0, 0), max = vec(20, 20), mode = "wrap" } }
  local a = world:body{ pos = vec(19.5, 1), vel = vec(1, 0) }
  world:body{ pos = vec(1, 1.5) }
  add(world)
  world:run(2)
  return a.vel
end
near(run(function(world)
  world:force(function(b)
    local _, offset = world:near(b, 9)()
    return -offset / offset:len2()
  end)
end), run(function(world) world:pair_force(function(r) return 1 / r end) end), 1e-12)

--- raycast
local world = sim.world{ dims = 2, bounds = { min = vec(-10, -10), max = vec(10, 10) } }
local me = world:body{ radius = 1 }
local ball = world:body{ pos = vec(5, 0.6), radius = 1 }
local box = world:body{ pos = vec(-4, -4), size = vec(2, 2) }
world:body{ pos = vec(2, 0), radius = 0.5, sensor = true }
world:body{ pos = vec(3, 0), radius = 0.5, collide = false }
world:plane{ point = vec(0, -7), name = "ground" }
local hit = world:raycast(me, vec(2, 0))
equal(hit.body, ball)
equal(hit.surface, nil)
near(hit.distance, 4.2, 1e-14)
near(hit.normal, vec(-0.8, -0.6), 1e-14)
near(hit.point, vec(4.2, 0), 1e-14)
equal(world:raycast(me.pos, vec(1, 0)).body, ball)
equal(world:raycast(me, vec(1, 0), 4.1), nil)
equal(world:raycast(hit.point, vec(1, 0)).body, ball)
equal(world:raycast(hit.point, vec(0, -1)).surface, "ground")
equal(world:raycast(me, vec(0, 1), 10).surface, "ceiling")
equal(world:raycast(vec(20, 20), vec(-1, 0)), nil)
hit = world:raycast(me, vec(-1, -1))
equal(hit.body, box)
near(hit.point, vec(-3, -3), 1e-14)
equal(world:raycast(vec(-3.5, 0), vec(0, -1)).normal, vec(0, 1))
ball.y = 5
equal(world:raycast(me, vec(1, 0)).surface, "right wall")
world:raycast(me, vec(0, 0, 1)) -- error: a ray needs a finite direction

--- raycast across the seam and from afar
local world = torus()
world:body{ pos = vec(0.5, 5), radius = 1 }
near(world:raycast(vec(15, 5), vec(1, 0)).distance, 4.5, 1e-14)
equal(world:raycast(vec(15, 10), vec(1, 0)), nil)
expect.error("crossed the wrapped bounds", function() world:raycast(vec(15, 10), vec(1, 0), 1e300) end)
world = sim.world{}
world:body{ pos = vec(1e9, 0), radius = 1e-3 }
near(world:raycast(vec(0, 0), vec(1, 0)).distance, 1e9 - 1e-3, 1e-6)

--- a rule sees the old state, data too, and gets the frame's own length
local world = sim.world{ dt = 1 }
local a, b = world:body{ color = "red", data = { n = 1, kept = true } }, world:body{ pos = vec(1, 0), color = "blue", data = { n = 2 } }
local steps, result = {}, {}
local rule = world:rule(function(me, dt)
  local other = me == a and b or a
  steps[#steps + 1] = dt
  me.data.previous, me.data.saw = me.data.n, other.data.previous
  result.pos, result.color, result.data = other.pos, other.color, { n = other.data.n }
  return result
end)
world:step()
equal(a.x .. a.color .. a.data.n .. a.data.previous .. b.x .. b.color .. b.data.n, "1blue210red1")
equal(a.data.kept, true)
equal(b.data.saw, nil)
rule.on = a
world:run(0.25)
equal(table.concat(steps, " "), "1 1 0.25")
world:reset()
equal(a.color .. a.data.n .. tostring(a.data.previous), "red1nil")
rule:remove()
world:step()
equal(a.color .. tostring(rule.alive), "redfalse")

--- a rule may return nothing, parts of a vec, or its own data
local world = sim.world{ dt = 1 }
local a, b, c = world:body{ vel = vec(1, 0) }, world:body{ group = "g" }, world:body{ fixed = true }
world:rule(function() end)
world:rule(function(me) return me.x > 99 and { x = 0 } end)
world:rule(function() return { speed = 2, vel = { 0, 1 } } end, { on = "g" })
world:rule(function(me)
  me.data.count = (me.data.count or 0) + 1
  return { vel = vec(0, 3), fixed = false, data = me.data }
end, { on = c })
world:step(2)
equal(a.pos + b.pos + c.pos, vec(2, 10))
equal(c.data.count, 2)

--- a failing rule leaves the world as it was
for message, fail in pairs{
  ['did you mean "vel"'] = function() return { vell = vec(1, 0) } end,
  ["such as { vel = v }"] = function() return vec(1, 0) end,
  ["vel must be a vec of finite numbers"] = function() return { vel = vec(0 / 0, 0) } end,
  ["a sphere, with a radius, or a box"] = function() return { radius = 1, size = vec(1, 1, 1) } end,
  ["a fixed body cannot have vel"] = function() return { fixed = true, vel = vec(1, 0) } end,
  ["return the new fields"] = function(me) me.vx = 3 end,
  ["a rule must not change"] = function(me) me:remove() end,
  ["must not change the world"] = function(_, world) pcall(world.body, world, {}) end,
  ["changed the data of body 1"] = function(_, world) world:bodies()[1].data.n = 5 end,
  ["changed the data of body 3"] = function(_, world) world:bodies()[3].data.n = 5 end,
  ["boom"] = function(me)
    me.data.n = 7
    error("boom")
  end,
} do
  local world = sim.world{}
  for _ = 1, 3 do world:body{ data = { n = 0 } } end
  world:rule(function(me)
    if me.id == 2 then return fail(me, world) end
    me.data.extra = 1
    return { pos = vec(1, 1), vel = vec(2, 2), mass = 3, data = { n = 1 } }
  end)
  expect.error(message, function() world:step() end)
  equal(#world:bodies() + world.t, 3)
  for _, b in ipairs(world:bodies()) do
    equal(b.pos:len() + b.speed + b.mass + b.data.n, 1)
    equal(b.data.extra or b.radius or b.fixed, false)
  end
end

--- a rule turns bodies, and a refusal turns them back
local world = sim.world{}
local wheel, point = world:body{ radius = 1, spin = 1, rotation = 0.25 }, world:body{ pos = vec(5, 0) }
local post = world:body{ pos = vec(9, 0), radius = 1, fixed = true }
world:rule(function() return { spin = 3, rotation = 0.5, radius = 0.5 } end)
expect.error("cannot have spin", function() world:step() end)
expect.near(wheel.spin, vec(0, 0, 1), 1e-14)
expect.near(wheel.rotation.angle, 0.25 + world.t, 1e-6)
equal(point.radius or point.spin:len() + point.rotation.angle, 0)
post:remove()
world:step()
expect.near(wheel.spin + point.spin, vec(0, 0, 6), 1e-14)
expect.near(point.rotation.angle, 0.5, 0.031)

--- a rule's new shape is set before the mass and the spin, whatever their order in the table
for name, shape in pairs{
  cylinder = { radius = 1, length = 1 },
  polygon = { vec(-1, -1), vec(2, -1), vec(-1, 2) },
  hull = { vec(-1, -1, -1), vec(3, -1, -1), vec(-1, 3, -1), vec(-1, -1, 3) },
  parts = { { radius = 1, pos = vec(-1, 0) }, { radius = 1, pos = vec(1, 0) } },
} do
  local world = sim.world{ dims = name == "polygon" and 2 or 3, integrator = "none" }
  local b = world:body{}
  world:rule(function() return { mass = 5, spin = 2, [name] = shape } end)
  world:step()
  expect.equal(b.mass, 5)
  expect.near(b.spin, vec(0, 0, 2), 1e-12)
end

--- a refused result names the rule's line
local world = sim.world{}
world:body{ name = "post", fixed = true }
world:rule(function() return { vel = vec(1, 0) } end) -- error: what the rule returns for post is refused
world:step()

--- the same seed gives the same run
local world = torus(1)
local walker = world:body{}
world:rule(function() return { vel = vec.polar(1, 7 * math.random()) } end)
world:step(5)
local first = walker.pos
world:reset()
world:step(5)
equal(walker.pos, first)

--- flock follows its formula
local world = torus(0.5)
local me = world:body{ group = "bird", pos = vec(0.5, 5), vel = vec(1, 0) }
world:body{ group = "bird", pos = vec(19.5, 5), vel = vec(0, 2) }
world:body{ group = "bird", pos = vec(0.5, 8), fixed = true }
world:body{ pos = vec(1, 5), vel = vec(9, 9) }
local alone = world:body{ group = "bird", pos = vec(10, 15), vel = vec(0, 3) }
local flock = world:flock{ radius = 4, cohesion = 0.2, alignment = 0.3, separation = 0.7, personal = 2, on = "bird" }
local want = me.vel + 0.5 * (0.2 * vec(-0.5, 1.5) + 0.3 * vec(-1, 1) - 0.7 * vec(-1, 0))
world:step()
near(me.vel, want, 1e-15)
equal(alone.vel, vec(0, 3))
world:reset()
flock.speed = 2
world:step()
near(me.vel, 2 * want:unit(), 1e-15)
equal(alone.vel, vec(0, 2))
flock.speed = nil
equal(flock.speed, nil)
flock:remove()
world:step()
near(me.vel, 2 * want:unit(), 1e-15)
world:flock{ radius = 1, cohesian = 1 } -- error: did you mean "cohesion"

--- path follows the obstacles as they change
local world = sim.world{ bounds = { min = vec(-1, -5), max = vec(11, 5) } }
local wall = world:body{ name = "the wall", pos = vec(5, 1), size = vec(2, 8, 1), fixed = true }
world:body{ pos = vec(2, -1.5), radius = 1 }
local from, to = vec(0, 0), vec(10, 0)
local path, length = world:path(from, to)
equal(#path, 4)
equal(path[2] + path[3], vec(10, -6))
near(length, 12, 1e-12)
near(select(2, world:path(from, to, { normal = vec(0, 1) })), 2 + 2 * math.sqrt(16.25), 1e-12)
equal(#world:path(vec(4, 0), vec(6, 0)), 4)
equal(#world:path(from, from), 2)
equal(#world:path(from, wall), 2)
local function refusal(...) return select(2, world:path(...)) end
expect.contains(refusal(from, vec(5, 0)), "the goal vec(5, 0, 0) is inside the wall")
expect.contains(refusal(vec(-2, 0), to), "the start vec(-2, 0, 0) is outside the bounds")
expect.contains(refusal(from, vec(6.1, 0), { clearance = 0.5 }), "too near the wall")
near(world:path(vec(3.9, 0), to, { clearance = 0.5 })[2], vec(3.5, 0), 1e-12)
local floor = world:plane{ point = vec(0, -3.5) }
expect.contains(refusal(world:body{ radius = 0.3 }, to), "no gap wide enough for a clearance of 0.3")
expect.contains(refusal(from, vec(9, -4)), "behind the floor")
floor:remove()
wall.z = 2
equal(#world:path(from, to), 2)
world:path(from, to, { normal = vec(1, 0) }) -- error: chooses no plane

--- path minds an obstacle that reaches across the seam
local world = torus()
world:body{ pos = vec(0, 10), size = vec(4, 2, 1), fixed = true }
near(select(2, world:path(vec(19, 8), vec(19, 12))), 2 + 2 * math.sqrt(2), 1e-12)

--- path walks on a floor
local world = sim.world{}
world:plane{}
world:body{ pos = vec(0, 1, 0), size = vec(2, 2, 2), fixed = true }
local path, length = world:path(vec(0, 0, -5), vec(0, 0, 5), { clearance = 1 })
for _, waypoint in ipairs(path) do equal(waypoint.y, 0) end
near(length, 2 + 2 * (4 + 2 * math.atan(1 / 4)), 0.004)
