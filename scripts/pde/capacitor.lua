-- A capacitor's field: uniform between the plates, and bulging out at their edges.
--
-- The potential obeys Laplace's equation, with each plate held at its voltage inside a grounded box. In the middle the
-- field is V/d. The fringes store energy too, so the capacitance is above the textbook's ε₀ w/d.

local gap = sim.param("gap", 0.2, { min = 0.1, max = 0.3, doc = "between the plates, m" })
local width, cells = 0.8, 160
local dx = 2 / cells
gap = 2 * dx * math.floor(gap / 2 / dx + 0.5) -- so that each plate lies along a row of nodes

local box = sim.pde{
  x = { -1, 1 }, y = { -1, 1 }, cells = { cells, cells }, state = { V = 0 }, boundary = { V = 0 },
  rate = function(_, p) return { V = p.V_xx + p.V_yy } end,
}
for _, side in ipairs{ 1, -1 } do
  box:hold("V", side / 2, function(x, y) return 2 * math.abs(x) < width + dx and math.abs(2 * y - side * gap) < dx end)
end
print(box:steady())

local function field(at)
  local function V(step) return box:value("V", at.x + step.x, at.y + step.y) end
  return vec(V(vec(-dx, 0)) - V(vec(dx, 0)), V(vec(0, -dx)) - V(vec(0, dx))) / (2 * dx)
end
box:on("draw", function(canvas)
  canvas:field(field, { min = vec(-0.95, -0.95), max = vec(0.95, 0.95), samples = 19, color = "black" })
  for _, y in ipairs{ gap / 2, -gap / 2 } do
    canvas:line({ vec(-width / 2, y), vec(width / 2, y) }, { color = "black", width = 4 })
  end
end)
local levels = data.linspace(-0.45, 0.45, 10)
box:draw{ title = "A capacitor's potential and field", xlabel = "x (m)", ylabel = "y (m)", clock = false }
  :contour(box:values("V"), { x = box.x, y = box.y, levels = levels, color = "gray", width = 0.8, labels = false })
  :save("capacitor.png")

sim.check("the field in the middle is V/d", field(vec(0, 0)):len(), 1 / gap, "1%")
-- In units of ε₀ for each metre of depth, C = ∫E² dA / V². Palmer's formula has the fringes, but no box.
local capacitance = box:integral(function(p) return p.V_x_forward ^ 2 + p.V_y_forward ^ 2 end)
local palmer = width / gap + (1 + math.log(2 * math.pi * width / gap)) / math.pi
print(string.format("C = %.3f ε₀, where w/d = %.3f", capacitance, width / gap))
sim.check("the capacitance with its fringes", capacitance, palmer, "12%")
