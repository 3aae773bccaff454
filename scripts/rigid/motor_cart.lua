-- A motor drives a cart's wheels. It gathers speed steadily, and then cruises at the motor's own speed.
--
-- The ground's friction is what pushes it. The motor must spin the wheels up too, so each wheel counts for 3/2 of its
-- mass: a = (τ/r)/(M + 3m). Try --set friction=0.1, where the driven wheel spins and the checks for rolling fail.
-- They fail with no friction too: the wheel spins, and the cart stays where it is.

local torque = sim.param("torque", 2, { min = 1.5, max = 3, doc = "of the motor, N·m" })
local friction = sim.param("friction", 0.9, { min = 0, max = 2 })

local radius, wheel_mass, body_mass, top_spin = 0.2, 1, 5, 8
local world = sim.world{ gravity = vec(0, -9.8), dims = 2 }
world:plane{ friction = friction, restitution = 0 }
local cart = world:body{ pos = vec(0, 0.32), size = vec(1.3, 0.24), mass = body_mass }
local function axle(x)
  local wheel = world:body{ pos = vec(x, radius), radius = radius, mass = wheel_mass, color = "silver" }
  return world:joint{ "hinge", wheel, cart }
end
axle(0.45)
local drive = axle(-0.45)
drive.motor = { speed = -top_spin, torque = torque } -- Clockwise is negative.

local log = world:record{ cart = function() return cart.vx end, rim = function() return -drive.speed * radius end }
world:at(0.5, function()
  sim.check("acceleration, m/s²", cart.vx / world.t, torque / radius / (body_mass + 3 * wheel_mass), 1e-6)
end)
world:animate("motor_cart.gif", {
  duration = 2.5, fps = 15, size = { 720, 300 }, title = "A cart with rear-wheel drive",
})

plot.line(log.t, log.cart, {
  label = "cart", title = "Speeding up, then cruising", xlabel = "t (s)", ylabel = "speed (m/s)",
})
  :line(log.t, log.rim, { label = "rim of the driven wheel", dash = true })
  :save("motor_cart_speed.png")
local cruising = top_spin * radius
sim.check("cruising speed, m/s", cart.vx, cruising, 1e-6)
sim.check("the motor's work, J", world:ledger().forces, (body_mass + 3 * wheel_mass) * cruising ^ 2 / 2, "0.1%")
