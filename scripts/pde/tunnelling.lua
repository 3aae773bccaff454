-- Tunnelling: part of a wave packet passes a barrier that it lacks the energy to climb.
--
-- Schrödinger's equation, with ħ = m = 1, is a pair of equations for the real and imaginary parts of ψ. Crank–Nicolson
-- keeps the total probability at any step. Watch the fringes where the reflection meets the rest of the packet.

local height = sim.param("height", 2.5, { min = 1, max = 4, doc = "of the barrier; the packet's energy is 2" })
local k0, spread, width, dx = 2, 4, 1, 0.1

local function barrier(x) return x > -dx / 2 and x < width - dx / 2 and height or 0 end
local function envelope(x) return (2 * math.pi * spread ^ 2) ^ -0.25 * math.exp(-((x + 22) / (2 * spread)) ^ 2) end
local packet = sim.pde{
  x = { -55, 55 }, cells = 1100, integrator = "implicit_midpoint", dt = 0.1, boundary = { re = 0, im = 0 },
  state = {
    re = function(x) return envelope(x) * math.cos(k0 * x) end,
    im = function(x) return envelope(x) * math.sin(k0 * x) end,
  },
  rate = function(_, p)
    local V = barrier(p.x)
    return { re = -p.im_xx / 2 + V * p.im, im = p.re_xx / 2 - V * p.re }
  end,
}
local function density(p) return p.re ^ 2 + p.im ^ 2 end
packet:on("draw", function(canvas)
  local corners = { vec(0, 0), vec(width, 0), vec(width, 0.3), vec(0, 0.3) }
  canvas:polygon(corners, { color = "gray", fill = true, alpha = 0.4 })
end)
packet:animate("tunnelling.gif", {
  duration = 25, speed = 8, variable = density, title = "A packet meets a barrier", ylabel = "|ψ|²", xlim = { -40, 40 },
})

-- The textbook's transmission of one plane wave, averaged over the packet's wave numbers.
local function transmission(k)
  local E = k ^ 2 / 2
  local q = math.sqrt(2 * math.abs(height - E)) + 1e-9
  local wave = E < height and math.sinh(q * width) or math.sin(q * width)
  return 1 / (1 + (height * wave / (k * q)) ^ 2)
end
local expected = 0
for k = k0 - 0.75, k0 + 0.75, 0.01 do
  local weight = spread * math.sqrt(2 / math.pi) * math.exp(-2 * (spread * (k - k0)) ^ 2)
  expected = expected + 0.01 * weight * transmission(k)
end
sim.check("the total probability", packet:integral(density), 1, 1e-7)
local beyond = packet:integral(function(p) return p.x > width and density(p) or 0 end)
sim.check("the share that gets through", beyond, expected, "3%")
