local function reason(fn)
  local compiled, why = sim.explain(fn)
  assert(not compiled, "it was compiled")
  return why
end

local function has(text, part) assert(text:find(part, 1, true), text) end

local function one_step(rate)
  local model = sim.ode{ state = { x = 0 }, rate = rate, integrator = "euler", dt = 1 }
  model:step()
  return model.state.x, model
end

--- explain says why a function has not been compiled
local function rate() return { x = 1 } end
has(reason(rate), "has not yet run often enough")
local model = sim.ode{ state = { x = 0 }, rate = rate }
has(reason(rate), "has not run yet")
model:step()
assert(sim.explain(rate) == true)

--- a side effect is named with its line, and happens once a call
local calls = 0
local function counted()
  calls = calls + 1
  return { x = math.random() }
end
local _, model = one_step(counted)
has(reason(counted), "compile.lua:" .. debug.getinfo(counted).linedefined + 1 .. ": it assigns to 'calls'")
assert(calls == model:stats().evaluations)

--- the reason can lie in a helper
local function helper(x) leak = x; return x end -- luacheck: globals leak
local function rate(t) return { x = helper(t) } end
one_step(rate)
has(reason(rate), ":" .. debug.getinfo(helper).linedefined .. ": it assigns to the global 'leak'")

--- changes between frames take effect
local k, helper = 1, function(x) return x end
-- luacheck: push globals settings math.abs
settings = { extra = 0 }
local function rate() return { x = helper(k) + settings.extra + math.abs(-1) } end
local x, model = one_step(rate)
local function next_rate()
  local before = model.state.x
  model:step()
  assert(sim.explain(rate))
  return model.state.x - before
end
assert(x == 2)
k = 5
assert(next_rate() == 6)
helper = function(y) return 10 * y end
assert(next_rate() == 51)
settings = setmetatable({}, { __index = { extra = 100 } })
assert(next_rate() == 151)
math.abs = function(y) return y end
assert(next_rate() == 149)
k, helper = vec(3, 4), vec(0, 0).len
assert(next_rate() == 104)
-- luacheck: pop

--- a mended error is forgotten
local settings = {}
local function rate() return { x = 2 * settings.k } end
local model = sim.ode{ state = { x = 0 }, rate = rate }
assert(not pcall(model.step, model))
settings.k = 1
model:step()
assert(sim.explain(rate))

--- an error is the interpreter's
local world = sim.world{}
for i = 1, 2000 do world:body{ pos = vec(i, 0), data = { k = i ~= 1500 and 1 or nil } } end
world:force(function(b)
  while b.x > 1900 do end
  return b.data.k * b.pos -- error: cannot compute nil *
end)
world:step()

--- a long list of rates is compiled
local n, start = 500, {}
for i = 1, n do start[i] = math.sin(math.pi * i / (n + 1)) end
local function heat(_, u)
  local rates = {}
  for i = 1, n do rates[i] = (i > 1 and u[i - 1] or 0) - 2 * u[i] + (i < n and u[i + 1] or 0) end
  return rates
end
local rod = sim.ode{ state = start, rate = heat }
rod:run(1)
assert(sim.explain(heat))
assert(math.abs(rod.state[250] / start[250] - math.exp(-4 * math.sin(math.pi / (2 * n + 2)) ^ 2)) < 1e-12)

--- code whose types never settle is left to the interpreter
local function nested()
  local chain, depth = {}, 0
  for _ = 1, 200 do chain = { chain } end
  while chain[1] do chain, depth = chain[1], depth + 1 end
  return { x = depth }
end
assert(one_step(nested) == 200)
has(reason(nested), "tables of its own")
local function count(n) return n == 0 and 0 or 1 + count(n - 1) end
local function deep() return { x = count(100) } end
assert(one_step(deep) == 100)
has(reason(deep), "deep")

--- one of simsh's own functions can be a rule
local world = sim.world{}
world:body{}
local b = world:body{ pos = vec(2, 0) }
world:pair_force(math.sqrt)
world:step()
assert(b.vx > 0)
has(reason(math.sqrt), "not written in Lua")

--- a table of its own can be asked for any number of keys
local function kicked(n, s)
  local kicks = { [10] = true, [20] = true }
  return { x = s.x + (kicks[n] and 1 or 0) }
end
local counter = sim.map{ state = { x = 0 }, next = kicked }
counter:step(2000)
assert(counter.state.x == 2 and sim.explain(kicked))

--- but filling it under ever new keys is left to the interpreter
local function marked(n, s)
  local marks = {}
  marks[n] = true
  return { x = s.x + (marks[500] and 1 or 0) }
end
local counter = sim.map{ state = { x = 0 }, next = marked }
counter:step(2000)
assert(counter.state.x == 1)
has(reason(marked), "different keys")

--- negative keys, lists for vecs, unpack and pairs
local down, weights = { 0, -9.8 }, { 10, 28 }
local function mixed(_, s)
  local t, copy, a, b = {}, {}, unpack(weights)
  for dx = -1, 1 do t[dx] = dx * a end
  for name, value in pairs(s) do copy[name] = value + t[-1] + b + (vec(0, 1) + down).y end
  return copy
end
local map = sim.map{ state = { x = 0, y = 1 }, next = mixed }
map:step()
assert(map.state.y == 1 - 10 + 28 + (1 - 9.8) and sim.explain(mixed))

--- a rate may keep its argument
local first
local decay = sim.ode{ state = { x = 1 }, rate = function(_, s)
  if first then return { x = -first.x } end
  first = s
  return { x = -s.x }
end }
decay:run(0.5)
assert(math.abs(decay.state.x - 0.5) < 1e-14 and first.x == 1)
