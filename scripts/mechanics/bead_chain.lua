-- A chain of beads on springs swings in a standing wave.
--
-- Started in the shape of a sine, the chain keeps that shape: it is a normal mode. A string's frequencies would
-- go as 1, 2, 3, …, but beads fall behind: ω = 2√(k/m)·sin(nπ / 2(N + 1)). Try --set mode=9.

local beads = sim.param("beads", 9, { min = 1, max = 50 })
local mode = sim.param("mode", 2, { min = 1, doc = "half waves along the chain, up to the number of beads" })
mode = math.min(mode, beads) -- N beads have only N modes: in the next, every bead would sit still on a node.

local k, mass = 40, 1
local world = sim.world{ integrator = "rk4", dt = 0.005 }
local previous = vec(0, 0) ---@type Vec|Body
for i = 1, beads do
  local bead = world:body{
    pos = vec(i, math.sin(mode * math.pi * i / (beads + 1))), mass = mass, radius = 0.15, group = "beads",
  }
  -- A spring stretched far beyond its own length, as a Slinky is, pulls in proportion to the distance.
  world:spring{ bead, previous, k = k, length = 0 }
  previous = bead
end
world:spring{ previous, vec(beads + 1, 0), k = k, length = 0 }

local first, crossings = world:bodies()[1], {}
world:when(function() return first.y end, function() crossings[#crossings + 1] = world.t end)

local period = math.pi / (math.sqrt(k / mass) * math.sin(mode * math.pi / (2 * (beads + 1))))
world:animate("bead_chain.gif", { duration = period, title = "A standing wave", size = { 720, 360 } })

sim.check("period, s", 2 * (crossings[2] - crossings[1]), period, 1e-6)
