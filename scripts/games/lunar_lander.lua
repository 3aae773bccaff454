-- A lunar lander: set it down upright at under 2 m/s, before the fuel runs out.
--
-- With --view, hold ↑ to burn and ← → to turn; R starts again. The engine throws mass away, so the same thrust
-- gives more and more acceleration. Hovering is dear: a landing costs least if you fall freely and burn late.

local thrust = sim.control("thrust", 5000, { min = 2000, max = 10000, doc = "N" })
local g, dry, fuel, exhaust = 1.62, 988, 12, 3000 -- m/s², kg, kg, m/s

local world = sim.world{ dims = 2, gravity = vec(0, -g), integrator = "rk4" }
world:plane{ restitution = 0, friction = 0.8 }
local ship = world:body{
  pos = vec(-15, 30), vel = vec(3, 0), mass = dry + fuel, color = "goldenrod", trail = true,
  polygon = { vec(-2, -1.5), vec(2, -1.5), vec(1, 1.5), vec(-1, 1.5) },
}
local function up() return ship:to_world(vec(0, 1)) - ship.pos end
local state, piloted = world.data, false
world:force(function() return (state.burning and thrust.value or 0) * up() end)
world:on("update", function()
  state.burning, state.speed = sim.keys.up and ship.mass > dry, ship.speed
  if state.burning then ship.mass = ship.mass - thrust.value / exhaust * world.dt end
  local turn = (sim.keys.left and 1 or 0) - (sim.keys.right and 1 or 0)
  if piloted and not state.verdict then ship.spin = turn end
end)
world:on("collision", function()
  local safe = state.speed < 2 and up().y > 0.95
  state.verdict = state.verdict or ("%s at %.1f m/s"):format(safe and "Landed" or "Crashed", state.speed)
end)
world:on("draw", function(canvas)
  if state.burning then canvas:arrow(ship.pos - 1.4 * up(), -3 * up(), { color = "orangered", width = 5 }) end
  local velocity = ("across %.1f m/s, up %.1f m/s"):format(ship.vx, ship.vy)
  local fuel_left = ("fuel %.1f kg"):format(math.max(ship.mass - dry, 0))
  canvas:text(vec(0, 38), state.verdict or world.t == 0 and "Press ↑ to begin" or velocity)
  canvas:text(vec(0, 35), state.verdict and "R starts again" or fuel_left)
end)

-- The script flies first, and tests Tsiolkovsky's rocket equation.
local ignition = world:at(1, function() sim.keys.up = true end)
world:animate("lunar_lander.gif", {
  duration = 3, fps = 10, xlim = { -25, 25 }, ylim = { -2, 40 }, title = "Lunar lander",
})
sim.check("gained from the engine, m/s", ship.vy + g * world.t, exhaust * math.log((dry + fuel) / ship.mass), 1e-3)
ignition:remove()
sim.keys.up = false
world:reset()

piloted = true
world:on("key", function(key)
  if key == "r" then world:reset() else world:play() end
end)
