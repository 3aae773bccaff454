-- The area of the Mandelbrot set.
local function escapes(cx, cy)
  local x, y = 0, 0
  for _ = 1, 200 do
    x, y = x * x - y * y + cx, 2 * x * y + cy
    if x * x + y * y > 4 then return true end
  end
  return false
end

local n, inside = 400, 0
for row = 1, n do
  for column = 1, n do
    if not escapes(3 * column / n - 2, 3 * row / n - 1.5) then inside = inside + 1 end
  end
end
print("check=" .. 9 * inside / n ^ 2)
