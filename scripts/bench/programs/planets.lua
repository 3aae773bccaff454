-- Thirty gravitating bodies as records, by the leapfrog method.
local bodies = {}
for i = 1, 30 do
  local r, angle = 1 + i / 10, 2.4 * i
  bodies[i] = {
    x = r * math.cos(angle), y = r * math.sin(angle), z = i / 100,
    vx = -math.sin(angle) / 2, vy = math.cos(angle) / 2, vz = 0, mass = 0.03,
  }
end

local function advance(dt)
  for i = 1, #bodies do
    local a = bodies[i]
    for j = i + 1, #bodies do
      local b = bodies[j]
      local dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
      local distance = math.sqrt(dx ^ 2 + dy ^ 2 + dz ^ 2 + 0.01)
      local kick = dt / distance ^ 3
      a.vx, a.vy, a.vz = a.vx - dx * b.mass * kick, a.vy - dy * b.mass * kick, a.vz - dz * b.mass * kick
      b.vx, b.vy, b.vz = b.vx + dx * a.mass * kick, b.vy + dy * a.mass * kick, b.vz + dz * a.mass * kick
    end
  end
  for _, b in ipairs(bodies) do b.x, b.y, b.z = b.x + dt * b.vx, b.y + dt * b.vy, b.z + dt * b.vz end
end

for _ = 1, 4000 do advance(0.001) end
print("check=" .. bodies[1].x)
