-- Strings as keys: how often each triple of bases occurs in a random genome.
local bases, seed, letters = "ACGT", 12345, {}
for i = 1, 600000 do
  seed = seed * 16807 % 2147483647
  local pick = seed % 4 + 1
  letters[i] = bases:sub(pick, pick)
end

local genome, counts = table.concat(letters), {}
for i = 1, #genome - 2 do
  local triple = genome:sub(i, i + 2)
  counts[triple] = (counts[triple] or 0) + 1
end

local most = 0
for _, count in pairs(counts) do most = math.max(most, count) end
print("check=" .. most)
