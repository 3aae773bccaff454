-- The logistic map's bifurcation diagram: period doubling on the way to chaos.
--
-- For each growth rate r, iterate x → r x (1 − x), let it settle, and mark where it goes. One value splits into
-- two at r = 3, into four at 1 + √6, and so on ever faster until chaos at 3.5699. Look for the window of period 3.

local first = sim.param("first", 2.8, { min = 1, max = 4, doc = "the lowest r" })
local last = sim.param("last", 4, { min = 1, max = 4, doc = "the highest r" })
-- The two sliders can cross or meet, and the diagram needs some width.
if first > last then first, last = last, first end
if first == last then first = last - 0.01 end

local r
local map = sim.map{ state = { x = 0.4 }, next = function(_, s) return { x = r * s.x * (1 - s.x) } end }

local function settled(rate, steps)
  r = rate
  map:reset()
  map:step(steps)
  return map.state.x
end

local rs, xs = {}, {}
for _, rate in ipairs(data.linspace(first, last, 700)) do
  settled(rate, 250)
  for _ = 1, 120 do
    map:step()
    rs[#rs + 1], xs[#xs + 1] = rate, map.state.x
  end
end

plot.figure{
  title = "The logistic map", xlabel = "growth rate r", ylabel = "x, once settled",
  xlim = { first, last }, grid = false, size = { 1000, 640 },
}:scatter(rs, xs, { size = 1, alpha = 0.5 }):save("logistic_map.png")

sim.check("the fixed point at r = 2.8", settled(2.8, 500), 1 - 1 / 2.8, 1e-12)
sim.check("the two-cycle at r = 3.3 sums to 1 + 1/r", settled(3.3, 500) + settled(3.3, 501), 1 + 1 / 3.3, 1e-12)
