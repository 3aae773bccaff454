-- A block slides down a wedge that is free to slide too.
--
-- The two normal forces between them are equal and opposite, and nothing else pushes sideways, so the wedge recoils
-- and the centre of mass falls straight down. The block presses less than m·g·cos θ. Try --set wedge=20.

local M = sim.param("wedge", 2, { min = 0.5, max = 20, doc = "its mass, kg" })
local m = sim.param("block", 1, { min = 0.1, max = 2, doc = "its mass, kg" })
local angle = sim.param("angle", 30, { min = 15, max = 40, doc = "degrees" }) * sim.units.deg

local g, duration = 9.8, 0.45
local sin, cos = math.sin(angle), math.cos(angle)
local uphill, out = vec(cos, sin), vec(-sin, cos)
local world = sim.world{ gravity = vec(0, -g), dims = 2, dt = 0.001 }
world:plane{ restitution = 0 }
local wedge = world:body{
  polygon = { vec(0, 0), vec(3 * cos, 0), 3 * uphill }, mass = M, restitution = 0, color = "burlywood",
}
local block = world:body{
  pos = 1.6 * uphill + 0.15 * out, size = vec(0.5, 0.3), rotation = angle, mass = m, color = "skyblue",
}

world:animate("free_wedge.gif", {
  duration = duration, speed = 0.25, fps = 12, forces = true, title = "A block on a free wedge",
})

sim.check("the wedge's acceleration, m/s²", wedge.vx / duration, m * g * sin * cos / (M + m * sin ^ 2), 1e-4)
sim.check("sideways momentum, kg·m/s", M * wedge.vx + m * block.vx, 0, 1e-6)
