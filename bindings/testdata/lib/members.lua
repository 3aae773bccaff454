-- What every model has, as checks that take a maker of kinds.lua.
local expect = require("expect")
local members = {}

local function discrete(s) return s.m.integrator == nil and not s.jumps end

-- The model is where one that was only stepped would be, to the last bit.
local function undisturbed(s, make, frames)
  local plain = make()
  plain.m:step(frames)
  expect.equal(s.m.frame, frames)
  expect.equal(s.read(), plain.read())
  expect.near(s.read(), s.exact(s.m.t), 1e-6)
  expect.equal(s.m:stats().evaluations, plain.m:stats().evaluations)
end

local function as_new(s, make)
  local new = make()
  for _, name in ipairs{ "t", "frame", "dt", "integrator", "rtol", "atol" } do expect.equal(s.m[name], new.m[name]) end
  expect.equal(s.read(), new.read())
  s.m:step(12)
  undisturbed(s, make, 12)
end

function members.run(make)
  local s = make()
  s.m:run(0)
  s.m:step(0)
  for _ = 1, 4 do s.m:run(3 * s.m.dt, { realtime = 1e6 }) end
  undisturbed(s, make, 12)
  if discrete(s) then return expect.error("whole frames", function() s.m:run(0.5) end) end
  s.m:run(0.02)
  expect.near(s.read(), s.exact(0.62), 1e-6)
end

function members.reset(make)
  local s = make()
  s.m.data.count = 0
  s.m:step(3)
  s.kick()
  s.m:step(4)
  s.m.data.count = 1
  s.m:reset()
  expect.equal(s.m.data.count, 0)
  as_new(s, make)
end

function members.edit_after_reset(make)
  local s, twin = make(), make()
  s.m:step(3)
  s.m:reset()
  s.kick()
  s.m:step(2)
  s.m:reset()
  s.m:step(5)
  twin.kick()
  twin.m:step(5)
  expect.equal(s.read(), twin.read())
end

function members.record(make)
  local s = make()
  local dt = s.m.dt
  local each, some = s.m:record{ y = s.read }, s.m:record({ y = s.read }, { every = (discrete(s) and 3 or 2.5) * dt })
  for _ = 1, 2 do
    s.m:reset()
    expect.equal(#each, 0)
    s.m:step(12)
    expect.equal(#each, 13)
    expect.equal(#some, 5)
    for _, log in ipairs{ each, (not s.stepwise or nil) and some } do
      for i, t in ipairs(log.t) do expect.near(log.y[i], s.exact(t), 1e-6) end
    end
    undisturbed(s, make, 12)
  end
end

function members.timers(make)
  local s = make()
  local whole = discrete(s) or s.stepwise
  local once, interval = (whole and 4 or 4.3) * s.m.dt, (whole and 3 or 2.9) * s.m.dt
  local function note()
    expect.near(s.read(), s.exact(s.m.t), 1e-6)
    table.insert(s.m.data.times, s.m.t)
  end
  s.m.data.times = {}
  s.m:at(once, note)
  s.m:every(interval, note)
  for _ = 1, 2 do
    s.m:reset()
    s.m:step(12)
    expect.equal(table.concat(s.m.data.times, " "), table.concat({ interval, once, 2 * interval, 3 * interval, 4 * interval }, " "))
    undisturbed(s, make, 12)
  end
end

function members.when(make)
  local s = make()
  local level, times = s.exact(4.5 * s.m.dt), {}
  local function value() return s.read() - level end
  s.m:when(value, function() times[#times + 1] = s.m.t end, { direction = -1 })
  s.m:when(value, function() error("it does not rise") end, { direction = 1 })
  s.m:step(12)
  expect.equal(#times, 1)
  -- A rule acts as its frame starts, and a discrete model as it ends.
  expect.near(times[1], (discrete(s) and 5 or s.stepwise and 4 or 4.5) * s.m.dt, 1e-6)
  undisturbed(s, make, 12)
end

function members.writing_event(make)
  local s, twin = make(), make()
  local time = ((discrete(s) or s.stepwise) and 4 or 4.3) * s.m.dt
  s.m:at(time, s.kick)
  s.m:step(12)
  twin.m:run(time)
  twin.kick()
  twin.m:run(s.m.t - time)
  expect.near(s.read(), twin.read(), 1e-6)
  assert(math.abs(s.read() - s.exact(s.m.t)) > 1e-3)
end

function members.stop(make)
  local s = make()
  local time = ((discrete(s) or s.stepwise) and 4 or 4.3) * s.m.dt
  local log = s.m:record{ y = s.read }
  s.m:at(time, function() s.m:stop() end)
  s.m:step(12)
  expect.equal(s.m.t, time)
  expect.equal(log.t:last(), time)
  expect.near(s.read(), s.exact(time), 1e-6)
  s.m:on("update", function() s.m:stop() end)
  s.m:step(12)
  expect.near(s.m.t, time + s.m.dt, 1e-12)
  expect.near(s.read(), s.exact(s.m.t), 1e-6)
end

function members.lifecycle(make)
  local s, module, seen = make(), { name = "log" }, {}
  for phase in ("init initialize_simulation preprocess_simulation preprocess_frame update postprocess_frame "
    .. "postprocess_simulation cleanup_simulation finish"):gmatch("%S+") do
    module[phase] = function(m)
      assert(m == s.m)
      seen[#seen + 1] = phase:gsub("(%a%a%a)%a*", "%1") .. m.t / m.dt
    end
  end
  s.m:use(module)
  s.m:step()
  s.m:reset()
  s.m:step()
  undisturbed(s, make, 1)
  s.m:finish()
  local run = "ini_sim0 pre_sim0 pre_fra0 upd0 pos_fra1 pos_sim1 cle_sim1 "
  expect.equal(table.concat(seen, " "), "ini0 " .. run .. run .. "fin1")
end

function members.failing_hook(make)
  local s = make()
  local hook = s.m:on("postprocess_frame", function(m) assert(m.frame < 3, "enough") end)
  expect.error("enough", function() s.m:step(12) end)
  hook:remove()
  s.m:step(9)
  undisturbed(s, make, 12)
end

function members.random_stream(make)
  local s = make()
  s.m.seed = 7
  s.m:every(s.m.dt, function() s.m.data.drawn = math.random() end)
  s.m:step(3)
  local drawn = s.m.data.drawn
  s.m:reset()
  s.m:record{ noise = function() return math.random() end }
  s.m:step(3)
  expect.equal(s.m.data.drawn, drawn)
end

local function study(name, options, check)
  members[name] = function(make)
    local s = make()
    local given = { measure = s.read, duration = 8 * s.m.dt }
    for key, value in pairs(options) do given[key] = value == true and s.exact or value end
    if s.jumps then return expect.error("simulated exactly", function() s.m[name](s.m, given) end) end
    if discrete(s) then return expect.error("whole frames", function() s.m[name](s.m, given) end) end
    s.m:step(3)
    local result = s.m[name](s.m, given)
    check(result, s)
    assert(#result:table() > 0 and result:plot())
    as_new(s, make)
  end
end

study("compare", { exact = true, integrators = { "euler", "rk4" } }, function(result, s)
  assert(result.errors.rk4 < 1e-6 and (s.stepwise or result.errors.euler > 1e-3), tostring(result))
end)

study("convergence", { exact = true, integrators = { "euler" }, dts = { 0.04, 0.02, 0.01 } }, function(result, s)
  if s.stepwise then return expect.contains(result.verdicts.euler, "exact") end
  expect.near(result.orders.euler, 1, 0.1)
end)

study("trust", {}, function(result, s)
  assert(result.digits >= 6 and (s.stepwise or not result.horizon), tostring(result))
end)

function members.ensemble(make)
  local s = make()
  local seed = s.m.seed
  s.m:step(3)
  local result = s.m:ensemble{ measure = s.read, duration = 8 * s.m.dt, repeats = 3 }
  expect.equal(#result:table(), 9)
  for i, t in ipairs(result.t) do expect.near(result.mean[i], s.exact(t), 1e-6) end
  assert(result:plot())
  expect.equal(s.m.seed, seed)
  as_new(s, make)
end

function members.fit(make)
  local s = make()
  local t = data.linspace(1, 6, 6) * s.m.dt
  local function fit(guess, setup) return s.m:fit{ t = t, y = t:map(s.exact), guess = guess, setup = setup, measure = s.read } end
  if s.jumps then return expect.error("fit the rate equations", function() fit({ k = 1 }, function() end) end) end
  if not s.tune then
    fit({ k = 1 }, function() end)
    return expect.contains(expect.logged(), "The data cannot fix k")
  end
  expect.near(fit({ k = 0.8 * s.k }, function(p) s.tune(p.k) end).params.k, s.k, 1e-5)
  expect.equal(s.m.t, 0)
end

function members.draw(make)
  local s = make()
  s.m:draw()
  s.m:at(2 * s.m.dt, function() s.m:draw{ title = "in an event" } end)
  s.m:step(6)
  s.m:draw():save("middle.svg")
  s.m:step(6)
  undisturbed(s, make, 12)
end

for ending, files in pairs{ gif = { "a.gif", "GIF89a" }, png = { "a_0004.png", "PNG" }, html = { "a.html", "<html" } } do
  members["animate_" .. ending] = function(make)
    local s = make()
    local options = { duration = 11 * s.m.dt, fps = 1, speed = (discrete(s) and 5 or 4.7) * s.m.dt, size = { 200, 160 } }
    s.m:step()
    expect.equal(s.m:animate("a." .. ending, options), 4)
    local file = assert(io.open(files[1], "rb"))
    expect.contains(file:read(200), files[2])
    file:close()
    undisturbed(s, make, 12)
  end
end

function members.view(make)
  local s = make()
  s.m:record{ y = s.read }
  s.m:view()
  s.m:run(12 * s.m.dt, { realtime = 1e6 })
  undisturbed(s, make, 12)
end

function members.checkpoint(make)
  local s, heir, plain = make(), make(), make()
  for _, each in ipairs{ s, heir, plain } do
    each.log = each.m:record{ y = each.read }
    each.m:at(7 * s.m.dt, each.kick)
  end
  s.m:step(5)
  s.m:save("five")
  heir.m:restore("five")
  heir.m:step(7)
  plain.m:step(12)
  expect.equal((heir.log.y - plain.log.y):abs():max(), 0)
  heir.m:reset()
  heir.m:step(5)
  expect.equal(heir.read(), s.read())
end

function members.stable_dt(make)
  local s = make()
  local function check() assert(s.m:stable_dt() > s.m.dt and (s.m.integrator or s.m:stable_dt() == math.huge)) end
  check()
  s.m:at((discrete(s) and 4 or 4.3) * s.m.dt, check)
  s.m:step(6)
  check()
  s.m:step(6)
  undisturbed(s, make, 12)
end

function members.stats(make)
  local s = make()
  s.m:step(12)
  local stats = s.m:stats()
  expect.equal(stats.frames, 12)
  assert((discrete(s) or stats.evaluations >= 12) and stats.seconds.total >= stats.seconds.physics)
  s.m:reset()
  stats = s.m:stats()
  expect.equal(stats.frames + stats.evaluations + stats.collisions + stats.seconds.total, 0)
end

return members
