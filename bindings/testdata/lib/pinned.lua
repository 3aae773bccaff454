-- Scenes whose final state is pinned by a hash. Between them they take every path through a world's step.
-- Each fills a world that has gravity, and returns how many frames to run.
local scenes = {}
local gauges -- the springs, rods, ropes and joints whose forces are read

local function gauge(handle) gauges[#gauges + 1] = handle end

local function between(low, high) return low + (high - low) * math.random() end
local function jitter(size) return vec(between(-size, size), between(-size, size), between(-size, size)) end
local function plain(v) return vec(v.x, v.y) end

local function lattice(n, spacing, place)
  local side = math.ceil(n ^ (1 / 3) - 1e-9)
  for i = 0, n - 1 do
    place(spacing * vec(i % side + 0.5, math.floor(i / side / side) + 0.5, math.floor(i / side) % side + 0.5), i)
  end
  return side * spacing
end

local function anyShape(i, options)
  if i % 3 == 0 then options.radius = 0.3
  elseif i % 3 == 1 then options.size = vec(0.6, 0.5, 0.4)
  else options.capsule = { radius = 0.15, length = 0.5 } end
  return options
end

local function chain(w, n, join)
  local last = vec(0, 5)
  for i = 1, n do
    local link = w:body{ pos = vec(0.4 * i, 5), radius = 0.1, mass = i == n and 20 or 1 }
    join(link, last)
    last = link
  end
  return last
end

local function mechanism(w)
  w:plane{ restitution = 0.6 }
  local bob = w:body{ pos = vec(1, 3), radius = 0.2 }
  w:rod{ bob, vec(0, 3) }
  w:spring{ w:body{ pos = vec(1.5, 2, 0.3) }, bob, k = 30, length = 0.8, damping = 0.2 }
  w:rope{ w:body{ pos = vec(4, 3), vel = vec(2, 1) }, vec(4, 3.2), length = 1, restitution = 0.5 }
  w:body{ pos = vec(-3, 0.6), vel = vec(1, 0), radius = 0.2 }
  w:body{ pos = vec(-6, 4), size = vec(0.3, 0.6, 1), spin = vec(0.2, 5, 0.1) }
  w:joint{ "hinge", w:body{ pos = vec(8, 3), size = vec(1, 0.1, 0.2) }, at = vec(7.5, 3) }
  w:drag{ linear = 0.05, quadratic = 0.02, wind = vec(1, 0) }
  return 70
end

for _, name in ipairs{ "euler", "semi_implicit_euler", "midpoint", "heun", "verlet", "leapfrog", "rk4", "yoshida4",
  "backward_euler", "implicit_midpoint", "dopri5", "radau5" } do
  scenes["mechanism under " .. name] = function(w)
    w.integrator, w.rtol = name, 1e-6
    return mechanism(w)
  end
end

for _, name in ipairs{ "semi_implicit_euler", "verlet", "rk4" } do
  scenes["last bounces under " .. name] = function(w)
    w.integrator = name
    w:plane{}
    w:body{ pos = vec(0, 0.3), radius = 0.1, restitution = 0.7, deform = true, trail = true }
    w:body{ pos = vec(2, 0.5), size = vec(0.4, 0.3, 0.2), rotation = 0.4, restitution = 0.5 }
    return 200
  end
end

for _, mode in ipairs{ "bounce", "wrap", "clamp" } do
  scenes["gas in bounds that " .. mode] = function(w)
    w.gravity = mode == "wrap" and vec(0, 0) or w.gravity
    local side = lattice(700, 1.7, function(site) w:body{ pos = site, vel = jitter(4), radius = 0.5 } end)
    w.bounds = { min = vec(0, 0, 0), max = vec(side, side, side), mode = mode }
    return 30
  end
end

scenes["inelastic gas with drag"] = function(w)
  local side = lattice(100, 1.1, function(site) w:body{ pos = site, vel = jitter(2), radius = 0.5, restitution = 0.2 } end)
  w.bounds = { min = vec(0, 0, 0), max = vec(side, side, side) }
  w:drag{ linear = 0.1 }
  return 60
end

scenes["fast bodies among slow"] = function(w)
  local side = lattice(60, 1, function(site, i) w:body{ pos = site, vel = jitter(i % 20 == 0 and 900 or 1), radius = 0.1 } end)
  w.bounds = { min = vec(0, 0, 0), max = vec(side, side, side) }
  w:body{ pos = vec(2, 2, 2), size = vec(0.2, 0.2, 0.2), fixed = true }
  w:body{ pos = vec(1, 1, 1), vel = vec(30, 31, 29) }
  return 20
end

for _, count in ipairs{ 8, 60, 700 } do
  scenes["pile of " .. count] = function(w)
    local side = lattice(count, 0.72, function(site, i)
      w:body(anyShape(i, { pos = site + jitter(0.01), vel = jitter(1), friction = 0.5, restitution = i % 2 * 0.3 }))
    end)
    w.dt, w.bounds = 1 / 60, { min = vec(0, 0, 0), max = vec(side + 0.1, 99, side + 0.1) }
    return 50
  end
end

scenes["flat pile"] = function(w)
  w.dims, w.bounds = 2, { min = vec(0, 0), max = vec(4, 99), friction = 0.4 }
  for i = 0, 29 do
    w:body(anyShape(i, { pos = vec(0.5 + i % 4, 0.5 + math.floor(i / 4)), vel = plain(jitter(1)), spin = between(-3, 3), restitution = 0.2 }))
  end
  return 150
end

scenes["overlapping start"] = function(w)
  w:plane{ friction = 0.3 }
  for i = 1, 6 do w:body(anyShape(i, { pos = vec(0.1 * i, 0.1 + 0.3 * i), restitution = 0 })) end
  return 60
end

scenes["cradle"] = function(w)
  for i = 1, 5 do w:rod{ w:body{ pos = i == 1 and vec(-0.4, 1.2) or vec(0.2 * i, 1), radius = 0.1 }, vec(0.2 * i, 2) } end
  return 150
end

scenes["blocks that count pi"] = function(w)
  w.gravity, w.dt = vec(0, 0), 0.5
  w:plane{ normal = vec(1, 0) }
  w:body{ pos = vec(1, 0), radius = 0.1 }
  w:body{ pos = vec(2, 0), vel = vec(-1, 0), radius = 0.1, mass = 1e4 }
  return 10
end

scenes["rolling and sliding"] = function(w)
  w:plane{ normal = vec(0.3, 1), friction = 0.25, restitution = 0 }
  w:body{ pos = vec(0, 0.21), radius = 0.2 }
  w:body{ pos = vec(0, 0.3, 2), size = vec(0.4, 0.4, 0.4), vel = vec(-2, 0) }
  w:body{ pos = vec(0, 1, 4), size = vec(3, 0.2, 1), fixed = true }
  w:body{ pos = vec(0, 1.3, 4), vel = vec(2, 0), radius = 0.2, friction = 0.3, restitution = 0 }
  return 120
end

scenes["rocking block"] = function(w)
  w:plane{ friction = 1, restitution = 0.6 }
  w:body{ pos = vec(0, 0.5), size = vec(0.3, 1, 0.3), spin = 1.5, vel = vec(-0.6, 0.2) }
  return 150
end

scenes["sliding off a dome"] = function(w)
  w:body{ radius = 1, fixed = true, restitution = 0 }
  w:body{ pos = vec(0, 1.1), vel = vec(0.3, 0), radius = 0.1 }
  return 150
end

scenes["whipping chain"] = function(w)
  chain(w, 8, function(a, b) gauge(w:rod{ a, b }) end)
  return 150
end

scenes["ropes"] = function(w)
  local last = chain(w, 4, function(a, b) gauge(w:rope{ a, b, restitution = 0.3 }) end)
  w:rope{ w:body{ pos = vec(2, 5), size = vec(0.3, 0.3, 0.3) }, last, at_a = vec(0.1, 0.15), length = 0.7, restitution = 0.4 }
  return 150
end

scenes["rods that are fitted and reeled"] = function(w)
  local bob = w:body{ pos = vec(1, 0), vel = vec(0, 0, 2), size = vec(0.2, 0.2, 0.2) }
  local rod = w:rod{ bob, vec(0, 0), length = 1.2, at_a = vec(0.1, 0) }
  gauge(w:spring{ bob, vec(0, -2), k = 3, at_a = vec(0, 0.1), slack = true, damping = 0.1 })
  w:every(0.113, function() rod.length = 0.95 * rod.length end)
  return 80
end

scenes["joints"] = function(w)
  local last
  for i, kind in ipairs{ "ball", "hinge", "slider", "weld" } do
    local link = w:body{ pos = vec(i - 0.5, 0), size = vec(0.9, 0.1, 0.2), vel = vec(0, 0, 0.1 * i) }
    gauge(w:joint{ kind, link, last, at = vec(i - 1, 0), limits = (kind == "hinge" or kind == "slider") and { -0.3, 0.3 } or nil })
    last = link
  end
  return 150
end

scenes["motor cart"] = function(w)
  w:plane{ friction = 0.8, restitution = 0 }
  local cart = w:body{ pos = vec(0, 0.4), size = vec(1.2, 0.1, 0.3), mass = 4 }
  w:joint{ "hinge", w:body{ pos = vec(-0.5, 0.2), radius = 0.2 }, cart, motor = { speed = -20, torque = 3 } }
  w:joint{ "hinge", w:body{ pos = vec(0.5, 0.2), radius = 0.2 }, cart }
  w:joint{ "slider", w:body{ pos = vec(3, 0.5), size = vec(0.2, 0.6, 1) }, motor = -1, limits = { -1, 0 } }
  return 150
end

scenes["fields"] = function(w)
  w.gravity = vec(0, 0)
  lattice(80, 1.1, function(site, i) w:body{ pos = site, vel = jitter(0.3), charge = i % 2 - 0.5, group = i % 4 == 0 and "guided" or nil } end)
  w:lennard_jones{ epsilon = 1, sigma = 1, cutoff = 2.5 }
  w:coulomb{ k = 0.1, softening = 0.1 }
  w:lorentz{ E = vec(0.1, 0), B = vec(0, 0, 1) }
  w:thrust{ force = 0.2, toward = w:bodies()[2], on = "guided" }
  w:pair_force(function(r) return 1.5 - r end, { cutoff = 1.5, potential = function(r) return (1.5 - r) ^ 2 / 2 end })
  w:gravitation{ G = 0.01, method = "tree", softening = 0.1 }
  w:at(0.155, function() w:bodies()[9]:remove() end)
  return 40
end

scenes["forces of the script's own"] = function(w)
  w:plane{}
  local leader = w:body{ pos = vec(0, 0.5), vel = vec(1, 0), radius = 0.1 }
  local follower = w:body{ pos = vec(-1, 3), size = vec(0.2, 0.3, 0.4) }
  w.data.k = 2
  w:force(function(b) return w.data.k * (leader.pos - b.pos) + 0.1 * jitter(1) end, { on = follower })
  w:torque(function(b) return vec(0.01, 0, 0.02) - 0.001 * b.spin end)
  w:gravitation{ G = 0.5 }
  w:on("collision", function() w.data.k = w.data.k + 1 end)
  return 100
end

scenes["emitter and sensors"] = function(w)
  w:plane{ restitution = 0.5 }
  w:emitter{ pos = vec(0, 0.2), vel = vec(0.5, 4), spread = 0.3, rate = 30, lifetime = 0.9, max = 20, body = { radius = 0.02 } }
  w:body{ pos = vec(0.2, 0.7), size = vec(0.5, 0.2, 0.5), rotation = 0.3, sensor = true, fixed = true }
  w:body{ pos = vec(0, 3), radius = 0.5, sensor = true }
  w:on("enter", function(hit) hit.b.vx = hit.b.vx + 0.1 end)
  w:on("leave", function(hit) hit.b.mass = 1.1 * hit.b.mass end)
  return 120
end

scenes["edits inside steps"] = function(w)
  w:plane{ friction = 0.3, restitution = 0.2 }
  local bodies = {}
  for i = 1, 6 do bodies[i] = w:body(anyShape(i, { pos = vec(0, 0.75 * i - 0.3), group = i > 4 and "top" or nil })) end
  w:at(0.304, function() bodies[1]:impulse(vec(1, 0.5), bodies[1].pos + vec(0, 0.1)) end)
  w:at(0.415, function() bodies[2].pos, bodies[3].mass = vec(3, 1), 3 end)
  w:at(0.526, function() w:body{ pos = vec(0.1, 5), vel = vec(0, -9), radius = 0.2 } end)
  w:at(0.637, function() bodies[4].fixed, w.gravity = true, vec(1, -9) end)
  w:at(0.748, function() w:ignore("top", "top") bodies[1]:remove() end)
  w:when(function() return bodies[6].y - 3 end, function() bodies[6].spin = vec(0, 200, 9) end)
  return 110
end

scenes["flock"] = function(w)
  w.gravity, w.dt, w.bounds = vec(0, 0), 0.1, { min = vec(0, 0), max = vec(30, 30), mode = "wrap" }
  for _ = 1, 300 do w:body{ pos = vec(between(0, 30), between(0, 30)), vel = plain(jitter(1)) } end
  w:flock{ radius = 2, cohesion = 0.1, alignment = 0.5, separation = 0.3, personal = 0.5, speed = 1 }
  w:rule(function(b)
    for _, offset in w:near(b, 0.5) do
      if offset:len() < 0.3 then return { vel = b.vel - offset } end
    end
  end)
  return 20
end

-- Every number that a script can read of the motion, exactly.
local function describe(w, lines)
  local function add(...)
    for _, value in ipairs{ ... } do
      lines[#lines + 1] = type(value) == "number" and ("%.17g"):format(value) or ("%.17g %.17g %.17g"):format(value.x, value.y, value.z)
    end
  end
  for i, b in ipairs(w:bodies()) do
    add(b.pos, b.vel, b.spin, b:to_world(vec(1, 2, 3)))
    if i <= 10 then
      add(b.force)
      for _, contact in ipairs(b:contacts()) do add(contact.point, contact.normal, contact.force) end
      local hit = w:raycast(b.pos + vec(0.01, 9), vec(0, -1))
      if hit then add(hit.point, hit.normal) end
    end
  end
  for _, handle in ipairs(gauges) do add(handle.force) end
  local ledger, stats = w:ledger(), w:stats()
  add(w.t, ledger.total, ledger.forces, ledger.impacts, ledger.friction, ledger.script, stats.collisions, w.data.hits)
end

local function build(name)
  math.randomseed(1)
  gauges = {}
  local w = sim.world{ gravity = vec(0, -9.8), dt = 0.01, data = { hits = 0 } }
  local frames = scenes[name](w)
  w:on("collision", function(hit) w.data.hits = w.data.hits + hit.t + hit.impulse + hit.speed + hit.point:dot(hit.normal) end)
  return w, frames
end

local names = {}
for name in pairs(scenes) do names[#names + 1] = name end
table.sort(names)

-- run describes a scene at its start and its end. With restore, the second half is run by another world from a checkpoint.
local function run(name, restore)
  local lines, w, frames = {}, build(name)
  describe(w, lines)
  w:step(frames / 2)
  if restore then
    w:save("half.checkpoint")
    w = build(name)
    w:restore("half.checkpoint")
  end
  w:step(frames / 2)
  describe(w, lines)
  return table.concat(lines, "\n")
end

return { names = names, run = run }
