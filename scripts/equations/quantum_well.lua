-- The energy levels of an electron in a finite square well, as the eigenvalues of a matrix.
--
-- On a grid, Schrödinger's equation is a tridiagonal matrix. The well holds only a few states, each with one more node
-- than the last. They leak into the walls, the highest most of all, and so lie below the levels of an infinite well.

local depth = sim.param("depth", 3, { min = 2, max = 10, doc = "eV" })
local width = sim.param("width", 1.3, { min = 1.2, max = 2, doc = "nm" })
local kinetic = 0.0380998 -- ħ²/2m for an electron, eV nm²

-- The grid spans five widths, and the well's edges fall halfway between its points.
local n = 1000
local dx = 5 * width / n
local x = (data.linspace(1, n, n) - (n + 1) / 2) * dx
local V = x:map(function(at) return math.abs(at) < width / 2 and 0 or depth end)
local hop = kinetic / dx ^ 2
local H = data.matrix(n, n, function(i, j) return i == j and 2 * hop + V[i] or math.abs(i - j) == 1 and -hop or 0 end)
local states = H:eigen()
local levels = states.values:filter(function(E) return E < depth end)

-- Theory joins a cosine or a sine inside to an exponential outside, which for level j needs this phase to be jπ.
local function phase(E) return width * math.sqrt(E / kinetic) + 2 * math.asin(math.sqrt(E / depth)) end
local j = data.linspace(1, n, n):slice(1, #levels)
local exact = j:map(function(level) return data.root(function(E) return phase(E) - level * math.pi end, 0, depth) end)
print(data.table{ level = j, eV = levels, theory = exact, infinite_well = kinetic * (j * math.pi / width) ^ 2 })

local figure = plot.figure{
  title = "Bound states of a finite well, each drawn at its energy", xlabel = "x (nm)", ylabel = "energy (eV)",
  xlim = { -1.2 * width, 1.2 * width },
}:line(x, V, { color = "black" })
for level, E in ipairs(levels) do
  local psi = states.vectors:column(level)
  local height = depth / (3 * #levels + 2) / psi:abs():max()
  figure:hline(E, { color = "gray", dash = "dotted", width = 1 })
    :line(x, E + height * psi, { dash = "solid", label = string.format("%.3f eV", E) })
end
figure:save("quantum_well.png")

sim.check("the levels, in eV", levels, exact, depth / 200)
sim.check("the ground state", levels[1], exact[1], "0.1%")
