-- Brownian motion: a grain in a warm fluid first coasts, and then diffuses.
--
-- For less than τ = mass/drag it keeps its thermal velocity, and its distance squared grows as t². Later that grows
-- as 4Dt, with Einstein's D = kT/drag. Change the mass: the bend moves, and the diffusion does not.

local mass = sim.param("mass", 1, { min = 0.2, max = 3 })
local drag = sim.param("drag", 2, { min = 1, max = 10 })
local kT = sim.param("kT", 1, { min = 0.1, max = 10 })
local tau, D = mass / drag, kT / drag

local fluid = sim.world{ dims = 2, dt = 0.025 }
local grain = fluid:body{ mass = mass }
fluid:langevin{ kT = kT, linear = drag }
fluid:on("initialize_simulation", function()
  grain.vel = math.sqrt(kT / mass) * vec(sim.random.normal(), sim.random.normal())
end)
local grains = fluid:ensemble{ repeats = 400, duration = 20, measure = function() return grain.pos:len2() end }

local function theory(t) return 4 * D * (t - tau * (1 - math.exp(-t / tau))) end
local t, squares = grains.t:slice(2), grains.mean:slice(2)
plot.figure{ title = "Brownian motion", xlabel = "t", ylabel = "mean square distance", xlog = true, ylog = true,
  ylim = { squares[1] / 2, 3 * squares:last() } }
  :line(t, squares, { label = "400 grains", width = 3 })
  :line(t, 2 * kT / mass * t ^ 2, { label = "coasting, 2kT t²/m", dash = "dotted" })
  :line(t, 4 * D * t, { label = "diffusing, 4Dt", dash = "dashed" })
  :vline(tau, { label = "τ" })
  :save("brownian_motion.png")

-- Each tolerance is four standard errors.
sim.check("while it coasts", grains.mean[3], theory(grains.t[3]), 4 * grains.sem[3])
sim.check("once it diffuses", grains.mean:last(), theory(20), 4 * grains.sem:last())
