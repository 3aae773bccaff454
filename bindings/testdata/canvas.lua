local expect = require("expect")
local kinds = dofile("lib/kinds.lua")

local function contents(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local function svg(m, options)
  m:draw(options):save("a.svg")
  return contents("a.svg")
end

-- Pictures a new world with one draw function.
local function paint(fn)
  local world = sim.world{}
  world:on("draw", fn)
  world:draw()
end

local function whirl(p) return vec(-p.y, p.x) end
local small = { 100, 100 }

--- every kind of model has a canvas, and is not disturbed by it
for name, make in pairs(kinds) do
  local plain, drawn, calls = make(), make(), 0
  local hook = drawn.m:on("draw", function(canvas)
    calls = calls + 1
    canvas:field(whirl, { samples = 4 })
    canvas:text(vec(2, 1), "a<b")
    canvas:text(vec(30, 1), "a<b") -- where an unbounded grid looks
    canvas:circle(vec(2, 1), math.random(), { fill = true })
  end)
  plain.m:step(3)
  drawn.m:step()
  expect.equal(calls, 0)
  drawn.m:animate("a.html", { duration = 2 * drawn.m.dt })
  expect.near(drawn.read(), plain.read(), 1e-14)
  assert(svg(drawn.m):find("a&lt;b", 1, true), name)
  hook:remove()
  assert(not svg(drawn.m):find("a&lt;b", 1, true), name)
end

--- random draws and checkpoints do not depend on drawing
local function noisy()
  local world = sim.world{ seed = 3 }
  local ball = world:body{}
  world:on("update", function() ball.vx = math.random() end)
  return world, ball
end
local plain, twin = noisy()
local world, ball = noisy()
world:on("draw", function(canvas) canvas:arrow(ball.pos, vec(math.random(), 0)) end)
world:chart(function() return plot.line({ 0, 1 }, { 0, math.random() }) end)
world:animate("a.gif", { duration = 0.08, size = small })
plain:run(0.08)
expect.equal(ball.x, twin.x)
world:save("a.checkpoint")
plain:restore("a.checkpoint")
plain:run(0.1)
world:run(0.1)
expect.equal(ball.x, twin.x)

--- reset takes away a hook that a callback added
local world, calls = sim.world{}, 0
world:on("initialize_simulation", function() world:on("draw", function() calls = calls + 1 end) end)
world:step()
world:reset()
world:step()
world:draw()
expect.equal(calls, 1)

--- a write is an error and changes nothing
local world = sim.world{ data = { list = { 1 } } }
local ball = world:body{}
local fired = 0
local timer = world:at(0.05, function() fired = fired + 1 end)
for _, write in ipairs{
  function() ball.vel = vec(1, 0) end,
  function() pcall(ball.impulse, ball, vec(1, 0)) end,
  function() ball:remove() end,
  function() world:body{} end,
  function() world.dt = 1 end,
  function() timer.t = 9 end,
  function() timer:remove() end,
  function() world:at(0.02, function() fired = fired + 1 end) end,
  function() world:step() end,
  function() world:reset() end,
  function() world:stop() end,
  function() world.data.list[1] = 2 end,
  function() ball.data.seen = true end,
} do
  local hook = world:on("draw", write)
  expect.error("a function that draws must not", function() world:draw() end)
  hook:remove()
  hook = world:chart(function() write() return plot.figure{} end)
  expect.error("a function that draws must not", function() world:animate("a.html", { duration = 1 }) end)
  hook:remove()
end
world:step(10)
expect.equal(table.concat({ ball.x, #world:bodies(), world.dt, world.frame, fired, world.data.list[1] }, " "), "0 1 0.01 10 1 1")
expect.equal(ball.data.seen, nil)

--- nor can another kind be changed
for _, make in pairs(kinds) do
  local s = make()
  local before = s.read()
  s.m:on("draw", s.kick)
  expect.error("must not change the model", function() s.m:draw() end)
  expect.equal(s.read(), before)
end

--- the error is at the line of the write
local world = sim.world{}
world:on("draw", function()
  world.gravity = vec(0, -1) -- error: a function that draws must not change the model
end)
world:draw()

--- mistakes on a canvas
local kept
paint(function(canvas) kept = canvas end)
expect.error("a picture that is finished", function() kept:line{} end)
local long = {}
for i = 1, 70000 do long[i] = vec(i, 0) end
local o, box = vec(0, 0), { min = vec(-1, -1), max = vec(1, 1), lines = true }
for message, fn in pairs{
  ["finite numbers"] = function(c) c:line{ o, vec(0 / 0, 1) } end,
  ["must lie between -1e+30 and 1e+30"] = function(c) c:circle(o, 1e31) end,
  ["at most 200000 points"] = function(c) for _ = 1, 3 do c:line(long) end end,
  ["at most 1000 characters"] = function(c) c:text(o, ("x"):rep(1001)) end,
  ["up to 200"] = function(c) c:arrow(o, o, { width = 201 }) end,
  ["3 or more points"] = function(c) c:polygon{ o, o } end,
  ["both min and max"] = function(c) c:field(whirl, { min = o }) end,
  ["its x is"] = function(c) c:field(whirl, { min = o, max = vec(-1, 1) }) end,
  ["the most is 10000"] = function(c) c:field(whirl, { samples = 101 }) end,
  ["at every point tried"] = function(c) c:field(function() end) end,
  ["must be a vec"] = function(c) c:field(function() return 1 end) end,
  ["out of the plane"] = function(c) c:field(function() return vec(1, 0, 1) end, box) end,
  ["my own"] = function(c) c:field(function() error("my own") end, box) end,
} do
  expect.error(message, function() paint(fn) end)
end
local grid, world = sim.grid{}, sim.world{}
grid:on("draw", function(c) c:text(vec(1, 1, 1), "deep") end)
expect.error("z must be 0", function() grid:draw() end)
world:on("draw", function() world:draw() end)
expect.error("cannot picture its own model", function() world:draw() end)

--- a chart widens each picture, and a figure can be filmed alone
local function width(path)
  local text = contents(path)
  return text:byte(7) + 256 * text:byte(8)
end
local world, times = sim.world{}, {}
world:chart(function(m) times[#times + 1] = m.t return m:draw{ view = "xz" } end)
world:draw()
expect.equal(world:animate("a.gif", { duration = 1, fps = 2, size = { 150, 100 } }), 3)
expect.equal(table.concat(times, " "), "0 0.5 1")
expect.equal(width("a.gif"), 250)
local figure = plot.figure{}
world:animate("b.gif", { duration = 1, fps = 1, size = { 120, 100 }, figure = function() return figure end })
expect.equal(width("b.gif"), 120)
expect.equal(figure.subtitle, "")
expect.error("is a return missing?", function() world:animate("c.gif", { duration = 1, figure = function() end }) end)
expect.error("figure replaces that", function() world:animate("c.gif", { duration = 1, figure = print, view = "3d" }) end)
expect.error("at most 4 charts", function() for _ = 1, 4 do world:chart(print) end end)

--- follow takes a body of the world, which may go
local world = sim.world{}
local ball = world:body{ pos = vec(700, 0), vel = vec(1, 0) }
assert(svg(world, { follow = ball, xlim = { -30, 30 } }):find("[> ]720[<;]"), "xlim is not measured from the body")
expect.error("another world", function() sim.world{}:draw{ follow = ball } end)
world:at(0.5, function() ball:remove() end)
expect.equal(world:animate("a.gif", { duration = 1, fps = 2, follow = ball, size = small }), 3)

--- a world that counts in frames gets a picture for each
expect.equal(sim.world{ dt = 1 }:animate("a.html", { duration = 100 }), 101)
