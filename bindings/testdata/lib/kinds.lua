-- One small model of each kind, with a closed form. A maker returns:
--   m          the model
--   read()     a number from its state, which falls through the first twelve frames
--   exact(t)   what that should be at the end of a frame, to within 1e-6
--   tune(k)    sets a parameter, whose value is k as made
--   k, kick()  that value, and a change of state
--   jumps      true if it has no integrator, but moves within frames
--   stepwise   true if it is continuous, but what is read changes once a frame
local kinds = {}

function kinds.points()
  local m = sim.world{ dt = 0.05, integrator = "rk4" }
  local a, b = m:body{ pos = vec(2, 0), trail = true }, m:body{ pos = vec(-2, 0) }
  local spring = m:spring{ a, b, k = 0.5, length = 2 }
  return {
    m = m, k = 0.5,
    read = function() return a.x end,
    exact = function(t) return 1 + math.cos(t) end,
    tune = function(k) spring.k = k end,
    kick = function() a.vx = a.vx - 1 end,
  }
end

-- A ball rolls down a slope, beside a hinged bar and a box that bounces.
function kinds.rigid()
  local m = sim.world{ dt = 0.05, gravity = vec(-1.4, -10) }
  m:plane{ friction = 1 }
  local ball = m:body{ pos = vec(0, 0.5), radius = 0.5 }
  m:joint{ "hinge", m:body{ pos = vec(3.5, 3), size = vec(1, 0.1, 0.1) }, at = vec(3, 3), axis = vec(0, 0, 1) }
  m:body{ pos = vec(6, 1), size = vec(0.4, 0.3, 0.2), spin = vec(1, 2, 3), restitution = 0.5 }
  return {
    m = m, k = 1.4,
    read = function() return ball.x end,
    exact = function(t) return -5 / 7 * 1.4 * t ^ 2 / 2 end,
    tune = function(k) m.gravity = vec(-k, -10) end,
    kick = function() ball:impulse(vec(-1, 0), ball.pos + vec(0, 0.2)) end,
  }
end

-- Each frame takes a fraction from the speed of two bodies, whose flock leaves that speed alone.
function kinds.rules()
  local m = sim.world{ dt = 0.05, data = { k = 2 } }
  local a = m:body{ vel = vec(1, 0), data = { turns = 0 } }
  m:body{ pos = vec(0, 1), vel = vec(1, 0), data = { turns = 0 } }
  m:rule(function(b, dt) return { vel = b.vel * math.exp(-m.data.k * dt), data = { turns = b.data.turns + 1 } } end)
  m:flock{ radius = 2, cohesion = 0, alignment = 1, separation = 0 }
  return {
    m = m, k = 2, stepwise = true,
    read = function() return a.vx end,
    exact = function(t) return math.exp(-2 * t) end,
    tune = function(k) m.data.k = k end,
    kick = function() a.vx = a.vx - 0.1 end,
  }
end

local function oscillator(x, v, state, rate)
  local m = sim.ode{ state = state, rate = rate, velocities = { [x] = v }, dt = 0.05, data = { k = 1 } }
  return {
    m = m, k = 1,
    read = function() return m.state[x] end,
    exact = math.cos,
    tune = function(k) m.data.k = k end,
    kick = function() m.state[v] = m.state[v] - 1 end,
  }
end

function kinds.named_ode()
  local s
  s = oscillator("x", "v", { x = 1, v = 0 }, function(_, y) return { x = y.v, v = -s.m.data.k * y.x } end)
  return s
end

function kinds.list_ode()
  local s
  s = oscillator(1, 2, { 1, 0 }, function(_, y) return { y[2], -s.m.data.k * y[1] } end)
  return s
end

local function decay(x)
  local m
  m = sim.map{ state = { [x] = 1 }, next = function(_, y) return { [x] = m.data.k * y[x] } end, data = { k = 0.9 } }
  return {
    m = m, k = 0.9,
    read = function() return m.state[x] end,
    exact = function(t) return 0.9 ^ t end,
    tune = function(k) m.data.k = k end,
    kick = function() m.state[x] = m.state[x] / 2 end,
  }
end

function kinds.named_map() return decay("x") end
function kinds.list_map() return decay(1) end

-- A propensity that is huge while the count lags a timetable makes one reaction just before the middle of each frame.
function kinds.reactions()
  local function due(t) return math.floor(t / 0.05 + 0.5 + 1e-6) end
  local m = sim.reactions{ state = { made = 0, added = 0 }, dt = 0.05, seed = 1, reactions = {
    { propensity = function(t, s) return s.made < due(t) and 1e10 or 0 end, change = { made = 1 } },
  } }
  return {
    m = m, jumps = true,
    read = function() return -m.state.made - m.state.added end,
    exact = function(t) return -due(t) end,
    kick = function() m.state.added = m.state.added + 1 end,
  }
end

-- Under B1/S012345678 or rule 254 a live cell's front moves out by one cell a frame.
local function front(options)
  local m = sim.grid(options)
  m:set(30, options.height and 30 or 1, 1)
  return {
    m = m,
    read = function() return (m:bounds()) end,
    exact = function(t) return 30 - t end,
    kick = function() m:set(m:bounds() - 1, options.height and 30 or 1, 1) end,
  }
end

function kinds.bounded_grid() return front{ width = 60, height = 60, rule = "B1/S012345678" } end
function kinds.unbounded_grid() return front{ rule = "B1/S012345678" } end
function kinds.generations() return front{ width = 60, height = 60, rule = "B1/S012345678/C3" } end
function kinds.row() return front{ width = 60, rule = 254 } end
function kinds.unbounded_row() return front{ rule = 254 } end

function kinds.function_grid()
  local m
  m = sim.grid{ width = 4, height = 3, rule = function(_, n) return m.data.k * n.sum / 8 end, data = { k = 0.9 } }
  m:set(2, 2, 1)
  return {
    m = m, k = 0.9,
    read = function() return m:sum() end,
    exact = function(t) return 0.9 ^ t end,
    tune = function(k) m.data.k = k end,
    kick = function() m:set(2, 2, m:get(2, 2) - 0.1) end,
  }
end

-- Whichever cells are drawn, a frame makes twelve updates.
function kinds.random_grid()
  local m
  m = sim.grid{ width = 4, height = 3, update = "random", seed = 1, rule = function(cell) return cell - m.data.k end, data = { k = 0.25 } }
  return {
    m = m, k = 0.25,
    read = function() return m:sum() + 1e-9 * m:get(1, 1) end,
    exact = function(t) return -3 * t end,
    tune = function(k) m.data.k = k end,
    kick = function() m:set(2, 2, m:get(2, 2) - 1) end,
  }
end

function kinds.field()
  local m = sim.field{ width = 7, height = 6, diffusion = 0.3, evaporation = 0.1 }
  m:add(3, 3, 1)
  return {
    m = m, k = 0.1,
    read = function() return m:sum() end,
    exact = function(t) return 0.9 ^ t end,
    tune = function(k) m.evaporation = k end,
    kick = function() m:add(2, 2, -0.1) end,
  }
end

-- The differences are exact for x·exp(−k·t), so the only error is in time.
local function fading(options)
  local m
  local function exact(t, x) return x * math.exp(-m.data.k * t) end
  options.x, options.dt, options.data, options.state = { 0, 4 }, 0.05, { k = 0.5 }, { u = function(x) return x end }
  options.boundary.u.left, options.boundary.u.right = 0, exact
  options.rate = function(_, p) return { u = p.u_xx + (options.y and p.u_yy or 0) - m.data.k * p.u } end
  m = sim.pde(options)
  return {
    m = m, k = 0.5,
    read = function() return m:value("u", 1, options.y and 1) end,
    exact = function(t) return math.exp(-0.5 * t) end,
    tune = function(k) m.data.k = k end,
    kick = function() m:set("u", function(x, y) return m:value("u", x, y) / 2 end) end,
  }
end

function kinds.pde_line() return fading{ cells = 4, boundary = { u = {} } } end
function kinds.pde_plane() return fading{ y = { 0, 6 }, cells = { 4, 3 }, boundary = { u = { bottom = "periodic", top = "periodic" } } } end

return kinds
