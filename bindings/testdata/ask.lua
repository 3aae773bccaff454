-- luacheck: ignore 512 feild_of_view
local expect = require("expect")
local equal, near = expect.equal, expect.near

local function row(count, group)
  local world = sim.world{ dims = 2, dt = 1, seed = 3 }
  for i = 1, count do world:body{ group = group, pos = vec(i, 0) } end
  return world
end

local function seen(world, ...)
  local ids = {}
  for other in world:near(...) do ids[#ids + 1] = other.id end
  return table.concat(ids, " ")
end

--- every order of turns is as likely as any other
local world, counts, trials = row(3), {}, 6000
for _ = 1, trials do
  local order = ""
  world:ask(function(b) order = order .. b.id end)
  counts[order] = (counts[order] or 0) + 1
end
for _, order in ipairs{ "123", "132", "213", "231", "312", "321" } do near(counts[order], trials / 6, 4 * math.sqrt(trials * 5 / 36)) end

--- the dead and those who have left miss their turns, and the newborn wait
local world, turns = row(20, "sheep"), 0
world:ask("sheep", function(b)
  turns = turns + 1
  for i, other in ipairs(world:bodies("sheep")) do
    if other ~= b and i % 2 == 0 then other:remove() elseif other ~= b then other.group = "goat" end
  end
  b:copy()
end)
equal(turns, 1)
equal(world:count("sheep"), 2)
expect.error("give one function", function() world:ask("sheep") end)
expect.error("give one function", function() world:ask(print, print) end)
world:ask(function(b)
  return b.nope -- error: no field
end)

--- a run of births and deaths repeats after reset and restore, and the counts are right throughout
local function ecology()
  local world = row(40, "a")
  world:on("update", function()
    world:ask(function(b)
      local draw = math.random()
      b.data.age, b.heading = (b.data.age or 0) + draw, vec.polar(1, 6 * draw)
      if draw < 0.2 then b:remove() elseif draw < 0.4 then b:copy{ vel = vec(draw, 1) } end
      if draw > 0.7 then b.group = ({ "a", "b", "" })[math.random(3)] end
      assert(world:count() == #world:bodies() and (draw < 0.95 or world:count("b") == #world:bodies("b")))
    end)
  end)
  return world
end
local function state(world)
  local parts = { world:count("a"), world:count("b") }
  for _, b in ipairs(world:bodies()) do parts[#parts + 1] = b.id .. tostring(b.pos) .. tostring(b.heading) .. b.data.age end
  return table.concat(parts, " ")
end
local world, heir = ecology(), ecology()
world:step(10)
world:save("ecology")
local saved = state(world)
world:step(10)
local later = state(world)
heir:restore("ecology")
equal(state(heir), saved)
heir:step(10)
equal(state(heir), later)
world:reset()
assert(world:count() == 40 and world:count("b") == 0 and not world:bodies()[1].heading)
world:step(20)
equal(state(world), later)

--- a misspelt group is reported
local world = row(2, "sheep")
world:rule(function(b)
  for _ in world:near(b, 5, { group = "shep" }) do return { vel = vec(1, 0) } end -- warning: no body was ever in the group "shep"
end)
world:step(2)

--- a copy is its parent but for the changes
local world = sim.world{ dims = 2 }
local wedge = world:body{
  polygon = { vec(0, 0), vec(3, 0), vec(0, 3) }, rotation = 1, spin = 2, vel = vec(1, 0), mass = 5, heading = vec(0, 2),
  data = { genes = { 1, 2 }, energy = 4 },
}
local twin = wedge:copy()
for _, field in ipairs{ "pos", "vel", "spin", "mass", "heading" } do equal(twin[field], wedge[field]) end
equal(twin:to_world(vec(1, 0)), wedge:to_world(vec(1, 0)))
twin.data.genes[1] = 7
equal(wedge.data.genes[1], 1)
local ball = wedge:copy{ radius = 0.5, pos = vec(9, 9), data = { energy = 1 } }
assert(ball.radius == 0.5 and not ball.polygon and ball.pos == vec(9, 9) and ball.data.energy == 1 and ball.data.genes[2] == 2)
equal(wedge:copy{ fixed = true }.vel, vec(0, 0))
local driven = world:body{ motion = function(t) return vec(20 + t, 0) end }
equal(driven:copy().pos, driven.pos)
expect.error("no option \"colour\"", function() wedge:copy{ colour = "red" } end)
expect.error("must be a positive", function() wedge:copy{ mass = -1 } end)
equal(world:count(), 6)

--- a cone is about the heading, or else the velocity
local world = sim.world{ bounds = { min = vec(-5, -5), max = vec(5, 5), mode = "wrap" } }
local me = world:body{ pos = vec(4.5, 0) }
for i = 0, 7 do world:body{ group = i % 2 == 0 and "even" or "odd", pos = me.pos + vec.polar(1, i * math.pi / 4) } end
expect.error("at rest and has no heading", function() world:near(me, 2, { cone = 1 }) end)
equal(seen(world, me, 2, { cone = 2 * math.pi, group = "odd" }), "3 5 7 9")
me.vel = vec(3, 0)
equal(seen(world, me, 2, { cone = 1e-9 }), "2")
equal(seen(world, me, 2, { cone = math.pi / 2 }), "2 3 9")
equal(seen(world, me, 2, { cone = 6.28 }), "2 3 4 5 7 8 9")
me.heading = vec(0, 1)
equal(seen(world, me, 2, { cone = math.pi, group = "even" }), "2 4 6")
me.heading = nil
equal(seen(world, me, 2, { cone = 1 }), "2")
expect.error("math.rad", function() world:near(me, 2, { cone = 60 }) end)
expect.error("a point faces no way", function() world:near(me.pos, 2, { cone = 1 }) end)
expect.error("vec.polar(1, angle)", function() me.heading = 90 end)
expect.error("x-y plane", function() sim.world{ dims = 2 }:body{ heading = vec(0, 0, 1) } end)

--- rules with groups, cones, headings and counts are compiled, and agree with the interpreter
local function run(interpreted)
  local world, shared, calls = sim.world{ dims = 2, dt = 0.1 }, { cone = 2 }, 0
  for i = 1, 600 do
    world:body{ group = i % 3 == 0 and "hawk" or "dove", pos = vec(i % 25, i / 25), vel = vec.polar(1, i), heading = i % 2 == 0 and vec(1, 1) or nil }
  end
  local function flee(b)
    if interpreted then calls = calls + 1 end
    local away = b.heading or b.vel
    for _, offset in world:near(b, 2, { group = "hawk", cone = 1 + b.id / 600 }) do away = away - offset end
    for _, offset in world:near(b, 2, shared) do away = away + offset / 7 end
    return { vel = away }
  end
  local function turn(b)
    if interpreted then calls = calls + 1 end
    for _, offset in world:near(b, 2, { group = b.group }) do return { heading = offset * world:count(b.group) } end
  end
  world:rule(flee)
  world:rule(turn)
  world:step(3)
  equal(sim.explain(flee), not interpreted)
  equal(sim.explain(turn), not interpreted)
  return world:momentum()
end
equal(run(false), run(true))

--- a misspelt global is no option left out, in a compiled rule too
local world = row(2)
world:rule(function(b)
  for _ in world:near(b, 5, { cone = feild_of_view }) do return { vel = vec(1, 0) } end -- error: global 'feild_of_view'
end)
world:step()
