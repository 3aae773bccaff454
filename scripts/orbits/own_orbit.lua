-- An orbit by your own loop: the force gives the velocity, and the velocity gives the position.
--
-- With integrator = "none" the world moves nothing, so the loop below is the whole method. Move with the old velocity,
-- as --set velocity_first=false does, and the planet spirals away and fails both checks. A smaller dt only delays that.

local speed = sim.param("speed", 0.8, { min = 0.6, max = 1.2, doc = "at the start, as a share of a circular orbit's" })
local days = sim.param("dt", 1, { min = 0.1, max = 2, doc = "days" })
local velocity_first = sim.param("velocity_first", true)

local G, sun_mass, au, day = sim.constants.G, 1.989e30, sim.units.au, sim.units.day
local world = sim.world{ integrator = "none", dims = 2, dt = days * day }
local sun = world:body{ name = "Sun", mass = sun_mass, fixed = true, color = "orange" }
local planet = world:body{
  name = "planet", mass = 5.97e24, pos = vec(au, 0), vel = vec(0, speed * math.sqrt(G * sun_mass / au)), trail = true,
}
local swept = planet.pos:cross(planet.vel).z

world:on("update", function()
  local r = planet.pos - sun.pos
  local force = -G * sun.mass * planet.mass * r / r:len() ^ 3
  local old_velocity = planet.vel
  planet.vel = planet.vel + force / planet.mass * world.dt
  planet.pos = planet.pos + (velocity_first and planet.vel or old_velocity) * world.dt
end)

local axis = au / (2 - speed ^ 2) -- half of the ellipse's length
local period = 2 * math.pi * math.sqrt(axis ^ 3 / (G * sun_mass))
world:run(3 * period)
world:draw{
  title = "Three orbits by your own loop", velocities = true,
  clock = function(t) return ("day %.0f"):format(t / day) end,
}:save("own_orbit.png")

sim.check("Kepler's second law: r × v", planet.pos:cross(planet.vel).z / swept, 1, 1e-9)
sim.check("Kepler's third law: back at the start, au", planet.pos / au, vec(1, 0), 0.05)
