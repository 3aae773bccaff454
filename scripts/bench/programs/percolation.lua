-- The largest cluster of a random lattice, by a search with a stack of pairs. Rows count from 0.
local n, seed, largest = 250, 12345, 0
local moves = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local function flood(open, row, column)
  local stack, size = { { row, column } }, 0
  open[row][column] = false
  while #stack > 0 do
    local cell = table.remove(stack)
    size = size + 1
    for _, move in ipairs(moves) do
      local i, j = cell[1] + move[1], cell[2] + move[2]
      if open[i] and open[i][j] then
        open[i][j] = false
        table.insert(stack, { i, j })
      end
    end
  end
  return size
end

for _ = 1, 10 do
  local open = {}
  for i = 0, n - 1 do
    open[i] = {}
    for j = 0, n - 1 do
      seed = seed * 16807 % 2147483647
      open[i][j] = seed / 2147483647 < 0.6
    end
  end
  for i = 0, n - 1 do
    for j = 0, n - 1 do
      if open[i][j] then largest = math.max(largest, flood(open, i, j)) end
    end
  end
end
print("check=" .. largest)
