-- Quicksort of 300,000 numbers, by recursion.
local function sort(list, low, high)
  if low >= high then return end
  local pivot, split = list[high], low
  for i = low, high - 1 do
    if list[i] < pivot then
      list[i], list[split] = list[split], list[i]
      split = split + 1
    end
  end
  list[split], list[high] = list[high], list[split]
  sort(list, low, split - 1)
  sort(list, split + 1, high)
end

local list, seed = {}, 12345
for i = 1, 300000 do
  seed = seed * 16807 % 2147483647
  list[i] = seed
end
sort(list, 1, #list)
print("check=" .. list[1000])
