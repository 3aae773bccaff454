local expect = require("expect")
local pi, sin = math.pi, math.sin

local function limit(m, integrator)
  m.integrator = integrator
  return m:stable_dt()
end

--- a decay
sim.integrator{ name = "own", step = function(f, t, y, dt) return y + dt * f(t, y) end }
sim.integrator{ name = "theta", a = { { 0.25 } }, b = { 1 } }
local m = sim.ode{ state = { fast = 0, slow = 1 }, rate = function(_, s) return { fast = 100 * (s.slow - s.fast), slow = -s.slow } end }
for name, want in pairs{ euler = 2, heun = 2, adams_bashforth2 = 1, rk4 = 2.785294, dopri5 = 3.306568, milstein = 2, own = 2, theta = 4 } do
  expect.near(100 * limit(m, name), want, 1e-5)
end
for _, name in ipairs{ "backward_euler", "implicit_midpoint", "radau5" } do expect.equal(limit(m, name), math.huge) end

--- an oscillation, in any units, as an equation and in a world
for _, unit in ipairs{ 1, 1e-10, 1e11 } do
  local ode = sim.ode{ state = { x = unit, v = 0 }, velocities = { x = "v" }, rate = function(_, s)
    return { x = s.v, v = -25 * (s.x - unit) }
  end }
  local world = sim.world{}
  world:spring{ world:body{ mass = 2 }, world:body{ pos = vec(unit, 0), mass = 2 }, k = 25 }
  for name, want in pairs{ euler = 0, heun = 0, semi_implicit_euler = 2, verlet = 2, leapfrog = 2, rk4 = math.sqrt(8), yoshida4 = 1.5734 } do
    expect.near(5 * limit(ode, name), want, 1e-4)
    expect.near(5 * limit(world, name), want, 1e-4)
  end
end

--- damping shortens a split method's step
local m = sim.ode{ state = { x = 1, v = 0 }, velocities = { x = "v" }, rate = function(_, s) return { x = s.v, v = -s.x - 2 * s.v } end }
expect.near(limit(m, "semi_implicit_euler"), math.sqrt(8) - 2, 1e-4)

--- a script's method that knows which variable is which
sim.integrator{ name = "cromer", step = function(f, t, y, dt)
  local v = y[2] + dt * f(t, y)[2]
  return { y[1] + dt * v, v }
end }
expect.near(limit(sim.ode{ state = { 1, 0 }, rate = function(_, s) return { s[2], -4 * s[1] } end }, "cromer"), 1, 1e-6)

--- it is that of the present state, and growth sets no limit
local m = sim.ode{ state = { 2 }, integrator = "euler", rate = function(_, s) return { -s[1] ^ 3 } end }
expect.near(m:stable_dt(), 2 / 12, 1e-8)
m.rate = function(_, s) return { s[1] } end
expect.equal(m:stable_dt(), math.huge)
m.rate = function() return { 0 / 0 } end
expect.error("not finite near the present state", function() m:stable_dt() end)
m.rate = function() return { m:stable_dt() } end
expect.error("cannot ask for stable_dt", function() m:step() end)

--- an orbit's neighbours drift away, which excuses no unstable oscillation
local world = sim.world{}
world:gravitation{ G = 1 }
world:body{ fixed = true }
world:body{ pos = vec(1, 0), vel = vec(0, 1) }
expect.near(world:stable_dt(), 2, 1e-3)

--- a pendulum, free fall and a long chain
local world = sim.world{ gravity = vec(0, -9) }
local bob = world:body{ pos = vec(0, -1) }
expect.equal(world:stable_dt(), math.huge)
world:rod{ bob, vec(0, 0) }
expect.near(world:stable_dt(), 2 / 3, 1e-3)
world = sim.world{}
local last = world:body{}
for i = 1, 100 do
  local bead = world:body{ pos = vec(i, 0) }
  world:spring{ last, bead, k = 1e6 }
  last = bead
end
expect.near(world:stable_dt(), 1e-3, 1e-5)

--- partial differential equations
local function pde(boundary, rate, y)
  return sim.pde{ x = { 0, 1 }, y = y, cells = y and { 10, 20 } or 10, state = { u = 1 }, boundary = { u = boundary }, rate = rate }
end
local function heat(_, p) return { u = p.u_xx } end
expect.near(limit(pde(0, heat), "euler"), 0.005 / sin(0.45 * pi) ^ 2, 1e-10)
expect.near(limit(pde({ slope = 0 }, heat), "euler"), 0.005, 1e-10)
expect.near(limit(pde("periodic", function(_, p) return { u = p.u_xx + p.u_yy } end, { 0, 1 }), "euler"), 0.001, 1e-10)
expect.near(limit(pde("periodic", function(_, p) return { u = (1 + p.x) * p.u_xx } end), "euler"), 0.005 / 1.9, 1e-10)
expect.near(limit(pde({ left = 0 }, function(_, p) return { u = -2 * p.u_x_backward } end), "euler"), 0.05, 1e-8)
local central = pde("periodic", function(_, p) return { u = -p.u_x } end)
expect.equal(limit(central, "euler"), 0)
expect.near(limit(central, "rk4"), 0.1 * math.sqrt(8), 1e-8)
local burgers = pde("periodic", function(_, p) return { u = -p.u * p.u_x_backward } end)
burgers:set("u", function(x) return 1 + 0.1 * math.cos(2 * pi * x) end)
expect.near(limit(burgers, "euler"), 0.1 / 1.1, 0.003)
local cord = sim.pde{
  x = { 0, 1 }, cells = 10, state = { v = 0, u = 0 }, velocities = { u = "v" }, boundary = "periodic",
  rate = function(_, p) return { u = p.v, v = 4 * p.u_xx } end,
}
expect.near(limit(cord, "verlet"), 0.05, 1e-7)
