-- The field of a dipole: far from two opposite charges it falls as 1/r³, not 1/r².
--
-- Every line leaves the positive charge and ends on the negative one. From afar the two nearly cancel, and what is left
-- is 2·k·p/r³ along the axis and half of that across it, with p = q·d. Try --set ratio=2: some lines then escape.

local d = sim.param("separation", 1, { min = 0.4, max = 2, doc = "m" })
local ratio = sim.param("ratio", 1, { min = 1, max = 4, doc = "of the positive charge to the negative one" })

local q, k = 1e-9, 1 / (4 * math.pi * sim.constants.epsilon_0)
local world = sim.world{ dims = 2 }
local charges = {
  world:body{ pos = vec(d / 2, 0), charge = ratio * q, radius = 0.13, fixed = true, color = "salmon" },
  world:body{ pos = vec(-d / 2, 0), charge = -q, radius = 0.13, fixed = true, color = "skyblue" },
}
local function field(pos)
  local sum = vec(0, 0)
  for _, body in ipairs(charges) do
    local r = pos - body.pos
    sum = sum + k * body.charge * r / r:len() ^ 3
  end
  return sum
end

world:on("draw", function(canvas)
  canvas:field(field, { lines = 18 })
  for _, body in ipairs(charges) do canvas:text(body.pos, body.charge > 0 and "+" or "−", { size = 20 }) end
end)
world:draw{ title = "The field of a dipole", clock = false, xlim = { -3, 3 }, ylim = { -2, 2 } }:save("dipole.png")

-- Any charge that is not cancelled adds a field of its own, which falls as 1/r².
local r, p, spare = 100 * d, (ratio + 1) * q * d / 2, (ratio - 1) * q
sim.check("along the axis, over k·p/r³", (field(vec(r, 0)).x - k * spare / r ^ 2) / (k * p / r ^ 3), 2, 0.02)
sim.check("across the axis, over k·p/r³", field(vec(0, r)).x / (k * p / r ^ 3), -1, 0.02)
