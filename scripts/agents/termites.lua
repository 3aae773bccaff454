-- Termites: piles of wood chips that nobody planned.
--
-- A termite wanders at random. When it bumps into a chip it picks it up, and when it bumps into another it puts
-- its load down there. No rule mentions piles. But a pile that loses its last chip is gone for good, and no chip is
-- put down alone, so the piles become fewer and larger. Watch how many neighbours a chip has.

local termites = sim.param("termites", 60, { min = 1, max = 200, doc = "how many termites there are" })
local frames = sim.param("frames", 2000, { min = 1, max = 20000, doc = "how long they work" })

local chips, side, reach = 400, 60, 1
local world = sim.world{ dims = 2, dt = 1, bounds = { min = vec(0, 0), max = vec(side, side), mode = "wrap" } }
local function anywhere() return side * vec(math.random(), math.random()) end
local function drop(pos) world:body{ group = "chip", pos = pos, fixed = true, color = "peru" } end
for _ = 1, chips do drop(anywhere()) end
for _ = 1, termites do
  local vel = 1.5 * sim.random.direction(2)
  world:body{ group = "termite", pos = anywhere(), vel = vel, color = "dimgray", data = { busy = 0 } }
end

-- This is not a rule: the termites must take turns, or two could pick up the same chip.
---@param termite Body
local function work(termite)
  local mind = termite.data
  termite.vel = termite.vel:rotate(math.random() - 0.5)
  local chip, offset = world:near(termite, reach, { group = "chip" })()
  if not chip or world.t < mind.busy then return end
  if mind.loaded then drop(termite.pos + offset / 3) else chip:remove() end
  mind.loaded, mind.busy, termite.vel = not mind.loaded, world.t + 3, -termite.vel
end
world:on("update", function() world:ask("termite", work) end)

local function neighbours()
  local total = 0
  world:ask("chip", function(chip)
    for _ in world:near(chip, 3, { group = "chip" }) do total = total + 1 end
  end)
  return total / world:count("chip")
end
local log = world:record({ neighbours = neighbours }, { every = frames / 15 })
local before = world:draw{ title = "At first", headings = true }
world:step(frames)

local by_chance, carried = (chips - 1) * math.pi * 3 ^ 2 / side ^ 2, 0
world:ask("termite", function(termite) carried = carried + (termite.data.loaded and 1 or 0) end)
sim.check("scattered chips have density × area neighbours", log.neighbours[1], by_chance, "15%")
sim.check("no chip is made or lost", world:count("chip") + carried, chips, 0)

plot.panels{
  plot.panels{ before, world:draw{ title = "Later", headings = true }, columns = 2 },
  plot.figure{ xlabel = "time (s)", ylabel = "chips within 3 m of a chip", ylim = { 0 } }
    :line(log.t, log.neighbours):hline(by_chance, { label = "by chance" }),
  title = "Termites gather wood chips", heights = { 2, 1 }, size = { 900, 780 },
}:save("termites.png")
