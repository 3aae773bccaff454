-- A random walk goes nowhere on average, but its distance from home grows as √t.
--
-- Steps to the left and right mostly cancel: it takes four times as many to get twice as far. A bias, however slight,
-- grows as t, and so wins in the end. Try chance = 0.55.

local chance = sim.param("chance", 0.5, { min = 0.05, max = 0.95, doc = "that a step is to the right" })
local walkers = sim.param("walkers", 2000, { min = 100, max = 20000 })
local steps = 400

local walk = sim.map{
  state = { x = 0 },
  next = function(_, s) return { x = s.x + sim.random.choice({ 1, -1 }, { chance, 1 - chance }) } end,
}
local function position() return walk.state.x end
local crowd = walk:ensemble{ repeats = walkers, duration = steps, every = 4, measure = position }

local drift = (2 * chance - 1) * crowd.t
local spread = (4 * chance * (1 - chance) * crowd.t) ^ 0.5
local figure = crowd:plot{ title = "Random walks spread as √t", xlabel = "steps, t", ylabel = "position" }
local log = walk:record{ x = position }
for i = 1, 5 do
  walk:reset()
  walk.seed = crowd.seeds[i]
  walk:run(steps)
  figure:line(log.t, log.x, { color = "gray", dash = "solid", width = 0.7, label = i == 1 and "single walks" or nil })
end
figure:line(crowd.t, drift + spread, { color = "black", dash = "dashed", label = "theory" })
  :line(crowd.t, drift - spread, { color = "black", dash = "dashed" })
  :save("random_walk.png")

-- Each tolerance is four standard errors.
sim.check("the mean position", crowd.mean:last(), drift:last(), 4 * crowd.sem:last())
sim.check("the spread", crowd.std:last(), spread:last(), 4 * spread:last() / math.sqrt(2 * walkers))
