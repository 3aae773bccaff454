-- The steps that adaptive integrators choose along a comet's orbit: short at the Sun, long far from it.
--
-- Each step is as long as the tolerance allows, so the steps follow the local time scale, which grows with distance.
-- A method of order p needs 10^(1/p) times as many steps for each further digit: high order pays for accuracy.

local e = sim.param("eccentricity", 0.9, { min = 0.8, max = 0.99 })
local rtol = sim.param("rtol", 1e-9, { min = 1e-10, max = 1e-8 })

local start, period = vec(1 + e, 0), 2 * math.pi -- in units where GM and the semi-major axis are 1
local orbit = plot.figure{ title = "Where dop853's steps end", xlabel = "x", ylabel = "y", equal = true }
local sizes = plot.figure{ title = "The steps chosen", xlabel = "t", ylabel = "length of the step", ylog = true }

for _, method in ipairs{ { name = "dop853", order = 8 }, { name = "dopri5", order = 5 } } do
  local comet = sim.ode{
    state = { r = start, v = vec(0, math.sqrt((1 - e) / (1 + e))) },
    rate = function(_, s) return { r = s.v, v = -s.r / s.r:len() ^ 3 } end,
    integrator = method.name, rtol = rtol, atol = rtol, dt = period, -- no step is longer than a frame
  }
  local steps = comet:record({}, { every = "step" })
  local path = comet:record({
    x = function() return comet.state.r.x end,
    y = function() return comet.state.r.y end,
  }, { every = "step" })
  comet:run(period)
  sim.check(method.name .. " closes the orbit", comet.state.r, start, 1000 * rtol)

  local cost = comet:stats()
  local label = string.format("%s: %d steps, %d evaluations", method.name, cost.steps, cost.evaluations)
  sizes:scatter(steps.t, steps.step, { label = label, size = 4 })
  if method.name == "dop853" then
    orbit:scatter(path.x, path.y, { label = "the comet" })
    orbit:scatter({ 0 }, { 0 }, { label = "the Sun", marker = "circle", size = 10 })
  end

  comet:reset()
  comet.rtol, comet.atol = rtol / 1000, rtol / 1000
  comet:run(period)
  local ratio = comet:stats().steps / cost.steps
  sim.check(method.name .. "'s price for three more digits", ratio, 1000 ^ (1 / method.order), "15%")
  comet:reset()
end
plot.panels{ orbit, sizes, columns = 2, size = { 1100, 450 } }:save("adaptive_steps.png")
