-- Wolves, sheep and grass: an ecology that keeps its own balance.
--
-- Every animal wanders, spends one unit of energy a frame, and dies when it has none. Sheep graze, wolves eat sheep,
-- and a well-fed animal splits its energy with a young one. Grazed grass grows again by chance. Look for the wolves'
-- peaks following the sheep's. Then set wolves to 0: the flock grows until it has stripped the field.

local wolves = sim.param("wolves", 40, { min = 0, max = 200, doc = "how many wolves there are at first" })
local growth = sim.param("growth", 0.04, { min = 0.01, max = 0.2, doc = "the chance that bare ground turns green" })

local side, frames = 50, 400
local world = sim.world{ dims = 2, dt = 1, bounds = { min = vec(0, 0), max = vec(side, side), mode = "wrap" } }
local grass = sim.grid{
  width = side, height = side, palette = { "#c9b58f", "#6fa85f" },
  rule = function(cell) return math.random() < growth and 1 or cell end,
}
grass:fill(0.5)
world:attach(grass)
for i = 1, 200 + wolves do
  local pos, vel = side * vec(math.random(), math.random()), sim.random.direction(2)
  local group, color = "sheep", "white"
  if i <= wolves then group, color = "wolf", "black" end
  world:body{ group = group, color = color, pos = pos, vel = vel, data = { energy = 10 } }
end

world.data.grazed = 0
local function live(animal)
  local energy = animal.data.energy - 1
  if animal.group == "sheep" and grass:get(animal) == 1 then
    grass:set(animal, 0)
    energy, world.data.grazed = energy + 4, world.data.grazed + 1
  elseif animal.group == "wolf" then
    local prey = world:near(animal, 0.6, { group = "sheep" })()
    if prey then prey:remove(); energy = energy + 15 end
  end
  animal.vel, animal.data.energy = animal.vel:rotate(math.random() - 0.5), energy
  if energy <= 0 then return animal:remove() end
  if math.random() < 0.04 then
    animal.data.energy = energy / 2
    animal:copy{ vel = -animal.vel }
  end
end
world:on("postprocess_frame", function() world:ask(live) end)

local log = world:record{
  sheep = function() return world:count("sheep") end,
  wolves = function() return world:count() - world:count("sheep") end, -- With no wolves, there is no such group.
  grass = function() return grass:count() end,
}
world:step(frames)

-- Whatever the animals do, all that they graze must have grown: a share `growth` of the bare ground in each frame.
local grown = growth * (side ^ 2 - log.grass:slice(1, frames)):sum()
local gained = log.grass:last() - log.grass[1]
sim.check("grass eaten = grass grown − grass gained", world.data.grazed, grown - gained, 4 * math.sqrt(grown))

local chart = plot.figure{ xlabel = "frame", ylabel = "number", ylim = { 0 } }
  :line(log.t, log.grass / 4, { label = "grass ÷ 4", color = "forestgreen" })
  :line(log.t, log.sheep, { label = "sheep" }):line(log.t, log.wolves, { label = "wolves", color = "black" })
plot.panels{ world:draw{ states = { "bare", "grass" } }, chart, columns = 2, size = { 1150, 540 } }
  :save("wolves_and_sheep.png")
