local expect = require("expect")

-- Each builds a model that is unstable at the default dt, and gives it with a reading and its true value at t = 0.2.
local unstable = {
  spring = function(options)
    local world = sim.world(options)
    local bob = world:body{ pos = vec(1, 0), mass = 0.002 }
    world:spring{ bob, vec(0, 0), k = 81, length = 0.9 }
    return world, function() return bob.x end, 0.9 + 0.1 * math.cos(0.2 * math.sqrt(40500))
  end,
  drag = function(options)
    local world = sim.world(options)
    local drop = world:body{ mass = 1e-6 }
    world:body{ pos = vec(1e9, 0), vel = vec(1e6, 0) }
    world.gravity = vec(0, -10)
    world:drag{ linear = 1e-3, on = { drop } }
    return world, function() return 100 * drop.vy end, -1
  end,
  decay = function(options)
    options.state, options.rate = { v = 0, clock = 1e6 }, function(_, s) return { v = (1e-9 - s.v) / 3e-3, clock = 1e3 } end
    local m = sim.ode(options)
    return m, function() return 1e9 * m.state.v end, 1
  end,
  circuit = function(options)
    options.state, options.rate = { q = 1e-6, i = 0 }, function(_, s) return { q = s.i, i = -1e6 * s.q } end
    local m = sim.ode(options)
    return m, function() return 1e6 * m.state.q end, math.cos(200)
  end,
}

-- A unit mass under acceleration(t, x, y, vx, vy), as a world or as an equation. read gives x, y, vx and vy.
local particles = {
  function(options, start, acceleration)
    local world = sim.world(options)
    local b = world:body{ pos = vec(start[1], start[2]), vel = vec(start[3], start[4]) }
    world:force(function(p) return vec(acceleration(world.t, p.x, p.y, p.vx, p.vy)) end)
    return world, function() return b.x, b.y, b.vx, b.vy end
  end,
  function(options, start, acceleration)
    options.state = { unpack(start) }
    options.rate = function(t, s) return { s[3], s[4], acceleration(t, s[1], s[2], s[3], s[4]) } end
    local ode = sim.ode(options)
    return ode, function() return ode.state[1], ode.state[2], ode.state[3], ode.state[4] end
  end,
}

local function wall(k, g)
  return function(_, _, y) return 0, -g - k * math.min(y, 0) end, function(_, y) return g * y + k * math.min(y, 0) ^ 2 / 2 end
end
local function inverse_square(_, x, y) return -x / (x * x + y * y) ^ 1.5, -y / (x * x + y * y) ^ 1.5 end
local function lennard_jones(_, _, y) return 0, 48 / y ^ 13 - 24 / y ^ 7 end

--- a run that the defaults make unstable stops at once, and the dt that it gives works
for name, build in pairs(unstable) do
  local m = build{}
  local ok, message = pcall(m.run, m, 0.2)
  assert(not ok and m.t < 0.025, name)
  expect.contains(message, "the run became unstable")
  local again, read, want = build{ dt = tonumber(message:match("give dt = (%S+)")) }
  again:run(0.2)
  expect.near(read(), want, 0.01)
end

--- so does one whose instability levels off
local m = sim.ode{ state = { angle = 1, rate = 0 }, rate = function(_, s) return { angle = s.rate, rate = -4e5 * math.sin(s.angle) } end }
expect.error("give dt = ", function() m:run(1) end)

--- and one that becomes stiff later, also after a study
local m = sim.ode{ state = { 1 }, rate = function(t, s) return { -100 * t * (s[1] - math.cos(t)) } end }
m:trust{ measure = function() return m.state[1] end, duration = 0.1 }
expect.error("give dt = ", function() m:run(5) end)
assert(m.t > 2.7)
expect.near(m.state[1], math.cos(m.t), 0.01)

--- a brief encounter that the default step gets wrong stops the run, and the dt that it gives keeps the energy
for name, case in pairs{
  floor = { { 0, 1, 0, 0 }, 3, wall(1e5, 9.8) },
  ["stable floor"] = { { 0, 1, 0, 0 }, 3, wall(3e4, 9.8) },
  ["hard floor"] = { { 0, 0.3, 0, 0 }, 0.3, wall(1e7, 9.8) },
  launcher = { { 0, -0.01, 0, 0 }, 0.1, wall(1e6, 0) },
  atom = { { 0, 4.1, 0, -30 }, 0.3, lennard_jones, function(_, y) return 4 / y ^ 12 - 4 / y ^ 6 end },
  comet = { { 1, 0, 0, 0.15 }, 1.5, inverse_square, function(x, y) return -1 / math.sqrt(x * x + y * y) end },
} do
  local start, duration, acceleration, potential = unpack(case)
  local function energy(x, y, vx, vy) return potential(x, y) + (vx * vx + vy * vy) / 2 end
  for _, build in ipairs(particles) do
    local model = build({}, start, acceleration)
    local ok, message = pcall(model.run, model, duration)
    assert(not ok, name)
    local again, read = build({ dt = tonumber(message:match("give dt = (%S+)")) }, start, acceleration)
    again:run(duration)
    expect.near(energy(read()) / energy(unpack(start)), 1, 0.01)
  end
end

--- a fall into a point mass has no dt that works
for _, build in ipairs(particles) do
  local model = build({}, { 1, 0, 0, 0 }, inverse_square)
  expect.error("where two point masses meet", function() model:run(2) end)
end

--- an encounter that the default step follows is left alone, and so are a switch, a short push and a block at rest on a slope
for _, build in ipairs(particles) do
  local function finish(start, duration, acceleration)
    local model, read = build({}, start, acceleration)
    model:run(duration)
    return read()
  end
  expect.near(select(4, finish({ 0, 1, 0, -4 }, 1, (wall(500, 0)))), 4, 0.05)
  expect.near(select(4, finish({ 0, 4, 0, -3 }, 3, lennard_jones)), 3, 0.01)
  expect.near(finish({ 1, 0, 0, 0.5 }, 2 * math.pi / 1.75 ^ 1.5, inverse_square), 1, 0.01)
  expect.near(select(3, finish({ 0, 0, 0, 0 }, 2, function(t) return t > 1.002 and 1e4 or 0, 0 end)), 9980, 50)
  expect.near(select(3, finish({ 0, 0, 0, 0 }, 1, function(t) return t < 0.05 and 10 or 0, 0 end)), 0.5, 0.06)
  expect.near(finish({ 0, 0, 0, 0 }, 1, function(_, _, _, vx, vy)
    local friction = -5 * vec(vx, vy):unit()
    return 2 + friction.x, 1 + friction.y
  end), 0, 0.03)
end

--- dry friction brings a block to rest and holds it, whatever the push and its direction
for _, build in ipairs(particles) do
  for _, push in ipairs{ vec(0.25, 0), vec(1, 1), vec(-2, 3) } do
    for _, speed in ipairs{ 0, 0.1 } do
      local model, read = build({}, { 0, 0, speed, 0 }, function(_, _, _, vx, vy)
        local net = push - 5 * vec(vx, vy):unit()
        return net.x, net.y
      end)
      model:run(1)
      local x, y = read()
      expect.near(vec(x, y):len(), 0, 0.05) -- the speed that friction gives in a step, for a second
    end
  end
end

--- an oscillation just inside the limit, which the default step would damp away, stops the run
local damped = sim.ode{ state = { 1, 0 }, rate = function(_, s) return { s[2], -7e4 * s[1] } end }
expect.error("give dt = ", function() damped:run(1) end)

--- a script that chooses dt or the integrator is left to it
for _, options in ipairs{ { dt = 0.01 }, { integrator = "verlet" } } do
  local world, read = unstable.spring(options)
  world:run(0.1)
  assert(math.abs(read() - 0.9) > 0.2)
end

--- growth, jumps, noise, close encounters and steps just inside the limit are no instability
local rates = {
  function(_, s) return { 20 * s[1], 0 } end,
  function(_, s) return { -270 * s[1], 0 } end,
  function(_, s) return { s[1] > 0 and -3 or 3, 0 } end,
  function(_, s) return { -3 * math.tanh(s[1] / 1e-6), 0 } end,
  function(_, s) return { -math.sqrt(math.max(s[1], 0)), 0 } end,
  function(t, s) return { math.random() - s[1], math.sin(900 * t) } end,
}
for _, rate in ipairs(rates) do sim.ode{ state = { 1, 0 }, rate = rate }:run(5) end
local world = sim.world{}
world:body{ pos = vec(1, 0) }
world:body{ pos = vec(0, 3), vel = vec(0.01, 0), mass = 1e-3 }
world:force(function(b) return b.id == 1 and -3.9e4 * b.pos or -1e-3 * b.pos:unit() end)
world:run(5)

--- nor is chatter where a force changes direction, or a stiffness that is gone after one step
for _, velocity in ipairs{ vec(3, 0), vec(2.4, 1.8), vec(1.13, 0.2) } do
  local floor = sim.world{}
  local block = floor:body{ vel = velocity }
  floor:force(function(b) return -2 * b.vel:unit() end)
  floor:run(5)
  expect.near(block.pos:len(), velocity:len() ^ 2 / 4, 0.04)
end
local star = sim.ode{ state = { y = 1, z = 0 }, rate = function(r, s) return { y = s.z, z = -s.y - 2 * s.z / (r + 1e-6) } end }
star:run(3)
expect.near(star.state.y, math.sin(3) / 3, 1e-5)

--- a run of more frames than could ever finish is refused, unless something could stop it
local world = sim.world{}
world:body{}
expect.error("1e+20 frames of dt = 0.01", function() world:run(1e18) end)
expect.error("would never finish", function() world:step(1e15) end)
expect.equal(world.frame, 0)
world:at(1, function() world:stop() end)
world:run(1e18)
expect.equal(world.t, 1)

--- a whole run shorter than the default dt is warned of, but not many short runs in a row
local function ion(options)
  local world = sim.world(options)
  world:body{ vel = vec(1, 0) }
  world:drag{ linear = 1 }
  return world
end
ion{ dt = 1 }:run(1e-4)
local looped = ion{}
for _ = 1, 5 do looped:run(1e-4) end
ion{}:run(2e-4) -- warning: this run of 0.0002 is shorter than the default dt

--- a body that the script moves by its velocity is warned of
local function warning(move)
  local world = sim.world{}
  local ball = world:body{ vel = vec(1, 2) }
  world:on("update", function() move(ball, world) end)
  world:run(1)
  return expect.logged()
end
expect.contains(warning(function(b) b.pos = b.pos + b.vel * 0.1 end), "the world then moves it")
expect.contains(warning(function(b, w) b.vy = b.vy - 0.1; b.x = b.x + b.vx * w.dt; b.y = b.y + b.vy * w.dt end), "body 1")
expect.equal(warning(function(b, w) b.pos, b.vel = vec(math.exp(w.t), 0), vec(math.exp(w.t), 0) end), "")
expect.equal(warning(function(b) b.x = b.x % 0.1 end), "")

--- what points out of a flat world is not dropped in silence
expect.error("y is up", function() sim.world{ dims = 2, gravity = vec(0, 0, -9.8) } end)
expect.error("y is up", function() sim.world{ gravity = vec(0, 0, -9.8) }.dims = 2 end)
sim.world{ dims = 2, gravity = vec(0, -1, -9.7) }:body{ vel = vec(3, 0, 4) }
expect.contains(expect.logged(), "vel = vec(3, 0, 4) has a z")
