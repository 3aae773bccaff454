-- Models that between them have every sort of state that a checkpoint holds. Each is made from a seed alone.
-- The files in ../checkpoints are of these models, so add a scene rather than change one.
local scenes = {}

local function between(low, high) return low + (high - low) * math.random() end
local function any(list) return list[math.random(#list)] end
local function somewhere(size) return vec(between(-size, size), between(-size, size), between(-size, size)) end
local function cube(half, mode) return { min = vec(-half, -half, -half), max = vec(half, half, half), mode = mode } end
local function site(i) return vec(i % 3 - 1, math.floor(i / 9) - 1, math.floor(i / 3) % 3 - 1) end

local methods = {
  "euler", "semi_implicit_euler", "midpoint", "heun", "verlet", "leapfrog", "rk4", "yoshida4", "backward_euler",
  "implicit_midpoint", "dopri5", "radau5",
}
local function method(seed) return methods[seed % #methods + 1] end
local function usual_method() return any{ "verlet", "verlet", "rk4", "semi_implicit_euler" } end

function scenes.equation(seed)
  local m
  m = sim.ode{
    state = { x = between(1, 2), v = 0 }, velocities = { x = "v" }, integrator = method(seed), dt = 0.07, seed = seed,
    rate = function(t, s) return { x = s.v, v = m.data.mu * (1 - s.x ^ 2) * s.v - s.x + math.sin(t) } end,
  }
  m.data.mu, m.data.crossings = 1, {}
  m:when(function() return m.state.x end, function() table.insert(m.data.crossings, m.t) end)
  m:every(0.9, function() m.data.mu, m.dt = between(0, 2), between(0.03, 0.09) end)
  m:at(1.1, function() m.integrator = method(seed + 5) end)
  return m, m:record({ x = function() return m.state.x + math.random() end }, { every = 0.25 })
end

function scenes.steady_equation(seed)
  return sim.ode{
    state = { x = between(1, 2), v = 0 }, velocities = { x = "v" }, integrator = method(seed), dt = 0.2,
    rate = function(_, s) return { x = s.v, v = -math.sin(s.x) - 0.1 * s.v } end,
  }
end

function scenes.map(seed)
  return sim.map{
    state = { x = between(0, 1), v = 0 }, seed = seed,
    next = function(_, s) return { x = 3.9 * s.x * (1 - s.x), v = math.random() } end,
  }
end

function scenes.life(seed)
  local m = sim.grid{ width = 21, height = 13, edges = any{ "wrap", "dead" }, rule = any{ "B3/S23", "B2/S/C4" }, seed = seed }
  m:fill(0.4)
  m:at(9, function() m.rule = "B36/S23" m:fill(0.5) end)
  return m
end

function scenes.open_life()
  local m = sim.grid{ rule = any{ "B3/S23", "B2/S/C4" } }
  m:place("b2o$2o$bo!", math.random(-9, 9), math.random(-9, 9))
  return m
end

function scenes.row()
  local m = sim.grid{ width = 21, rule = 30 }
  m:set(math.random(21), 1, 1)
  return m
end

function scenes.spins(seed)
  local m = sim.grid{
    width = 6, height = 5, update = any{ "random", "synchronous" }, seed = seed,
    rule = function(_, n) return n.sum / 8 + math.random() - 0.5 end,
  }
  return m
end

function scenes.field(seed)
  local m = sim.field{ width = 7, height = 6, diffusion = 0.2, evaporation = 0.01, seed = seed }
  m:on("update", function() m:add(between(1, 7), between(1, 6), 1) m.diffusion = between(0.1, 0.3) end)
  return m
end

function scenes.orbits(seed)
  local m = sim.world{ integrator = method(seed), dt = 0.02 }
  for i = 1, 4 do m:body{ pos = site(4 * i), vel = somewhere(0.5), charge = between(-1, 1), trail = 0.2 } end
  m:gravitation{ G = 1, softening = 0.2, method = any{ "direct", "tree" } }
  m:coulomb{ k = 0.01 }
  if seed % 5 < 2 then m:drag{ linear = 0.1, quadratic = 0.1 } end
  if seed % 5 % 2 == 0 then m:lorentz{ B = vec(0, 0, 1) } end
  return m
end

function scenes.molecules()
  local m = sim.world{ bounds = cube(1.8, "wrap"), dt = 0.005 }
  for i = 0, 26 do m:body{ pos = 1.2 * site(i), vel = somewhere(3) } end
  m:lennard_jones{ epsilon = 1, sigma = 1, cutoff = 1.5 }
  return m
end

-- It has enough bodies for grids, trees and lists of neighbours, whose past must not show in the order of a sum.
function scenes.crowd(seed)
  local m = sim.world{ bounds = cube(3.6, any{ "wrap", "bounce" }), dt = 0.01 }
  for i = 0, 215 do
    local pos = 1.2 * vec(i % 6 - 2.5, math.floor(i / 36) - 2.5, math.floor(i / 6) % 6 - 2.5)
    m:body{ pos = pos, vel = somewhere(3), radius = seed % 3 == 0 and 0.4 or nil }
  end
  if seed % 3 == 1 then m:lennard_jones{ epsilon = 1, sigma = 1, cutoff = 1.6 } end
  if seed % 3 == 2 then m:gravitation{ G = 0.1, softening = 0.1, method = "tree" } end
  return m
end

function scenes.gas(seed)
  local m = sim.world{ gravity = vec(0, -9.8), bounds = cube(1.5), integrator = usual_method(), dt = 0.02, seed = seed }
  local restitution = any{ 0, 0.5, 1 }
  for i = 0, 26 do
    m:body{ pos = site(i), vel = somewhere(3), radius = between(0.2, 0.45), restitution = restitution, deform = true }
  end
  m:body{ pos = vec(0, -1), radius = 0.7, sensor = true, fixed = true }
  m.data.hits, m.data.visits = 0, 0
  m:on("collision", function(hit) m.data.hits, m.data.last = m.data.hits + hit.speed, hit.a end)
  m:on("enter", function() m.data.visits = m.data.visits + 1 end)
  m:on("update", function() any(m:bodies()).data.picked = m.t end)
  return m, m:record{ energy = function() return m:energy() end }
end

function scenes.heap(seed)
  local m = sim.world{ gravity = vec(0, -9.8), dims = 2 + seed % 2, integrator = usual_method(), dt = 0.02 }
  m:plane{ friction = 0.5, restitution = any{ 0, 0.3 } }
  for i = 1, 6 do
    local body = any{ { size = vec(0.9, 0.5, 0.7) }, { radius = 0.25 }, { capsule = { radius = 0.15, length = 0.2 } } }
    body.pos, body.friction, body.restitution = vec(between(-0.1, 0.1), 0.52 * i - 0.26), 0.6, 0
    m:body(body)
  end
  return m
end

-- It is whirled so fast that its frames are split.
function scenes.chain()
  local m = sim.world{ gravity = vec(0, -9.8), integrator = usual_method(), dt = 0.02 }
  local last = vec(0, 0)
  for i = 1, 4 do
    local bead = m:body{ pos = vec(0.2 * i, 0), vel = vec(0, between(2, 3) * i), mass = i == 4 and 5 or 1 }
    m:rod{ bead, last }
    last = bead
  end
  m:rope{ m:body{ pos = vec(3, 0), vel = somewhere(2) }, vec(3, 0.5), length = 0.6 }
  m:spring{ m:body{ pos = vec(5, 0) }, vec(5, 1), k = 30, damping = 0.2 }
  return m
end

function scenes.machine()
  local m = sim.world{ gravity = vec(0, -9.8), dims = 2, integrator = usual_method() }
  m:plane{ friction = 0.9, restitution = 0 }
  local cart = m:body{ pos = vec(0, 0.32), size = vec(1.3, 0.24), mass = 5 }
  m:joint{ "hinge", m:body{ pos = vec(0.45, 0.2), radius = 0.2 }, cart }
  local drive = m:joint{ "hinge", m:body{ pos = vec(-0.45, 0.2), radius = 0.2 }, cart }
  m:joint{ "hinge", m:body{ pos = vec(0.02, 0.8), size = vec(0.1, 0.6) }, cart, at = vec(0, 0.5), limits = { -0.2, 0.2 } }
  m:every(0.13, function() drive.motor = { speed = between(-9, 9), torque = 3 } end)
  return m
end

-- Callbacks make, remove and change its parts.
function scenes.workshop(seed)
  local m = sim.world{ gravity = vec(0, -9.8), bounds = cube(4), integrator = usual_method(), dt = 0.03, seed = seed }
  local anchor = m:body{ pos = vec(0, 2), radius = 0.1, name = "anchor", data = { made = 0 } }
  local air = m:drag{ linear = 0.1 }
  m:force(function(b, t) return vec(math.sin(t), 9) - b.pos end, { on = anchor })
  local jet = m:emitter{ vel = vec(0, 5), spread = 0.5, rate = 20, lifetime = 0.6, max = 8, body = { data = { age = 0 } } }
  m:on("initialize_simulation", function() m:body{ pos = vec(3, 3), radius = 0.2, vel = somewhere(1) } end)
  m:every(0.11, function()
    local body = m:body{ pos = anchor.pos + vec.polar(0.5, between(0, 6)), data = { link = anchor } }
    anchor.data.made, air.linear = anchor.data.made + 1, between(0, 1)
    if m.t < 0.9 then jet.rate = between(10, 30) end
    if math.random() < 0.5 then m:spring{ body, anchor, k = 5 } else m:rod{ body, anchor } end
    if math.random() < 0.6 then (m.data.previous or body):remove() end
    m.data.previous = body
  end)
  m:at(0.5, function() m.gravity = vec(1, -5) m:plane{ point = vec(0, -3.9) } end)
  m:at(0.9, function() jet:remove() end)
  return m
end

function scenes.flock(seed)
  local m = sim.world{ bounds = cube(2, "wrap"), dt = 0.05, seed = seed }
  for i = 0, 19 do m:body{ pos = site(i), vel = somewhere(1), group = i % 2 == 0 and "even" or "odd" } end
  local flock = m:flock{ radius = 1.5, cohesion = 1, alignment = 1, separation = 2, personal = 0.5, speed = 1 }
  local rule = m:rule(function(b) return { vel = b.vel + somewhere(0.1) } end)
  m:every(0.3, function() flock.cohesion, rule.on = between(0, 2), any{ "even", "odd" } end)
  return m
end

local function circle(center) return function(s) return center + vec.polar(1, s) end end

-- A callback adds a wall, a track, a gear and pulleys to a conveyor and a driven body.
function scenes.apparatus()
  local m = sim.world{ gravity = vec(0, -9.8), dims = 2, integrator = usual_method(), dt = 0.02 }
  local belt = m:plane{ point = vec(0, -3), friction = 0.3, static_friction = 0.5, restitution = 0, surface_velocity = vec(1, 0) }
  m:body{ pos = vec(-9, -3), polygon = { vec(0, 0), vec(1, 0), vec(1, 1), vec(0.5, 0.3), vec(0, 1) } }
  m:rod{ m:body{ pos = vec(-4.4, 0.8) }, m:body{ motion = function(t) return vec(-5, 0.05 * math.sin(20 * t)) end } }
  m:body{ pos = vec(0.5, 0), radius = 0.1, rolling_resistance = 0.02 }
  m:at(0.21, function()
    belt.surface_velocity = vec(between(-1, 1), 0)
    m:wall{ curve = circle(vec(0, 0)), range = { 0, 2 * math.pi }, restitution = 0.3, friction = 0.4 }
    m:track{ m:body{ pos = vec(4, 0) }, curve = circle(vec(3, 0)), range = { 0, 2 * math.pi } }
    local rack = m:body{ pos = vec(6, 0), radius = 0.1 }
    local wheel = m:body{ pos = vec(7, 0), parts = { { radius = 0.1 }, { pos = vec(0.3, 0), size = vec(0.1, 0.2) } } }
    m:gear{ m:joint{ "slider", rack, axis = vec(0, 1) }, m:joint{ "hinge", wheel }, ratio = 2 }
    m:rope{ m:body{ pos = vec(9, 0) }, m:body{ pos = vec(10, 0), mass = 2 }, over = { vec(9, 9), vec(10, 9) } }
  end)
  return m
end

function scenes.solids(seed)
  local m = sim.world{ gravity = vec(0, -9.8), integrator = method(seed), dt = 0.02 }
  m:plane{ friction = 0.5, restitution = 0.3 }
  m:body{ pos = vec(0, 0.8), cylinder = { radius = 0.1, length = 0.8 }, spin = vec(1, 0, 2) }
  m:body{ pos = vec(3, 0.8), hull = { vec(0, 0, 0), vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1) }, spin = somewhere(2) }
  m:body{ pos = vec(-3, 1), mass = 0, vel = somewhere(1) }
  return m
end

function scenes.noise(seed)
  return sim.ode{
    state = { x = 1, v = 0 }, integrator = any{ "euler", "milstein" }, seed = seed,
    rate = function(_, s) return { x = s.v, v = -s.x } end,
    noise = function(_, s) return { v = 0.3 + 0.1 * s.v } end,
  }
end

local function show(value, seen)
  if type(value) == "number" then return string.format("%.17g", value) end
  if type(value) == "userdata" then
    local is_body, id = pcall(function() return value.id end)
    return is_body and "body " .. id or show({ value:unpack() }, seen)
  end
  if type(value) ~= "table" or seen[value] then return type(value) == "table" and "again" or tostring(value) end
  local words = {}
  seen[value] = true
  for key, item in pairs(value) do words[#words + 1] = show(key, seen) .. "=" .. show(item, seen) end
  return "{" .. table.concat(words, " ") .. "}"
end

local function has(m, member) return pcall(function() return m[member] end) end

-- All that a script can see of a model, to the last bit, as lines of text.
local function state(m, log)
  local facts = { { m.t, m.frame, m.dt }, m.data }
  if has(m, "bodies") then
    local ledger = m:ledger()
    facts[3] = { ledger.forces, ledger.impacts, ledger.friction, ledger.script, ledger.integrator, m:stats().collisions }
    for _, b in ipairs(m:bodies()) do facts[#facts + 1] = { b.id, b.pos, b.vel, b.spin, b:to_world(vec(1, 2, 3)), b.scale, b.data } end
  elseif has(m, "state") then
    facts[3] = { m.state.x, m.state.v }
  else
    facts[3] = { m:count(), m:sum() }
    for y = 1, m.height or 9 do
      for x = 1, m.width or 9 do table.insert(facts[3], m:get(x, y)) end
    end
  end
  for _, name in ipairs(log and log:names() or {}) do
    facts[#facts + 1] = {}
    for i, x in ipairs(log:column(name)) do facts[#facts][i] = x end
  end
  for i, fact in ipairs(facts) do facts[i] = show(fact, {}) end
  return facts
end

local function make(name, seed)
  math.randomseed(seed)
  return scenes[name](seed)
end

local names = {}
for name in pairs(scenes) do names[#names + 1] = name end

return { names = names, make = make, state = state }
