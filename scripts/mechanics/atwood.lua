-- Atwood's machine: two masses on one rope fall slowly enough to be timed.
--
-- The tension is the same on both sides, and lies between the two weights. So the heavy mass sinks and the light one
-- rises, each with a = g·(M − m)/(M + m). Try --set heavy=2: the tension then equals both weights.

local heavy = sim.param("heavy", 3, { min = 2, max = 10, doc = "kg" })
local light = sim.param("light", 2, { min = 0.5, max = 2, doc = "kg" })

local g, radius, duration = 9.8, 0.4, 0.6
local world = sim.world{ gravity = vec(0, -g), dims = 2 }
local pulley = world:body{ radius = radius, fixed = true }
local left = world:body{ name = "M", pos = vec(-radius, -1.4), size = vec(0.3, 0.3), mass = heavy, color = "burlywood" }
local right = world:body{ name = "m", pos = vec(radius, -2.2), size = vec(0.25, 0.25), mass = light, color = "skyblue" }
local rope = world:rope{ left, right, over = { pulley }, name = "tension" }

world:animate("atwood.gif", {
  duration = duration, speed = 0.25, fps = 12, forces = true, size = { 440, 520 }, title = "Atwood's machine",
})

sim.check("acceleration, m/s²", right.vy / duration, g * (heavy - light) / (heavy + light), 1e-6)
sim.check("tension, N", rope.force, 2 * g * heavy * light / (heavy + light), 1e-6)
