-- The loop-the-loop: a car stays on the track at the top only if it enters with v² ≥ 5·g·R.
--
-- Watch the normal force. It falls by 6·m·g from the bottom to the top, and a track can only push, so where it reaches
-- zero the car flies off. The speed is that of a fall from some height: try --set height=2.2.

local height = sim.param("height", 3, { min = 1.1, max = 4, doc = "of the fall that gives the speed, in radii" })

local g, R, m = 9.8, 1, 1
local world = sim.world{ gravity = vec(0, -g), dims = 2, integrator = "rk4", dt = 0.002 }
world:wall{ curve = function(s) return vec.polar(R, s) end, range = { 0, 2 * math.pi }, restitution = 0 }
local car = world:body{ pos = vec(0, -R), vel = vec(math.sqrt(2 * g * height * R), 0), mass = m, color = "orange" }

local function normal_force() return (car.net_force - m * world.gravity):len() end
local most, least, highest = 0, math.huge, -R
world:on("postprocess_frame", function()
  most = math.max(most, normal_force())
  least = math.min(least, normal_force())
  if least > 1e-9 then highest = math.max(highest, car.y) end
end)
world:animate("loop_the_loop.gif", {
  duration = 1, speed = 0.25, fps = 10, forces = true, size = { 520, 520 }, title = "The loop-the-loop",
})

sim.check("greatest normal force, in weights", most / (m * g), 2 * height + 1, 1e-3)
sim.check("least normal force, in weights", least / (m * g), math.max(2 * height - 5, 0), 1e-3)
sim.check("greatest height on the track, in radii", highest / R + 1, math.min((2 * height + 1) / 3, 2), 0.01)
