local expect = require("expect")

local function times(value, duration, dt, direction)
  local m, found = sim.ode{ state = { x = 0 }, dt = dt, rate = function() return { x = 1 } end }, {}
  m:when(function() return value(m.t, m.state.x) end, function() found[#found + 1] = m.t end, { direction = direction })
  m:run(duration)
  return found
end

local function expectMultiples(found, count, first, interval, tolerance)
  expect.equal(#found, count)
  for i, t in ipairs(found) do expect.near(t, first + (i - 1) * interval, tolerance) end
end

--- a remainder reaches zero once in each period
for _, dt in ipairs{ 0.01, 0.037, 0.1 } do
  expectMultiples(times(function(t) return t % 0.1 end, 3.05, dt), 30, 0.1, 0.1, 1e-13)
  expectMultiples(times(function(_, x) return x % 0.13 end, 3.05, dt), 23, 0.13, 0.13, 1e-13)
  expectMultiples(times(function(t) return -t % 0.1 end, 3.05, dt), 30, 0.1, 0.1, 1e-13)
end

--- so does a value that touches zero and keeps its sign
for _, dt in ipairs{ 0.01, 0.037, 0.25 } do
  expectMultiples(times(function(t) return math.abs(math.sin(math.pi * t)) end, 5.5, dt), 5, 1, 1, 1e-12)
  expectMultiples(times(function(t) return math.cos(math.pi * t) ^ 2 end, 5.2, dt), 5, 0.5, 1, 1e-5)
  expect.equal(#times(function(t) return math.cos(math.pi * t) ^ 2 + 1e-9 end, 5.2, dt), 0)
  expect.equal(#times(function(t) return t % 0.1 + 1e-6 end, 1, dt), 0)
  expect.equal(#times(function(t) return math.abs(math.sin(math.pi * t)) end, 5.5, dt, 1), 0)
end

--- a kink just before a sample is seen although the value curves
for i = 1, 60 do
  local zero = 0.625 - i * 1e-5
  expectMultiples(times(function(t) return math.abs(zero ^ 2 - t ^ 2) end, 1, 0.1), 1, zero, 0, 1e-12)
end

--- a value that only falls far below its peak has not reached zero
for _, dt in ipairs{ 0.01, 0.037 } do
  for _, value in ipairs{
    function(t) return math.exp(-((t - 1) / 0.05) ^ 2) end,
    function(t) return math.exp(-300 * t) end,
    function(t) return math.exp(-(math.sin(5 * t) / 0.05) ^ 2) end,
    function(t) return 1 + 1 / math.cos(t) ^ 8 end,
    function(t) return t % 0.7 < 0.3 and 1e30 or 5 - t end,
  } do
    expect.equal(#times(value, 2, dt), 0)
  end
end

--- two zeros between samples are both found
expectMultiples(times(function(t) return (t - 0.53) ^ 2 - 1e-8 end, 1, 0.4), 2, 0.5299, 2e-4, 1e-12)

--- many watchers find what each would find alone
-- The callbacks change bodies, shared variables, entries of lists and data, and the balls bounce between them.
local function scene(only)
  local world = sim.world{ gravity = vec(0, -10), dt = 0.05 }
  world:plane{ restitution = 0.9 }
  local balls, marks, found, level = {}, {}, {}, 0.5
  local function offset(b) return b.y - level end
  for i = 1, 40 do
    balls[i], marks[i], found[i] = world:body{ pos = vec(i, 1 + i % 7 / 9), data = { mark = 0.3 } }, 0.4, {}
  end
  world:every(0.0713, function()
    level = 0.2 + world.t % 0.5
    for i, b in ipairs(balls) do
      marks[i], b.data.mark = level + 0.1, level + 0.2
      if i % 3 == 0 then b.vy = b.vy + 0.1 end
    end
  end)
  for i, b in ipairs(balls) do
    local values = {
      function() return offset(b) end,
      function() return balls[i].y - marks[i] end,
      function() return b.y - b.data.mark end,
      function() return (b.pos - vec(i, 0)):len() - math.abs(0.5 - world.t / 9) end,
      function() for _, other in ipairs(balls) do if other == b then return b.y - level end end end,
    }
    if not only or only == i then
      world:when(values[i % 5 + 1], function() table.insert(found[i], world.t) end)
    end
  end
  world:run(1.5)
  return found
end
local together = scene()
for i = 1, 40, 3 do
  local alone = scene(i)[i]
  assert(#alone > 1)
  expect.equal(#together[i], #alone)
  for k, t in ipairs(alone) do expect.near(together[i][k], t, 1e-12) end
end

--- among many watchers, a callback sets off another at once, and those of one instant go in order
local world, order, armed = sim.world{}, {}, {}
for i = 1, 50 do
  local b = world:body{ pos = vec(i, 0.123), vel = vec(0, -1) }
  local watcher
  watcher = world:when(function() return b.y end, function()
    order[#order + 1] = i
    watcher:remove()
    b:remove()
    armed[1] = true
  end)
end
for i = 1, 50 do
  world:when(function() return armed[i] and 1 or -1 end, function()
    expect.near(world.t, 0.123, 1e-15)
    order[#order + 1], armed[i + 1] = 50 + i, true
  end)
end
world:run(1)
expect.equal(#order, 100)
for i, got in ipairs(order) do expect.equal(got, i) end

--- among many watchers, a value that would fail only beyond an impact is no error
local world, calls = sim.world{ dt = 0.5 }, 0
world:plane{}
for i = 1, 30 do
  local b = world:body{ pos = vec(i, 1 + i / 100), vel = vec(0, -1), radius = 0.001 }
  world:when(function() return math.sqrt(b.y) - 0.1 end, function() calls = calls + 1 end)
end
world:run(2)
expect.equal(calls, 60)
