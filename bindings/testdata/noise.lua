local expect = require("expect")
local integrators = { "euler", "semi_implicit_euler", "heun", "verlet", "rk4", "yoshida4", "implicit_midpoint", "dopri5", "radau5" }

--- a random force gives every integrator the same impulses
local function velocities(integrator, busy)
  local world = sim.world{ integrator = integrator, seed = 5 }
  local bodies = {}
  for i = 1, 5 do bodies[i] = world:body{ pos = vec(i, 0), vel = vec(0, 1) } end
  world:force(function(b)
    local kick = math.random() - 0.5
    if b.y > 0.0333 * b.id then math.random() end -- which must not shift the next body's draw
    return vec(kick, 0)
  end)
  if busy then world:every(0.0037, function() bodies[2].vz = bodies[2].vz + 1 end) end
  world:run(0.2)
  return vec(bodies[1].vx, bodies[2].vx, bodies[5].vx)
end
local want = velocities("euler")
assert(want.x ~= want.y and want:len() > 1e-3)
for _, integrator in ipairs(integrators) do
  expect.near(velocities(integrator), want, 1e-12)
  expect.near(velocities(integrator, true), want, 1e-12)
end

--- so does a random rate, and a random force between pairs
local function sums(integrator)
  local walk = sim.ode{ state = { x = 0, v = 0 }, velocities = { x = "v" }, integrator = integrator, seed = 5,
    rate = function(_, s) return { x = s.v, v = math.random() } end }
  walk:run(0.2)
  local world = sim.world{ integrator = integrator, seed = 5 }
  local first = world:body{}
  world:body{ pos = vec(1, 0) }
  world:body{ pos = vec(2, 0) }
  world:pair_force(function() return math.random() end)
  world:run(0.2)
  return vec(walk.state.v, first.vx)
end
for _, integrator in ipairs(integrators) do expect.near(sums(integrator), sums("euler"), 1e-12) end

--- the draws of different frames, bodies and forces are independent
local world = sim.world{ dt = 1 }
for _ = 1, 2000 do world:body{} end
world:force(function() return vec(math.random() - 0.5, 0) end)
world:force(function() return vec(math.random() - 0.5, 0) end)
world:step(12)
expect.near(2 * world:kinetic_energy() / 2000, 2 * 12 / 12, 0.2)
expect.near(world:momentum().x / 2000, 0, 0.1)

--- they follow the seed, and repeat after a reset
local m = sim.ode{ state = { 0 }, rate = function() return { math.random() } end }
local function run()
  m:reset()
  m:run(0.1)
  return m.state[1]
end
local first = run()
expect.equal(run(), first)
m.seed = 77
assert(run() ~= first)
