-- Heat flow at and past the stability limit: one step too long, and a zigzag swallows the solution.
--
-- Euler's method with central differences (FTCS) is stable while r = dt/dx² is at most ½. Just past that, the shortest
-- wave on the grid is multiplied by about 1 − 4r at each step. An implicit method has no such limit.

local r = sim.param("r", 0.55, { min = 0.51, max = 0.57, doc = "dt/dx² of the unstable run" })
local cells, steps = 20, 24

local function rod(ratio, integrator)
  return sim.pde{
    x = { 0, 1 }, cells = cells, dt = ratio / cells ^ 2, integrator = integrator,
    state = { u = function(x) return 1 - math.abs(2 * x - 1) end }, boundary = { u = 0 },
    rate = function(_, p) return { u = p.u_xx } end,
  }
end
local function exact(t, x)
  local sum = 0
  for n = 1, 99, 2 do
    local k = n * math.pi
    sum = sum + 8 / k ^ 2 * math.sin(k / 2) * math.sin(k * x) * math.exp(-k ^ 2 * t)
  end
  return sum
end

local function panel(title, model)
  local figure = plot.figure{ title = title, xlabel = "x", ylabel = "temperature", ylim = { -0.05, 1.05 } }
  for _, frames in ipairs{ 0, steps / 4, 3 * steps / 4 } do
    model:step(frames)
    figure:line(model.x, model:values("u"), { label = model.frame .. " steps", marker = true, dash = "solid" })
  end
  return figure:curve(function(x) return exact(model.t, x) end, 0, 1, { label = "exact", reference = true })
end
local safe, past, implicit = rod(0.5, "euler"), rod(r, "euler"), rod(r, "implicit_midpoint")
sim.check("the limit is r = ½", past:stable_dt() * cells ^ 2, 0.5, "1%")
plot.panels{
  panel("Euler, r = 0.5", safe), panel("Euler, r = " .. r, past), panel("Crank–Nicolson, r = " .. r, implicit),
  columns = 3, size = { 1300, 460 },
}:save("heat_stability.png")

sim.check("at the limit Euler is right", safe:value("u", 0.5), exact(safe.t, 0.5), "1%")
sim.check("past it Crank–Nicolson still is", implicit:value("u", 0.5), exact(implicit.t, 0.5), "1%")
local function zigzag() return past:integral(function(p) return p.u * math.sin((cells - 1) * math.pi * p.x) end) end
local before = zigzag()
past:step()
sim.check("the zigzag's growth in a step", zigzag() / before, 1 - 4 * r * math.cos(math.pi / cells / 2) ^ 2, 1e-9)
