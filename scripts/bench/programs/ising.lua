-- The Ising model by Metropolis' method, in globals.
N, T, seed, spin = 64, 2, 12345, {}

function uniform()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end

for i = 1, N do
  spin[i] = {}
  for j = 1, N do spin[i][j] = 1 end
end

magnetisation = N * N
for _ = 1, 1500000 do
  local i, j = math.floor(uniform() * N) + 1, math.floor(uniform() * N) + 1
  local around = spin[i % N + 1][j] + spin[(i - 2) % N + 1][j] + spin[i][j % N + 1] + spin[i][(j - 2) % N + 1]
  local cost = 2 * spin[i][j] * around
  if cost <= 0 or uniform() < math.exp(-cost / T) then
    spin[i][j] = -spin[i][j]
    magnetisation = magnetisation + 2 * spin[i][j]
  end
end
print("check=" .. magnetisation)
