-- An orbit, with a class of vectors of the student's own.
local Vector = {}
Vector.__index = Vector

local function new(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return new(a.x + b.x, a.y + b.y) end
function Vector.__mul(a, k) return new(a.x * k, a.y * k) end
function Vector:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end

local planet, dt = { position = new(1, 0), velocity = new(0, 1.1) }, 1e-4
for _ = 1, 500000 do
  planet.velocity = planet.velocity + planet.position * (-dt / planet.position:length() ^ 3)
  planet.position = planet.position + planet.velocity * dt
end
print("check=" .. planet.position.x)
