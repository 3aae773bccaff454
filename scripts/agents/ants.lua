-- Ants: a trail to the food that no ant knows of.
--
-- An ant that finds food walks home, marking the ground with a scent that spreads and fades. An ant with no load
-- wanders, and turns to whichever side smells stronger. Those who follow a trail renew it, so a lucky find becomes
-- a road. Look for the roads, and compare the harvest with that of the same ants when they cannot smell.

local count = sim.param("ants", 60, { min = 1, max = 300, doc = "how many ants there are" })
local evaporation = sim.param("evaporation", 0.03, { min = 0.001, max = 0.5, doc = "the share lost each frame" })

local side, nest, foods, frames = 80, vec(40, 40), { vec(64, 54), vec(22, 18) }, 500
local world = sim.world{ dims = 2, dt = 1, bounds = { min = vec(0, 0), max = vec(side, side) } }
local scent = sim.field{ width = side, height = side, diffusion = 0.15, evaporation = evaporation }
world:attach(scent)
world.data.harvest, world.data.scent = 0, 0
for i = 1, count do world:body{ pos = nest, vel = vec.polar(1, 2 * math.pi * i / count), color = "black" } end

local can_smell = false
local function smell(at) return can_smell and scent:sample(at) or 0 end
world:rule(function(ant)
  local pos, vel = ant.pos, ant.vel
  if ant.data.loaded then return { vel = (nest - pos):unit() } end
  local left, right = smell(pos + 3 * vel:rotate(0.6)), smell(pos + 3 * vel:rotate(-0.6))
  return { vel = vel:rotate(0.5 * (left - right) / (left + right + 0.05) + 0.6 * (math.random() - 0.5)) }
end)

local function turn_round(place, loaded)
  local turned = 0
  for ant in world:near(place, 3) do
    if (ant.data.loaded or false) ~= loaded then ant.data.loaded, ant.vel, turned = loaded, -ant.vel, turned + 1 end
  end
  return turned
end
world:on("postprocess_frame", function()
  for _, food in ipairs(foods) do turn_round(food, true) end
  world.data.harvest = world.data.harvest + turn_round(nest, false)
  world.data.scent = (1 - evaporation) * world.data.scent
  world:ask(function(ant)
    if ant.data.loaded then scent:add(ant, 1); world.data.scent = world.data.scent + 1 end
  end)
end)

local log = world:record{ harvest = function() return world.data.harvest end }
local harvests = plot.figure{ xlabel = "time (s)", ylabel = "loads brought home" }
for _, label in ipairs{ "cannot smell", "follow the scent" } do
  world:reset()
  can_smell = label == "follow the scent"
  world:step(frames)
  harvests:line(log.t, log.harvest, { label = label })
end
sim.check("the scent is all that was laid, less evaporation", scent:sum(), world.data.scent, 1e-6)

local map = world:draw{ title = "Ants on their trails" }:text(nest.x, nest.y, "nest")
for _, food in ipairs(foods) do map:text(food.x, food.y, "food") end
plot.panels{ map, harvests, columns = 2, size = { 1150, 520 } }:save("ants.png")
