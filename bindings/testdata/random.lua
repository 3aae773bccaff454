local expect = require("expect")
local random = sim.random

-- Within four standard errors.
local function has_mean(want, draw)
  local values = {}
  for i = 1, 10000 do values[i] = draw() end
  values = data.array(values)
  expect.near(values:mean(), want, 4 * values:std() / 100)
end

--- the distributions have their moments and defaults
has_mean(1 / 3, function() return random.uniform() ^ 2 end)
has_mean(1, function() return random.uniform(-2, 4) end)
has_mean(3, function() return random.normal() ^ 4 end)
has_mean(25 + 4, function() return random.normal(5, 2) ^ 2 end)
has_mean(2, function() return random.exponential() ^ 2 end)
has_mean(7, function() return random.exponential(7) end)
has_mean(math.exp(-2), function() return random.poisson(2) == 0 and 1 or 0 end)
has_mean(21, function() return (random.binomial(100, 0.3) - 30) ^ 2 end)

--- directions are unit vecs, spread evenly
for dims, fourth in ipairs{ 1, 3 / 8, 1 / 5 } do
  expect.near(random.direction(dims):len(), 1, 1e-15)
  has_mean(fourth, function() return random.direction(dims).x ^ 4 end)
  has_mean(0, function() return random.direction(dims):dot(vec(1, 2, 3)) end)
end
expect.equal(random.direction(2).z, 0)
has_mean(1 / 3, function() return random.direction().z ^ 2 end)

--- choices follow their weights, and every order is equally likely
has_mean(2, function() return random.choice(data.array{ 1, 2, 3 }) end)
has_mean(0.75, function() return random.choice({ false, "never", true }, { 1, 0, 3 }) == true and 1 or 0 end)
local list = { "a", "b", "c" }
for _, order in ipairs{ "abc", "acb", "bca" } do
  has_mean(1 / 6, function() return table.concat(random.shuffle(list)) == order and 1 or 0 end)
end
expect.equal(table.concat(list), "abc")
expect.equal(#random.shuffle{}, 0)

--- draws follow math.randomseed, and in a callback the model's seed
math.randomseed(4)
local first = random.normal()
math.randomseed(4)
local m = sim.map{ state = { 0 }, next = function() return { random.normal() } end }
m:on("update", function() m.data.count = random.poisson(1e6) end)
m:step()
expect.equal(random.normal(), first)
local state, count = m.state[1], m.data.count
m:reset()
m:step()
expect.equal(m.state[1], state)
expect.equal(m.data.count, count)

--- rules that draw are compiled, and get the interpreter's numbers
local outer, array, calls = { vec(1, 2), vec(3, 4) }, data.array{ 1, 5, 2 }, 0
local function draws(_, s)
  local grown = {}
  for i = 1, random.choice{ 2, 3 } do grown[i] = i end
  return {
    random.uniform() + random.uniform(-3, s[1] ^ 2), random.normal() + random.normal(s[1], 2), random.exponential(),
    random.poisson(3) + random.poisson(300), random.binomial(40, 0.7), random.direction().z + random.direction(2).x,
    random.choice(outer).y, random.choice({ s[2], 1, -1 }, array), random.choice{ "up", "down" } == "up" and 1 or 0,
    random.shuffle(array)[2] + random.shuffle{ 1, 2, s[3] }[1], random.choice(grown, grown),
  }
end
local function interpreted(n, s)
  calls = calls + 1
  return draws(n, s)
end
local function run(rule)
  local m = sim.map{ state = data.linspace(0, 0, 11), seed = 9, next = function(n, s) s[1] = math.sin(s[1]) return rule(n, s) end }
  m:step(50)
  return data.array(m.state), sim.explain(m.next)
end
local got, compiled, why = run(draws)
assert(compiled, why)
expect.equal((got - run(interpreted)):abs():max(), 0)
expect.equal(calls, 50)

--- bad arguments are refused, also in a rule
for part, draw in pairs{
  ["the lower first"] = function() return random.uniform(5) end,
  ["sd must be a number that is 0 or more"] = function() return random.normal(0, -1) end,
  ["mean must be a finite number"] = function() return random.normal(0 / 0) end,
  ["mean must be a number that is 0 or more"] = function() return random.exponential(-1) end,
  ["mean must be a number from 0 to 1e+15"] = function() return random.poisson(1e16) end,
  ["mean is missing"] = function() return random.poisson() end,
  ["n must be a whole number"] = function() return random.binomial(2.5, 0.5) end,
  ["p must be a number from 0 to 1"] = function() return random.binomial(2, 50) end,
  ["dims must be"] = function() return random.direction(4).x end,
  ["nothing to choose"] = function() return random.choice{} end,
  ["must be a list"] = function() return random.choice{ heads = 1 } end,
  ["one weight for each"] = function() return random.choice({ 1, 2 }, { 1 }) end,
  ["weights[2] must be 0 or more, not -1"] = function() return random.choice({ 1, 2 }, { 2, -1 }) end,
  ["add up to 0"] = function() return random.choice({ 1, 2 }, { 0, 0 }) end,
  ["has nil at [2]"] = function() return random.shuffle{ 1, nil, 3 }[1] end,
  ["global 'tails'"] = function() return random.choice{ 1, tails } end, -- luacheck: ignore 113
} do
  expect.error(part, draw)
  expect.error(part, function() sim.map{ state = { 0 }, next = function() return { draw() } end }:step() end)
end
