-- Gray–Scott patterns: two chemicals that react and diffuse make spots and stripes out of a blot.
--
-- v feeds on u (u + 2v → 3v), u is topped up, and v is drained. Because u diffuses faster, a patch of v starves its own
-- middle and spreads at its rim. Try feed = 0.03 with kill = 0.062 for spots that divide.

local feed = sim.param("feed", 0.04, { min = 0.02, max = 0.06 })
local kill = sim.param("kill", 0.06, { min = 0.055, max = 0.065 })
local size = 72

local function blot(x, y) return (x - 30) ^ 2 + (y - 34) ^ 2 < 36 or (x - 46) ^ 2 + (y - 42) ^ 2 < 16 end
local dish = sim.pde{
  x = { 0, size }, y = { 0, size }, cells = { size, size }, boundary = "periodic", integrator = "euler", dt = 1,
  state = {
    u = function(x, y) return blot(x, y) and 0.5 or 1 end,
    v = function(x, y) return blot(x, y) and 0.25 or 0 end,
  },
  rate = function(_, p)
    local reaction = p.u * p.v * p.v
    return {
      u = 0.16 * (p.u_xx + p.u_yy) - reaction + feed * (1 - p.u),
      v = 0.08 * (p.v_xx + p.v_yy) + reaction - (feed + kill) * p.v,
    }
  end,
}

local panels = { columns = 3, size = { 1260, 440 }, title = "Gray–Scott patterns" }
for _, duration in ipairs{ 300, 900, 2300 } do
  dish:run(duration)
  table.insert(panels, dish:draw{ variable = "v", limits = { 0, 0.4 } })
end
plot.panels(panels):save("gray_scott.png")

-- Diffusion only moves the chemicals about, and the reaction only turns one into the other.
local function total() return dish:integral("u") + dish:integral("v") end
local before, supply = total(), dish:integral(function(p) return feed * (1 - p.u) - (feed + kill) * p.v end)
dish:step()
sim.check("the total changes by what is fed and drained", total() - before, supply * dish.dt, 1e-9)
sim.check("the step is stable", dish.dt < dish:stable_dt())
