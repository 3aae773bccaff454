-- A plucked string: two corners run apart, reflect, and rebuild the shape upside down.
--
-- d'Alembert's solution is half the starting shape moving each way. At a Courant number c dt/dx of 1, Verlet's method
-- moves each half by exactly one cell a step. Lower it, and short waves fall behind: ripples trail the corners.

local pluck = sim.param("pluck", 0.2, { min = 0.2, max = 0.8, doc = "where the string is pulled aside" })
local courant = sim.param("courant", 1, { min = 0.2, max = 1, doc = "c dt/dx" })
local cells, c = 100, 1

local function shape(x) return math.min(x / pluck, (1 - x) / (1 - pluck)) end
local wire = sim.pde{
  x = { 0, 1 }, cells = cells, integrator = "verlet", dt = courant / cells / c,
  state = { u = shape, v = 0 }, velocities = { u = "v" }, boundary = { u = 0 },
  rate = function(_, p) return { u = p.v, v = c ^ 2 * p.u_xx } end,
}
sim.check("the Courant limit", c * wire:stable_dt() * cells, 1, 0.001)

-- A fixed end acts as a mirror that turns the shape over.
local function mirrored(x) return x % 2 <= 1 and shape(x % 2) or -shape(2 - x % 2) end
local function dalembert(x) return (mirrored(x - c * wire.t) + mirrored(x + c * wire.t)) / 2 end
local worst = 0
wire:on("postprocess_frame", function()
  worst = math.max(worst, (wire:values("u") - wire.x:map(dalembert)):abs():max())
end)
wire:animate("plucked_string.gif", { duration = 2 / c, speed = 0.5, title = "A plucked string", ylabel = "height" })
sim.check("d'Alembert's solution, through a whole period", worst, 0, courant == 1 and 1e-10 or 0.05)
