-- Gaussian elimination with partial pivoting, on 350 equations.
local n, A, b = 350, {}, {}
for i = 1, n do
  A[i], b[i] = {}, 1
  for j = 1, n do A[i][j] = (i * j * j) % 101 / 101 + (i == j and 5 or 0) end
end

for k = 1, n do
  local best = k
  for i = k + 1, n do
    if math.abs(A[i][k]) > math.abs(A[best][k]) then best = i end
  end
  A[k], A[best], b[k], b[best] = A[best], A[k], b[best], b[k]
  for i = k + 1, n do
    local factor = A[i][k] / A[k][k]
    for j = k, n do A[i][j] = A[i][j] - factor * A[k][j] end
    b[i] = b[i] - factor * b[k]
  end
end

local x = {}
for i = n, 1, -1 do
  local sum = b[i]
  for j = i + 1, n do sum = sum - A[i][j] * x[j] end
  x[i] = sum / A[i][i]
end
print("check=" .. x[1])
