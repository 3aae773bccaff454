local expect = require("expect")
local pi, sin, cos, exp = math.pi, math.sin, math.cos, math.exp

local function line(cells, boundary, rate, start)
  return sim.pde{ x = { 0, 1 }, cells = cells, boundary = { u = boundary }, state = { u = start or 0 }, rate = function(_, p)
    return { u = rate(p) }
  end }
end

local function square(cells, boundary, rate, start)
  return sim.pde{ x = { 0, 1 }, y = { 0, 1 }, cells = { cells, cells }, boundary = { u = boundary }, state = { u = start or 0 },
    rate = function(_, p) return { u = rate(p) } end }
end

local function laplacian(p) return p.u_xx + p.u_yy end

local function error_from(m, exact) return m:integral(function(p) return math.abs(p.u - exact(p.x, p.y)) end) end

--- every method solves Laplace's equation, at the textbook's rate
local function saddle(x, y) return x * x - y * y end
local rates = { jacobi = cos(pi / 16), gauss_seidel = cos(pi / 16) ^ 2 }
for _, method in ipairs{ "newton", "jacobi", "gauss_seidel", "sor" } do
  local m = square(16, function(_, x, y) return saddle(x, y) + 1 end, laplacian)
  local result = m:steady{ method = method }
  local residuals = result.residuals
  expect.near(error_from(m, function(x, y) return saddle(x, y) + 1 end), 0, 1e-8)
  assert(#residuals == result.iterations + 1 and residuals:last() <= 1e-10 * residuals[1] and result:plot())
  if rates[method] then expect.near((residuals[302] / residuals[300]) ^ 0.5, rates[method], 1e-5) end
  assert(rates[method] or result.iterations < 80, tostring(result))
  assert(m.t == 0 and m:steady().iterations <= 3)
end

--- a hot side gives a quarter of its value, with the corners shared
local m = square(41, { left = 0, right = 0, bottom = 0, top = 1 }, laplacian)
m:steady()
expect.near(m:integral("u"), 0.25, 1e-12)

--- held plates make a uniform field
local m = square(40, { left = 0, right = 0, bottom = "periodic", top = "periodic" }, laplacian)
m:hold("u", 3, function(x) return math.abs(x - 0.275) < 0.01 end)
m:hold("u", -1, function(x) return x > 0.77 end)
m:steady()
expect.near(m:value("u", 0.525, 0.3), 1, 1e-11)

--- with only slopes the mean is kept, whatever the equation's sign
for _, sign in ipairs{ 1, -1 } do
  local m = square(32, { slope = 0 }, function(p) return sign * (laplacian(p) + cos(pi * p.x) * cos(pi * p.y)) end, 3)
  m:steady()
  expect.near(error_from(m, function(x, y) return 3 + cos(pi * x) * cos(pi * y) / (2 * (64 * sin(pi / 64)) ^ 2) end), 0, 1e-10)
end

--- so is what nonlinear diffusion conserves
local m = line(100, { slope = 0 }, function(p)
  local ahead, behind = p.u + p.u_x_forward * p.dx / 2, p.u - p.u_x_backward * p.dx / 2
  return (ahead * p.u_x_forward - behind * p.u_x_backward) / p.dx
end, function(x) return x < 0.3 and 2 or 1 end)
local mean = m:integral("u")
m:steady()
expect.near(m:value("u", 0.1), mean, 1e-7)

--- a source with no way out is an error that changes nothing
local m = square(20, "periodic", function(p) return laplacian(p) + 1 end, 2)
expect.error("there is no steady state", function() m:steady() end)
expect.error("stopped gaining", function() line(8, { slope = 0 }, function(p) return p.u_xx + 1 end):steady{ method = "gauss_seidel" } end)
expect.equal(m:value("u", 0.5, 0.5), 2)

--- layers whose conductivities are far apart
local function k(x) return x < 0.5 and 1 or 1e5 end
local m = square(32, { left = 0, right = 1, bottom = { slope = 0 }, top = { slope = 0 } }, function(p)
  return (k(p.x + p.dx / 2) * p.u_x_forward - k(p.x - p.dx / 2) * p.u_x_backward) / p.dx + k(p.x) * p.u_yy
end)
m:steady()
expect.near(m:value("u", 0.5, 0.5), 1e5 / (1e5 + 1), 1e-10)

--- strong advection, Helmholtz's equation and a mixed derivative
local function bowl(x, y) return x * x + x * y + 2 * y * y end
for _, rate in ipairs{
  function(p) return 1e-3 * (laplacian(p) - 6) - (p.u_x - 2 * p.x - p.y) end,
  function(p) return laplacian(p) - 6 + 900 * (p.u - bowl(p.x, p.y)) end,
  function(p) return laplacian(p) + 1.5 * p.u_xy - 7.5 end,
} do
  local m = square(40, function(_, x, y) return bowl(x, y) end, rate)
  m:steady()
  expect.near(error_from(m, bowl), 0, 1e-11)
end

--- nonlinear equations
local bratu = line(400, 0, function(p) return p.u_xx + exp(p.u) end)
bratu:steady()
local theta = data.root(function(theta) return theta - math.sqrt(2) * math.cosh(theta / 4) end, 0, 3)
expect.near(bratu:value("u", 0.5), 2 * math.log(math.cosh(theta / 4)), 1e-6)
expect.error("no steady state was found", function() line(20, 0, function(p) return p.u_xx + 4 * exp(p.u) end):steady() end)
local cubic = line(20, { slope = 0 }, function(p) return p.u_xx + 8 - p.u ^ 3 end)
cubic:steady()
expect.near(cubic:value("u", 0.5), 2, 1e-10)

--- a source far larger than the start
local m = sim.pde{ x = { 0, 1e-6 }, cells = 10, state = { u = 0 }, boundary = { u = 0 }, rate = function(_, p)
  return { u = p.u_xx + 8e30 }
end }
m:steady()
expect.near(m:value("u", 5e-7) / 1e18, 1, 1e-12)

--- a loaded plate, as two coupled equations
local m = sim.pde{
  x = { 0, 1 }, y = { 0, 1 }, cells = { 40, 40 }, state = { u = 0, w = 0 }, boundary = { u = 0, w = 0 },
  rate = function(_, p) return { u = laplacian(p) + p.w, w = p.w_xx + p.w_yy + sin(pi * p.x) * sin(pi * p.y) } end,
}
m:steady()
expect.near(m:value("u", 0.5, 0.5) * (2 * (80 * sin(pi / 80)) ^ 2) ^ 2, 1, 1e-10)

--- a string is pulled aside and let go
local m = sim.pde{
  x = { 0, 1 }, cells = 10, dt = 0.1, integrator = "verlet", state = { u = 0, v = 0 }, velocities = { u = "v" }, boundary = { u = 0 },
  rate = function(_, p) return { u = p.v, v = p.u_xx } end,
}
local finger = m:hold("u", 1, function(x) return x == 0.2 end)
expect.error("does not depend on it", function() m:steady{ method = "jacobi" } end)
m:steady()
finger:remove()
m:run(1)
expect.near(m:value("u", 0.8), -1, 1e-10)

--- in a hook it uses the present time
local m = line(4, { left = 0, right = function(t) return t end }, function(p) return p.u_xx end)
m:at(0.015, function()
  m:steady()
  expect.near(m:value("u", 0.5), 0.0075, 1e-14)
end)
m:step(2)

--- mistakes
local m = line(4, 0, function(p) return p.u_xx + 1 / p.u end)
expect.error("the rate of u (at x = 0.25) is not finite", function() m:steady() end)
expect.error("omega is for", function() m:steady{ omega = 1.5 } end)
expect.error("below 2", function() m:steady{ method = "sor", omega = 2 } end)
expect.error("diverges", function() line(20, 0, function(p) return p.u_xx + 100 * p.u + 1 end):steady{ method = "jacobi" } end)
