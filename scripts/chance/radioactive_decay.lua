-- Radioactive decay, one atom at a time by Gillespie's method, against the equation dN/dt = −λN.
--
-- No atom knows its age: each has the same chance λ·dt of decaying in the next instant. One sample falls in ragged
-- steps, and only the mean of many is the smooth exponential. With 100 times the atoms it is 10 times less ragged.

local atoms = sim.param("atoms", 40, { min = 5, max = 5000 })
local half_life = sim.param("half_life", 5, { min = 1, max = 10 })
local lambda, duration, repeats = math.log(2) / half_life, 20, 1000

local sample = sim.reactions{
  state = { N = atoms }, dt = 0.02,
  reactions = { { propensity = function(_, s) return lambda * s.N end, change = { N = -1 } } },
}
local equation = sim.ode{ state = { N = atoms }, rate = function(_, s) return { N = -lambda * s.N } end }

local function left(m) return m.state.N end
local many = sample:ensemble{ repeats = repeats, duration = duration, every = 0.25, measure = left }
local one, smooth = sample:record{ N = left }, equation:record{ N = left }
sample:run(duration)
equation:run(duration)

many:plot{ title = "The decay of " .. atoms .. " atoms", xlabel = "t (s)", ylabel = "atoms left, N" }
  :line(smooth.t, smooth.N, { label = "dN/dt = −λN", color = "black", dash = "dashed" })
  :line(one.t, one.N, { label = "one sample", dash = "solid" })
  :save("radioactive_decay.png")

-- Each atom survives with the chance p, so N is binomial. The tolerances are four standard errors.
local row = 21
local p = math.exp(-lambda * many.t[row])
local spread = math.sqrt(atoms * p * (1 - p))
sim.check("the mean is the equation's", many.mean:last(), equation.state.N, 4 * math.sqrt(equation.state.N / repeats))
sim.check("the spread is binomial", many.std[row], spread, 0.16 * spread)
