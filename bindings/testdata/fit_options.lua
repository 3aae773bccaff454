local expect = require("expect")
local equal, near, fails, huge = expect.equal, expect.near, expect.error, math.huge
local function line(x, p) return p.a + p.b * x end
local x = data.linspace(1, 5, 9)

--- a bound that holds gives the best fit with that parameter fixed, and is never crossed
local function guarded(at, p)
  if p.b > 1.5 then os.exit(1) end
  return line(at, p)
end
for _, start in ipairs{ -20, 0, 1.4999999, 1.5 } do
  local fit = data.fit{ x = x, y = 2 * x, model = guarded, guess = { a = 0, b = start }, bounds = { b = { -huge, 1.5 } } }
  equal(fit.params.b, 1.5)
  near(fit.params.a, 1.5, 1e-7)
  expect.contains(fit.notes[1], "b at its bound")
end
expect.logged()

--- a bound that does not hold changes nothing, even if the search starts on it
local function decay(t, p) return p[1] * math.exp(-p[2] * t) end
local y = 3 * math.exp(-0.7 * x) + 0.01 * math.sin(40 * x)
local free = data.fit{ x = x, y = y, model = decay, guess = { 1, 1 } }
local bounded = data.fit{ x = x, y = y, model = decay, guess = { 1, 0 }, bounds = { [2] = { 0, 5 } } }
near(bounded.params[2], free.params[2], 1e-8)
near(bounded.errors[2], free.errors[2], 1e-8)

--- bounded lines are the best of all the ways to hold their parameters
for _ = 1, 200 do
  local at = x + 100 * math.random(0, 1)
  local y = at:map(function(v) return (v + math.random()) / 2 end) * (4 * math.random() - 2)
  local fit = data.fit{ x = at, y = y, model = line, guess = { a = math.random(), b = math.random() }, bounds = { a = { 0, 1 }, b = { 0, 1 } } }
  local function clamp(v) return math.min(math.max(v, 0), 1) end
  local b, a = data.linefit(at, y)
  for _, p in ipairs{
    { a = clamp(a), b = clamp(b) }, { a = clamp(y:mean()), b = 0 }, { a = clamp((y - at):mean()), b = 1 },
    { a = 0, b = clamp(at:dot(y) / at:dot(at)) }, { a = 1, b = clamp(at:dot(y - 1) / at:dot(at)) },
  } do
    assert(fit.chi2 <= ((y - line(at, p)) ^ 2):sum() * (1 + 1e-9))
  end
end
expect.logged()

--- a simulation keeps its bounds
local cooling = sim.ode{ state = { n = 1 }, rate = function(_, s) return { n = -s.n } end }
local fit = cooling:fit{
  t = x, y = 3 * math.exp(-x), guess = 1, bounds = { 0, 2 },
  setup = function(p) cooling.state.n = p end, measure = function() return cooling.state.n end,
}
equal(fit.params, 2)
expect.contains(expect.logged(), "at its bound")

--- Pearson's points with York's weights give York's line
local york = data.fit{
  x = { 0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4 }, y = { 5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5 },
  xsigma = data.array{ 1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1 } ^ -0.5,
  sigma = data.array{ 1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500 } ^ -0.5, model = line, guess = { a = 0, b = 0 },
}
near(york.params.a, 5.47991, 1e-5)
near(york.params.b, -0.480533, 1e-6)
near(york.errors.b, 0.0580, 1e-4)
near(york.chi2, 11.866, 1e-3)
near(york.residuals[1], 5.9 - york.params.a, 1e-14)

--- errors in x alone give the fit of x against y
local y = 2 * x + 0.3 * math.sin(40 * x)
near(data.fit{ x = x, y = y, xsigma = 0.1, model = line, guess = { a = 0, b = 1 } }.params.b, 1 / data.linefit(y, x), 1e-7)

--- mistakes
local function with(options)
  options.x, options.y, options.model, options.guess = x, x, line, { a = 0, b = 1 }
  return function() return data.fit(options) end
end
fails('bounds has "c"', with{ bounds = { c = { 0, 1 } } })
fails("give bounds by name", with{ bounds = { 0, 1 } })
fails("bounds.a must be two numbers", with{ bounds = { a = { 0 } } })
fails("the first must be the lower", with{ bounds = { a = { 1, -1 } } })
fails("the first must be the lower", with{ bounds = { a = { 0 / 0, 1 } } })
fails("b = 1 is outside its bounds", with{ bounds = { b = { 2, 3 } } })
fails("xsigma has 2 values for 9 points", with{ xsigma = { 1, 2 } })
fails("xsigma is -1 at point 1", with{ xsigma = -x })
fails("give sigma too", with{ xsigma = 0 })
