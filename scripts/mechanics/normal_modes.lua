-- The normal modes of a chain of masses and springs, from its stiffness and mass matrices.
--
-- In a mode every mass swings at one frequency, and each mode has one more node than the last. The frequencies level
-- off, unlike a string's, since no wave can be shorter than two spacings. With --set heavy=3 a gap opens among them.

local n = math.floor(sim.param("masses", 12, { min = 4, max = 200, doc = "between two walls" }))
local heavy = sim.param("heavy", 1, { min = 0.2, max = 10, doc = "every second mass, kg; the others are 1 kg" })
local k = 100 -- N/m

-- Newton's law is M x'' = -K x. With x = v cos ωt it becomes K v = ω² M v.
local K = data.matrix(n, n, function(i, j) return i == j and 2 * k or math.abs(i - j) == 1 and -k or 0 end)
local M = data.matrix(n, n, function(i, j) return i ~= j and 0 or i % 2 == 0 and heavy or 1 end)
local modes = K:eigen(M)
local omega, number = modes.values:map(math.sqrt), data.linspace(1, n, n)

local shapes = plot.figure{ title = "The lowest modes", xlabel = "mass number", ylabel = "displacement" }
for mode = 1, 3 do
  local shape = data.array{ 0 }:concat(modes.vectors:column(mode)):concat{ 0 } -- the walls stay still
  shapes:line(data.linspace(0, n + 1, n + 2), shape, { label = "mode " .. mode, slot = mode })
    :scatter(number, modes.vectors:column(mode), { slot = mode })
end
local function equal_masses(mode) return 2 * math.sqrt(k) * math.sin(mode * math.pi / (2 * (n + 1))) end
local spectrum = plot.figure{ title = "Their frequencies", xlabel = "mode", ylabel = "ω (rad/s)" }
  :scatter(number, omega, { label = "eigenvalues" })
  :curve(equal_masses, 0, n + 1, { label = "theory, for equal masses", reference = true })
plot.panels{ shapes, spectrum }:save("normal_modes.png")

if heavy == 1 then sim.check("the frequencies", omega, equal_masses(number), 1e-10) end

-- Released in the shape of a mode, the chain keeps it, and is its own mirror image half a period later.
local start, pull = modes.vectors:column(3), -M:solve(K)
local chain = sim.ode{
  state = { x = start, v = 0 * start }, dt = 0.02 / omega:max(),
  rate = function(_, s) return { x = s.v, v = pull * s.x } end,
}
chain:run(math.pi / omega[3])
sim.check("mode 3 after half a period", chain.state.x, -start, 1e-7)
