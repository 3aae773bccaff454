-- An ice skater, seen from above: a blade slides along its length and grips across it.
--
-- With --view, ← → turn the skates and ↑ pushes off. The grip is square to the motion, so it bends the path and
-- does almost no work. Take the grip down to 0 while you glide: the skates then turn, and the skater goes straight on.

local grip = sim.control("grip", 40, { min = 0, max = 100, doc = "against sliding sideways, 1/s" })
local mass, push, turning = 60, 120, 1.5 -- kg, N, rad/s

local rink = sim.world{ dims = 2, integrator = "rk4", bounds = { min = vec(-15, -10), max = vec(15, 10) } }
local skater = rink:body{
  pos = vec(0, -4), vel = vec(5, 0), mass = mass, color = "crimson", restitution = 0.3, trail = 8,
  polygon = { vec(0.8, 0), vec(-0.4, 0.45), vec(-0.4, -0.45) },
}
local function own(direction) return skater:to_world(direction) - skater.pos end
rink:force(function()
  local forward, sideways = own(vec(1, 0)), own(vec(0, 1))
  return (sim.keys.up and push or 0) * forward - mass * grip.value * skater.vel:dot(sideways) * sideways
end, { name = "ice" })
rink:on("update", function() skater.spin = (sim.keys.left and turning or 0) - (sim.keys.right and turning or 0) end)
sim.button("stop", function() skater.vel = vec(0, 0) end)

-- The script skates a circle first. With the skates turning at ω and a grip γ, the speed falls off as e^(λt),
-- where λ² + γλ + ω² = 0. A weak grip has no real root: the skater then skids round.
local speeds = rink:record({ speed = function() return skater.speed end }, { every = 0.1 })
sim.keys.left = true
rink:animate("ice_skater.gif", { duration = 3, fps = 10, title = "An ice skater" })
local untouched = sim.keys.left and not sim.keys.up and not sim.keys.right
sim.keys.left = false
if untouched and grip.value > 15 then
  local rate = (math.sqrt(grip.value ^ 2 - 4 * turning ^ 2) - grip.value) / 2
  sim.check("decay of the speed, 1/s", math.log(speeds.speed[31] / speeds.speed[21]), rate, "0.1%")
end

rink:play() -- on the live page or behind the prompt, if there is one
