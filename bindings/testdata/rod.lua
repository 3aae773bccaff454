local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error

local function pendulum(options, kind)
  options.gravity = vec(0, -1)
  local world = sim.world(options)
  local bob = world:body{ pos = vec(1, 0) }
  return world, bob, world[kind or "rod"](world, { bob, vec(0, 0) })
end

--- each method keeps its order on a rod, and the rod its length
local world, bob = pendulum{}
local orders = { euler = 1, semi_implicit_euler = 1, midpoint = 2, verlet = 2, leapfrog = 2, rk4 = 4, yoshida4 = 4,
  implicit_midpoint = 2 }
for name, order in pairs(orders) do
  local function miss(frames)
    world:reset()
    world.integrator, world.dt = name, 1.8540746773013719 / frames -- a quarter period is K(1/2)
    world:step(frames)
    near(bob.pos:len(), 1, 1e-14)
    return math.abs(bob.x)
  end
  local frames = order == 1 and 640 or 40
  near(math.log(miss(frames) / miss(2 * frames), 2), order, 0.1)
end

--- a rod's tension at the bottom is 3mg, and a taut rope's the same
for _, kind in ipairs{ "rod", "rope" } do
  local world, bob, tether = pendulum({ integrator = "dopri5" }, kind)
  world:when(function() return bob.x end, function() world:stop() end)
  world:run(5)
  near(world.t, 1.8540746773013719, 1e-8)
  near(tether.force, 3, 1e-7)
end

--- a hanging rope bears its weight before the first frame
local world = sim.world{ gravity = vec(0, -10) }
local top, bottom = world:body{ pos = vec(0, -1) }, world:body{ pos = vec(0, -2), mass = 2 }
local upper, lower = world:rope{ top, vec(0, 0) }, world:rope{ top, bottom }
near(upper.force, 30, 1e-12)
near(lower.force, 20, 1e-12)
world:run(1)
near(bottom.y, -2, 1e-13)

--- a pendulum's energy does not drift under the default method
local world = pendulum{ dt = 0.05 }
local log = world:record{ energy = function() return world:energy() end }
world:run(2000)
near(log.energy:slice(#log - 999, #log):mean(), log.energy:slice(1, 1000):mean(), 2e-5)

--- a rope goes slack where cos θ = v²/gL, and going taut is an impact
local world = sim.world{ gravity = vec(0, -1), integrator = "rk4", dt = 0.002 }
local bob = world:body{ pos = vec(0, -1), vel = vec(math.sqrt(3.5), 0) }
world:rope{ bob, vec(0, 0) }
local log = world:record{ y = function() return bob.y end, r = function() return bob.pos:len() end }
world:run(10)
near(log.y:max(), 0.5 + 0.5 * 0.75 / 2, 1e-5)
near(log.r:max(), 1, 1e-9)
near(world:energy(), 0.75, 1e-5)

--- a rope with no restitution stops a fall
local world = sim.world{ gravity = vec(0, -10) }
local bob = world:body{}
world:rope{ bob, vec(0, 0), length = 2, restitution = 0 }
world:run(2)
near(bob.pos, vec(0, -2), 1e-13)
near(world:ledger().impacts, -20, 1e-12)

--- a chain of 20 links hangs as the discrete catenary
local world, last, beads = sim.world{ gravity = vec(0, -9.8), dt = 0.02 }, vec(-5, 0), {}
for i = 1, 19 do
  beads[i] = world:body{ pos = vec(i / 2 - 5, -math.sqrt(0.75) * math.min(i, 20 - i)) }
  world:rod{ beads[i], last, length = 1 }
  last = beads[i]
end
world:rod{ last, vec(5, 0), length = 1 }
world:drag{ linear = 2 }
world:run(30)
near(-beads[10].y, 7.982731, 1e-6)

--- a blow on a dumbbell keeps energy, momentum and angular momentum
local world = sim.world{ integrator = "rk4" }
local a, b = world:body{ pos = vec(0, 1), radius = 0.2 }, world:body{ pos = vec(0, -1), radius = 0.2, mass = 1e3 }
world:rod{ a, b }
world:body{ pos = vec(-1, 1.2), vel = vec(1, 0), radius = 0.2, mass = 2 }
world:run(2)
equal(world:stats().collisions > 0, true)
near(world:energy(), 1, 1e-9)
near(world:momentum(), vec(2, 0), 1e-11)
near(world:angular_momentum(), vec(0, 0, -2.4), 1e-8)

--- a cradle on rods
local world, balls = sim.world{ gravity = vec(0, -9.8), dt = 0.002 }, {}
for i = 1, 5 do
  local pivot = vec(0.2 * i, 0)
  balls[i] = world:body{ pos = pivot + vec(0, -1):rotate(i == 1 and -0.5 or 0), radius = 0.1 }
  world:rod{ balls[i], pivot }
end
local log = world:record{ y = function() return balls[5].y end, middle = function() return balls[3].speed end }
world:run(1.3)
near(log.y:max(), -math.cos(0.5), 1e-5)
near(log.middle:max(), 0, 1e-6)

--- a rod of another length moves its ends first, keeping the centre of mass
local world = sim.world{}
local a, b = world:body{ mass = 3 }, world:body{ pos = vec(2, 0), vel = vec(4, 0) }
world:rod{ a, b, length = 6 }
world:run(1)
near(a.pos, vec(0, 0), 1e-13)
near(b.pos, vec(6, 0), 1e-13)
near(world:ledger().script, -6, 1e-13)

--- impossible rods are named
local world = sim.world{}
local bead = world:body{ name = "bead", pos = vec(2, 1) }
fails("length 0", function() world:rod{ bead, bead.pos } end)
world:rod{ bead, vec(0, 0), length = 1 }
world:rod{ bead, vec(5, 0), length = 1 }
fails("the rod between bead and the point", function() world:step() end)
equal(bead.pos, vec(2, 1))
local other = sim.world{}
other:rod{ other:body{ fixed = true }, vec(1, 0), length = 2 }
fails("cannot be 2 long", function() other:step() end)

--- a step too long for a rod is split
local world = sim.world{}
local bob = world:body{ pos = vec(0.1, 0), vel = vec(0, 30) }
world:rod{ bob, vec(0, 0) }
world:run(1)
near(bob.speed, 30, 1e-9)
equal(expect.logged(), "")

--- reeling in keeps the angular momentum
for _, kind in ipairs{ "rod", "rope" } do
  local world = sim.world{ integrator = "rk4" }
  local bob = world:body{ pos = vec(2, 0), vel = vec(0, 1) }
  local tether = world[kind](world, { bob, vec(0, 0) })
  world:on("update", function(m) tether.length = math.max(2 - m.t, 1) end)
  world:run(2)
  near(bob.pos:len(), 1, 1e-9)
  near(world:angular_momentum().z, 2, 1e-6)
  near(world:ledger().integrator, 0, 1e-5)
end
