-- The sieve of Eratosthenes, ten times over.
local function primes_below(n)
  local is_prime, primes = {}, {}
  for i = 2, n do is_prime[i] = true end
  for i = 2, n do
    if is_prime[i] then
      table.insert(primes, i)
      for multiple = i * i, n, i do is_prime[multiple] = false end
    end
  end
  return primes
end

local count = 0
for _ = 1, 10 do count = count + #primes_below(500000) end
print("check=" .. count)
