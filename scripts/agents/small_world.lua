-- An epidemic on a small world: a few long links turn a slow front into an explosion.
--
-- People stand in a ring, and each knows the nearest four. An illness that passes along every link in a day moves
-- two places each way, so it grows in a straight line. Now move a few links to strangers. Friends still mostly know
-- each other, but each shortcut starts a new outbreak, and the growth is exponential. Try rewire = 0.01, and 1.

local rewire = sim.param("rewire", 0.05, { min = 0, max = 1, doc = "the chance that a link is moved to a stranger" })
local people, friends = 120, 4

-- The day on which each person falls ill, and the number who have by each day.
local function outbreak(network)
  local day_of, ill, total = { [1] = 0 }, { 1 }, {}
  while #ill > 0 do
    total[#total + 1] = (total[#total] or 0) + #ill
    local infected = {}
    for _, person in ipairs(ill) do
      for _, friend in ipairs(network:neighbors(person)) do
        if not day_of[friend] then day_of[friend], infected[#infected + 1] = #total, friend end
      end
    end
    ill = infected
  end
  return day_of, total
end

local function society(n, p) return sim.graph{ kind = "small_world", nodes = n, degree = friends, rewire = p } end
local _, on_ring = outbreak(society(people, 0))
local town = society(people, rewire)
local day_of, in_town = outbreak(town)

sim.check("on a ring it reaches four more people a day", on_ring[11], 1 + 10 * friends, 0)
-- Barrat and Weigt's estimate: a triangle of the ring survives if none of its three links is moved.
local clustering = 3 * (friends - 2) / (4 * (friends - 1)) * (1 - rewire) ^ 3
sim.check("the share of friends who know each other", society(20000, rewire):clustering(), clustering, 0.02)

local day = math.floor(#in_town / 2.5)
local function state(person)
  local fell = day_of[person] or math.huge
  return fell < day and "recovered" or fell == day and "ill" or "not yet"
end
local circle = {}
for person = 1, people do circle[person] = vec.polar(1, 2 * math.pi * person / people) end
local palette = { ["not yet"] = "white", ill = "crimson", recovered = "steelblue" }
local chart = plot.figure{ xlabel = "day", ylabel = "people who have been ill" }
  :line(data.linspace(0, #in_town - 1, #in_town), in_town, { label = "with shortcuts" })
  :line(data.linspace(0, #on_ring - 1, #on_ring), on_ring, { label = "on a ring" })
local map = town:draw{ title = "Day " .. day, layout = circle, color = state, palette = palette }
plot.panels{ map, chart, columns = 2, size = { 1150, 540 } }:save("small_world.png")
