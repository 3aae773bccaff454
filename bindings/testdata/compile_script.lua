local expect = require("expect")
local equal, near = expect.equal, expect.near

-- Each loop here is long enough to be compiled.
local turns = 3000

--- a callback with side effects is compiled
local world, highest, heights = sim.world{ gravity = vec(0, -10), dt = 0.001 }, 0, {}
local ball = world:body{ vel = vec(0, 10) }
local function watch()
  highest = math.max(highest, ball.y)
  heights[#heights + 1] = ball.pos.y
end
world:on("postprocess_frame", watch)
world:step(turns)
near(highest, 5, 1e-9)
equal(#heights, turns)
equal(sim.explain(watch), true)

--- explain names what the interpreter still does
local function total(n)
  local sum = 0
  for i = 1, n do sum = sum + (function() return i end)() end
  return sum
end
equal(total(turns), turns * (turns + 1) / 2)
local compiled, why = sim.explain(total)
assert(not compiled and why:find("it makes a function", 1, true), why)

--- a vec stays one object
local function same(v) return v end
local seen, v, count = {}, vec(0, 0), 0
for i = 1, turns do
  v = v + vec(1, 0)
  local alias = v
  if i % 2 == 0 then alias = same(alias) end
  seen[v] = i
  if seen[alias] == i and not seen[v * 1] then count = count + 1 end
end
equal(count, turns)

--- a shuffled list does not share its numbers with the original
local list, sum = { 1.5, 2.5 }, 0
for _ = 1, turns do
  list[1], list[2] = 1000.5, 1000.5
  local copy = sim.random.shuffle(list)
  list[1], list[2] = 0.25, 0.25
  sum = sum + copy[1] + copy[2]
end
equal(sum, 2001 * turns)

--- a callback that assigns to a local is seen by the loop that runs the model
local world, frames, sum = sim.world{}, 0, 0
world:on("postprocess_frame", function() frames = frames + 1 end)
for _ = 1, turns do
  world:step()
  sum = sum + frames
end
equal(sum, turns * (turns + 1) / 2)

--- an error late in a loop names its line and its variable
local masses, total = {}, 0
for i = 1, turns do masses[i] = { mass = i } end
masses[turns - 1].mass = nil
for _, item in ipairs(masses) do
  total = total + item.mass -- error: field 'mass' (a nil value)
end
print(total)

--- a late error still suggests a spelling
local points, total = {}, 0
for i = 1, turns do points[i] = { position = { y = i } } end
points[turns] = { positon = { y = 0 } }
for _, p in ipairs(points) do
  total = total + p.position.y -- error: did you mean 'positon'?
end
print(total)

--- a column still hides a method
local t, sum = data.table{ between = { 1, 2, 3 } }, 0
for _ = 1, turns do sum = sum + t.between[2] end
equal(sum, 2 * turns)

--- nothing is found under NaN
local t, found = {}, 0
for _ = 1, turns do
  if t[0 / 0] then found = found + 1 end
end
equal(found, 0)
