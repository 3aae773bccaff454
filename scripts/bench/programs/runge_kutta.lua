-- A driven pendulum, by a general RK4 that makes a new list at each stage.
local function shifted(y, h, slope)
  local result = {}
  for i = 1, #y do result[i] = y[i] + h * slope[i] end
  return result
end

local function step(f, t, y, h)
  local k1 = f(t, y)
  local k2 = f(t + h / 2, shifted(y, h / 2, k1))
  local k3 = f(t + h / 2, shifted(y, h / 2, k2))
  local k4 = f(t + h, shifted(y, h, k3))
  local result = {}
  for i = 1, #y do result[i] = y[i] + h / 6 * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]) end
  return result
end

local function pendulum(t, y) return { y[2], -math.sin(y[1]) - 0.5 * y[2] + 0.9 * math.cos(2 * t / 3) } end

local y, h = { 0.2, 0 }, 0.01
for i = 0, 150000 do y = step(pendulum, i * h, y, h) end
print("check=" .. y[1])
