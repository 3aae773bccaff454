-- Whole tasks from a course, each of which crosses several parts of the product.
local expect = require("expect")
local near, fails = expect.near, expect.error
local g = 9.8

local function double_atwood(pulley_mass)
  local world = sim.world{ dims = 2, gravity = vec(0, -g) }
  local top = world:body{ radius = 0.4, fixed = true }
  local pulley = world:body{ name = "pulley", pos = vec(0.4, -1.5), mass = pulley_mass, radius = 0.2 }
  local weight = world:body{ pos = vec(-0.4, -2), mass = 4 }
  local left, right = world:body{ pos = vec(0.2, -3), mass = 2 }, world:body{ pos = vec(0.6, -3), mass = 1 }
  world:rope{ weight, pulley, over = { top } }
  return world, weight, world:rope{ left, right, over = { pulley } }
end

--- a double Atwood machine, with its free-body diagram
for _, pulley_mass in ipairs{ 1, 1e-4 } do
  local world, weight, lower = double_atwood(pulley_mass)
  local other = pulley_mass + 8 / 3
  local a = g * (4 - other) / (4 + other)
  near(lower.force, 4 / 3 * (g + a), 1e-7)
  world:draw{ forces = true }:save("atwood.svg")
  world:run(0.5)
  near(weight.y, -2 - a / 8, 1e-7)
end

--- a pulley or a knot that is too light to solve for is refused
for _, mass in ipairs{ 1e-8, 1e-10, 1e-15, 1e-30 } do
  local machine, weight = double_atwood(mass)
  fails("is too light", function() return weight.acc end)
  fails("pulley, of", function() machine:run(0.1) end)
  for _, link in ipairs{ "rod", "rope" } do
    for supports = 1, 3 do
      local world = sim.world{ dims = 2, gravity = vec(0, -g) }
      local knot, lamp = world:body{ pos = vec(0, -1), mass = mass }, world:body{ pos = vec(0, -2), mass = 5 }
      world[link](world, { knot, lamp })
      for i = 1, supports do world[link](world, { knot, vec(i - (supports + 1) / 2, 0) }) end
      fails("is too light", function() return lamp.acc end)
    end
  end
end

--- light bodies may hang from a heavy one
local world = sim.world{ dims = 2, gravity = vec(0, -g) }
local heavy = world:body{ pos = vec(0, -1), mass = 1e12 }
local upper, lower = world:body{ pos = vec(0, -2) }, world:body{ pos = vec(0, -3) }
world:rod{ heavy, vec(0, 0) }
local rod = world:rod{ heavy, upper }
world:rod{ upper, lower }
world:run(0.1)
near(rod.force, 2 * g, 1e-6)

--- a bead on a spinning hoop swings about its raised rest point
local spin = 5
local rest = math.acos(g / spin ^ 2)
local function hoop(angle) return vec(math.sin(angle), -math.cos(angle)) end
local frame = sim.world{ dims = 2, gravity = vec(0, -g), dt = 0.002 }
local bead = frame:body{ pos = hoop(rest + 0.01) }
fails("a curve is fixed", function()
  frame:track{ bead, curve = function(s, t) return hoop(s + t) end, range = { 0, 1 } }
end)
frame:track{ bead, curve = hoop, range = { 0, 2 * math.pi } }
frame:force(function(b) return vec(b.mass * spin ^ 2 * b.x, 0) end)
frame:when(function() return bead.vx end, function() frame:stop() end, { direction = -1 })
frame:run(3)
near(frame.t, 2 * math.pi / (spin * math.sin(rest)), 2e-4)

--- a pendulum on a cart is balanced with the keys, alike after a reset
local rig = sim.world{ dims = 2, gravity = vec(0, -g) }
local cart = rig:body{ size = vec(0.4, 0.2) }
local bob = rig:body{ pos = vec(math.sin(0.05), math.cos(0.05)), mass = 0.1 }
rig:joint{ "slider", cart }
rig:rod{ cart, bob }
rig:force(function() return vec((sim.keys.right and 5 or 0) - (sim.keys.left and 5 or 0), 0) end, { on = cart })
rig:every(0.02, function()
  local lean = bob.x - cart.x + 0.3 * (bob.vx - cart.vx) + 0.03 * cart.x + 0.06 * cart.vx
  sim.keys.right = lean > 0
  sim.keys.left = lean < 0
end)
rig:run(5)
near(bob.y, 1, 1e-3)
local first = cart.x
rig:reset()
rig:run(5)
expect.equal(cart.x, first)

--- the time to escape from a double well is the mean first-passage time
for _, kT in ipairs{ 0.2, 0.5 } do
  local well = sim.ode{
    state = { x = -1 }, dt = 0.02,
    rate = function(_, s) return { x = s.x - s.x ^ 3 } end,
    noise = function() return { x = math.sqrt(2 * kT) } end,
  }
  well:when(function() return well.state.x - 1 end, function() well:stop() end)
  local escapes = well:ensemble{ repeats = 200, duration = 2000, every = 2000, measure = function() return well.t end }
  local function boltzmann(x) return math.exp((x ^ 2 / 2 - x ^ 4 / 4) / kT) end
  local exact = data.integrate(function(x) return data.integrate(boltzmann, -4, x) / boltzmann(x) end, -1, 1) / kT
  near(escapes.mean:last(), exact, 3 * escapes.sem:last())
end

--- a drum rings at the zeros of Bessel's functions
local drum = sim.pde{
  x = { -1, 1 }, y = { -1, 1 }, cells = { 40, 40 }, dt = 0.04, boundary = { u = 0 }, velocities = { u = "v" },
  state = { u = function(x, y) return math.exp(-10 * ((x - 0.3) ^ 2 + y ^ 2)) end, v = 0 },
  rate = function(_, p) return { u = p.v, v = p.u_xx + p.u_yy } end,
}
drum:hold("u", 0, function(x, y) return x ^ 2 + y ^ 2 >= 1 end)
local sound = drum:record{ u = function() return drum:value("u", 0.4, 0.1) end }
drum:run(60)
local spectrum = data.spectrum(sound.t, sound.u)
local peaks = data.peaks(spectrum.frequency, spectrum.power)
-- The held nodes lie up to a cell outside the circle, which lowers each note by about 2%.
for i, zero in ipairs{ 2.4048, 3.8317, 5.1356 } do near(2 * math.pi * peaks.x[i] / zero, 1, 0.03) end

--- the heat equation is fitted to a lab file
local times, diffusivity = data.linspace(0, 300, 31), 5e-5
local function reading(t) return 20 + 60 * math.exp(-1.1e-4 * (math.pi / 0.3) ^ 2 * t) + sim.random.normal(0, 0.1) end
data.table{ ["Time (s)"] = times, ["Temperature (°C)"] = times:map(reading) }:save("bar.csv")
local lab = data.load("bar.csv")
local bar = sim.pde{
  x = { 0, 0.3 }, cells = 30, dt = 0.2, boundary = { T = 20 },
  state = { T = function(x) return 20 + 60 * math.sin(math.pi * x / 0.3) end },
  rate = function(_, p) return { T = diffusivity * p.T_xx } end,
}
local fit = bar:fit{
  t = lab.Time, y = lab.Temperature, guess = { D = diffusivity },
  setup = function(p) diffusivity = p.D end,
  measure = function() return bar:value("T", 0.15) end,
}
near(fit.params.D, 1.1e-4, 5e-7)

--- a stochastic epidemic ends as its equation does
local function infections(_, s) return 0.3 * s.S * s.I / 1000 end
local function recoveries(_, s) return 0.1 * s.I end
local town = sim.reactions{ state = { S = 990, I = 10, R = 0 }, dt = 1, reactions = {
  { propensity = infections, change = { S = -1, I = 1 } },
  { propensity = recoveries, change = { I = -1, R = 1 } },
} }
local equation = sim.ode{ state = { S = 990, I = 10, R = 0 }, dt = 0.5, rate = function(t, s)
  return { S = -infections(t, s), I = infections(t, s) - recoveries(t, s), R = recoveries(t, s) }
end }
equation:run(300)
local final = data.root(function(R) return 1000 - R - 990 * math.exp(-0.003 * R) end, 1, 1000)
near(equation.state.R, final, 1e-3)
local outbreaks = town:ensemble{ duration = 300, every = 300, measure = function() return town.state.R end }
near(outbreaks.mean:last(), final, 3 * outbreaks.sem:last())
