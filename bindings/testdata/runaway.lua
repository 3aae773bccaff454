local expect = require("expect")

local suspect = { name = "suspect" }
local function closing(a, b) return (b.vel - a.vel):dot((b.pos - a.pos):unit()) end

-- failures builds a world with each of some options, and gives the error of each run.
local function failures(build, ...)
  local messages = {}
  for i, options in ipairs{ ... } do
    local world = sim.world(options)
    build(world)
    local ok, message = pcall(world.run, world, 1000)
    assert(not ok, "the run did not fail")
    messages[i] = message
  end
  return messages
end

local function blamed(reason, build, ...)
  for _, message in ipairs(failures(build, ...)) do
    assert(message:find('"suspect" %(.-%) fed in energy until') and not message:find("dt") and not message:find("zero"), message)
    expect.contains(message, reason)
  end
end

local function cleared(reason, build, ...)
  for _, message in ipairs(failures(build, ...)) do
    assert(not message:find("fed in"), message)
    expect.contains(message, reason)
  end
end

local default, chosen, rk4, adaptive = {}, { dt = 0.01 }, { integrator = "rk4" }, { integrator = "dopri5" }

--- drag of the wrong sign is named, beside a sound one
blamed("it drives body 1 onwards", function(world)
  world.gravity = vec(0, -9.8)
  world:body{ vel = vec(10, 10) }
  world:force(function(b) return -0.01 * b.vel end)
  world:force(function(b) return 0.1 * b.speed * b.vel end, suspect)
  world:drag{ linear = 0.01 }
end, default, chosen, rk4, adaptive, { integrator = "euler" })

--- also if it is linear, or the body bounces, or is light beside another
blamed("must oppose the velocity", function(world)
  world:body{ vel = vec(1, 0) }
  world:force(function(b) return 50 * b.vel end, suspect)
end, default, chosen, adaptive)
blamed("must oppose the velocity", function(world)
  world.gravity = vec(0, -9.8)
  world:plane{}
  world:body{ radius = 0.1, pos = vec(0, 2), vel = vec(1, 0.3) }
  world:force(function(b) return 0.3 * b.speed * b.vel end, suspect)
end, default, rk4)
blamed("it drives body 2 onwards", function(world)
  world.gravity = vec(0, -9.8)
  world:body{ mass = 1e3, vel = vec(30, 0) }
  world:body{ mass = 1e-3, pos = vec(0, 5) }
  world:force(function(b) return b.vel end, suspect)
end, default, chosen)

--- so is a spring of the wrong sign, with a potential or without
for _, k in ipairs{ 900, 1e6 } do
  blamed("a spring must pull back", function(world)
    world:body{ pos = vec(1, 0) }
    world:drag{ linear = 3 }
    world:force(function(b) return k * (b.pos - vec(2, 1)) end, suspect)
  end, default, chosen, rk4)
end
blamed("a spring must pull back", function(world)
  world:body{ pos = vec(1, 0) }
  world:force(function(b) return b.pos:len2() * b.pos end, { name = "suspect", potential = function(b) return b.pos:len2() ^ 2 / 4 end })
end, default, chosen, adaptive)

--- and negative damping, in a force, a pair force or a torque
blamed("must oppose the velocity", function(world)
  world:body{ pos = vec(1, 0) }
  world:force(function(b) return -900 * b.pos + 20 * b.vel end, suspect)
end, default, rk4)
for reason, law in pairs{
  ["must oppose the velocity"] = function(r, a, b) return -400 * (r - 1) + 20 * closing(a, b) end,
  ["a spring must pull back"] = function(r) return 400 * (r - 1) end,
} do
  blamed(reason, function(world)
    world:body{}
    world:body{ pos = vec(1.5, 0) }
    world:pair_force(law, suspect)
  end, default, rk4)
end
blamed("must oppose the velocity", function(world)
  for i = 0, 24 do world:body{ pos = vec(i % 5 + 0.5, math.floor(i / 5) + 0.5), vel = vec(math.random(), math.random()) } end
  world:pair_force(function(r, a, b)
    local apart = b.pos - a.pos
    return 5 * (2 - r) + 3 * (b.vel - a.vel):dot(vec((apart.x + 2.5) % 5 - 2.5, (apart.y + 2.5) % 5 - 2.5):unit())
  end, { cutoff = 2, name = "suspect" })
end, { dims = 2, dt = 0.01, bounds = { min = vec(0, 0), max = vec(5, 5), mode = "wrap" } })
blamed("the torque", function(world)
  world:body{ radius = 1, spin = vec(0, 0, 1) }
  world:torque(function(b) return 20 * b.spin end, suspect)
end, default, rk4)

--- a force with no name is known by its function
local world = sim.world{}
world:body{ vel = vec(1, 0) }
local function air(b) return b.speed * b.vel end
world:force(air)
expect.error("the force (function 'air' at ", function() world:run(10) end)

--- a step that is too long is still called that, whatever work the force has done
for _, law in ipairs{
  function(b) return -1e6 * b.pos end,
  function(b) return -1e6 * b.pos + 0.01 * b.vel end,
  function(b) return -1000 * b.vel - b.pos end,
  function(b) return -1000 * b.speed * b.vel end,
  function(b) return 500 * (1 - b.x ^ 2) * b.vel - b.pos end, -- Van der Pol's oscillator
  function(b) return 1e4 * b.pos + b.vel:cross(vec(0, 0, 1e3)) end, -- a Penning trap
  function(b, t) return 1e5 * math.cos(2000 * t) * b.pos end, -- a Paul trap
} do
  local function build(m)
    m:body{ pos = vec(0.5, 0), vel = vec(3, 0) }
    m:force(law, suspect)
  end
  cleared("dt = 0.01 is too long", build, default)
  cleared("the step is too long", build, chosen, rk4)
end

--- and so is a division by zero, even beside a force that feeds energy in
cleared("it divides by zero there", function(m)
  m:body{}
  m:force(function(b) return -b.pos / b.pos:len() ^ 3 end, suspect)
end, default, chosen)
cleared("divides by zero", function(m)
  m:body{ vel = vec(1, 0) }
  m:force(function(b) return 0.5 * b.vel end, suspect)
  m:force(function(_, t) return vec(1 / math.max(10 - t, 0), 0) end)
end, chosen, rk4)
cleared("two points that meet", function(m)
  m:body{ pos = vec(1, 0) }
  m:force(function(b) return -b.pos / b.pos:len() ^ 5 end, suspect)
end, adaptive)
