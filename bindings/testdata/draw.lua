local expect = require("expect")

local function contents(name)
  local file = assert(io.open(name, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local function words(figure)
  figure:save("words.svg")
  return contents("words.svg"):match("<desc>(.-)</desc>")
end

local function oscillator()
  return sim.ode{ state = { x = 1, v = 0 }, rate = function(_, s) return { x = s.v, v = -s.x } end }
end

--- a world's picture is an ordinary figure
local world = sim.world{ gravity = vec(0, -9.8) }
world:body{ name = "ball <1>", pos = vec(0, 2), radius = 0.1, trail = true }
world:run(0.25)
local figure = world:draw{ title = "Falling", subtitle = "from rest" }:text(0, 2, "start")
expect.equal(figure.subtitle, "from rest  ·  t = 0.25 s")
expect.equal(figure.equal, true)
for _, part in ipairs{ "Falling", "ball &lt;1&gt;", "start", "x (m)" } do expect.contains(words(figure), part) end
expect.equal(words(figure):find("z (m)", 1, true), nil)
expect.contains(words(plot.panels{ figure, world:draw{ view = "3d" } }), "z (m)")
expect.equal(words(world:draw{ labels = false }):find("ball"), nil)
world:draw{ camera = vec(0, 1, 0), zoom = 2, zlim = { -1, 1 }, velocities = true, headings = true }:show()
expect.contains(expect.printed(), "t = 0.25 s")

--- a figure keeps the moment at which it was drawn
local world = sim.world{}
world:body{ vel = vec(1, 0), trail = true }
world:run(1)
local figure = world:draw():save("before.png")
world:run(1)
figure:save("after.png")
expect.equal(contents("after.png") == contents("before.png"), true)

--- a fixed body has a trail where the script moves it, and none if it stays in place
local function picture(trail, speed)
  local world = sim.world{}
  local b = world:body{ pos = vec(1, 0), radius = 0.03, fixed = true, trail = trail }
  world:on("update", function() b.pos = vec.polar(1, speed * world.t) end)
  world:run(1)
  world:draw{ xlim = { -2, 2 }, ylim = { -2, 2 } }:save("trail.svg")
  return contents("trail.svg")
end
for _, trail in ipairs{ true, 0.5 } do
  assert(#picture(trail, 6) > #picture(false, 6))
  assert(picture(trail, 0) == picture(false, 0))
end

--- the clock
local world = sim.world{ dt = 1e-12 }
world:step(25)
expect.equal(world:draw().subtitle, "t = 25 ps")
expect.equal(world:draw{ clock = false }.subtitle, "")
expect.equal(world:draw{ clock = function(t) return "tick " .. math.floor(t * 1e12 + 0.5) end }.subtitle, "tick 25")
expect.error("the clock's result", function() world:draw{ clock = function() return {} end } end)

--- drawing and filming never change a run
local function run(watch)
  local world = sim.world{ gravity = vec(0, -9.8), seed = 5, integrator = "euler", bounds = { min = vec(-2, 0), max = vec(2, 4) } }
  local rocket = world:body{ pos = vec(0, 3), radius = 0.2, trail = true, deform = true }
  world:emitter{ pos = vec(1, 1), rate = 30, lifetime = 0.4, vel = vec(0, 3), spread = 1 }
  world:thrust{ force = 5, on = rocket, toward = function(t) return vec(math.random(), t) end }
  watch(world)
  return table.concat({ string.format("%.17g %.17g", rocket.x, world:energy()), world.t, world.frame, world:stats().evaluations }, " ")
end
local plain = run(function(world) world:run(1.005) end)
for _, fps in ipairs{ 3, 7 } do
  expect.equal(run(function(world) world:animate("a.gif", { duration = 1.005, fps = fps, size = { 200, 150 } }) end), plain)
end
expect.equal(run(function(world)
  world:on("postprocess_frame", function() world:draw{ clock = function() return math.random() end } end)
  world:run(1.005)
end), plain)

--- numbered pictures: the start, each interval and the end
local world, times = sim.world{ dt = 0.3 }, {}
world:body{ vel = vec(1, 0) }
local function note(t) times[#times + 1] = t return "" end
expect.equal(world:animate("film/a.png", { duration = 1.1, fps = 2, clock = note, size = { 100, 100 } }), 4)
expect.equal(table.concat(times, " "), "0 0.5 1 1.1")
expect.equal(contents("film/a_0004.png"):sub(2, 4), "PNG")
expect.equal(io.open("film/a_0005.png"), nil)
expect.equal(world:animate("b%02d.png", { duration = 1, fps = 1, speed = 0.5, size = { 100, 100 } }), 3)
expect.equal(contents("b03.png"):sub(2, 4), "PNG")

--- stop ends an animation
local world = sim.world{}
world:at(0.73, function() world:stop() end)
expect.equal(world:animate("a.gif", { duration = math.huge, fps = 2, size = { 100, 100 } }), 3)
expect.equal(world.t, 0.73)

--- a very long or short run is fitted to eight seconds
for _, duration in ipairs{ 1e-9, 3e7 } do
  expect.equal(sim.world{ dt = duration / 5 }:animate("a.gif", { duration = duration, fps = 1, size = { 100, 100 } }), 9)
  expect.contains(expect.logged(), "to last about 8 s")
end

--- an error leaves the old file, and the model can go on
local world = sim.world{}
world:animate("a.gif", { duration = 0.1 })
local old, calls = contents("a.gif"), 0
local hook = world:at(0.3, function() error("broken") end)
expect.error("broken", function() world:animate("a.gif", { duration = 1, clock = function() calls = calls + 1 return "" end }) end)
expect.equal(contents("a.gif"), old)
hook:remove()
local before = calls
world:run(1)
expect.equal(calls, before)

--- mistakes are refused before the model runs
local world = sim.world{}
for message, attempt in pairs{
  ["must end in .gif or .html, or in .png"] = function() world:animate("a.mp4", { duration = 1 }) end,
  ["duration"] = function() world:animate("a.gif") end,
  ["give a higher speed"] = function() world:animate("a.gif", { duration = 1e6, speed = 1 }) end,
  ['did you mean "camera"'] = function() world:animate("a.gif", { duration = 1, camra = vec(1, 1, 1) }) end,
  ['are for view = "3d"'] = function() world:draw{ view = "2d", zoom = 2 } end,
  ["above zero on a log axis"] = function() world:animate("a.gif", { duration = 1, xlog = true, xlim = { -1, 1 } }) end,
  ['"x" is for another kind of model'] = function() world:draw{ x = "t" } end,
} do
  expect.error(message, attempt)
end
expect.equal(world.t, 0)

--- an equation draws its phase plane
local ode = oscillator()
ode:run(2 * math.pi)
local figure = ode:draw()
expect.equal(figure.xlabel .. " " .. figure.ylabel, "x v")
expect.contains(words(figure), "−1.0")
expect.equal(ode:draw{ x = "t" }.ylabel, "x")
expect.equal(ode:draw{ x = "t", y = "v" }.xlabel, "t")
expect.error("y names", function() ode:draw{ y = "w" } end)
ode:reset()
expect.equal(words(ode:draw()), words(oscillator():draw()))

--- a map shows each frame, and a long state its profile
local map = sim.map{ state = { x = 0.1 }, next = function(_, s) return { x = 3.7 * s.x * (1 - s.x) } end }
expect.equal(map:animate("map.gif", { duration = 6, size = { 100, 100 } }), 7)
expect.equal(map:draw().subtitle, "frame 6")
local rod = sim.ode{ state = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13 }, rate = function(_, s) return s end }
expect.equal(rod:draw().ylabel, "state[i]")

--- the ledger's bars
local world = sim.world{ integrator = "rk4" }
world:body{ vel = vec(2, 0) }
world:drag{ linear = 50 }
world.dt = 1e-4
world:run(0.5)
local figure = world:ledger():plot{ title = "Drag" }
for _, part in ipairs{ "Drag", "forces", "impacts", "integrator", " J in all" } do expect.contains(words(figure), part) end
expect.near(tonumber(figure.subtitle:match("^%S+")), -2, 1e-5)

--- a free-body diagram names the forces on free bodies, and a crowd's in the legend
local world = sim.world{ dims = 2, gravity = vec(0, -10) }
world:body{ pos = vec(0, -0.5), polygon = { vec(-9, 0), vec(9, 0), vec(9, 0.5), vec(-9, 0.5) }, fixed = true }
world:body{ radius = 0.2, motion = function(t) return vec(5 + t, 5) end }
world:spring{ world:body{ pos = vec(0, 0.5), size = vec(1, 1) }, vec(4, 0.5), k = 1, length = 1, name = "pull" }
local text = words(world:draw{ forces = true })
for _, part in ipairs{ "gravity", "normal", "pull", "5 N" } do expect.contains(text, part) end
expect.equal(text:find("support") or text:find("motion") or words(world:draw()):find("gravity"), nil)
expect.equal(world:animate("forces.gif", { duration = 0.1, fps = 10, forces = true, size = { 200, 200 } }), 2)
for i = 1, 30 do world:body{ pos = vec(i / 4, 3) } end
expect.equal(select(2, words(world:draw{ forces = true }):gsub("gravity", "")), 1)
