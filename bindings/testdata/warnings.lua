local expect = require("expect")

--- degrees in a vec
vec.polar(10, 45)
expect.contains(expect.logged(), "warnings.lua:4: angles are in radians, so 45 is 7.16 turns; if degrees are meant, write math.rad(45)")
vec(1, 0):rotate(30)
expect.equal(expect.logged(), "")

--- degrees in a sine
expect.near(math.sin(30), -0.9880316240928618, 1e-15)
expect.contains(expect.logged(), "math.rad(30)")

--- degrees in a rotation
sim.world{}:body{ size = vec(1, 1, 1), rotation = { angle = 20 } }
expect.contains(expect.logged(), "math.rad(20)")

--- degrees in a hinge's limits
local world = sim.world{}
world:joint{ "slider", world:body{ radius = 1 }, limits = { -45, 45 } }
expect.equal(expect.logged(), "")
world:joint{ "hinge", world:body{ radius = 1, pos = vec(5, 0) }, limits = { -45, 45 } }
expect.contains(expect.logged(), "math.rad(-45)")

--- a growing phase is not taken for degrees
for t = 0, 400 do vec.polar(math.cos(t), t) end
expect.equal(expect.logged(), "")

--- degrees in a compiled force
local world, slope = sim.world{}, 30
local function downhill() return vec(9.8 * math.sin(slope), 0) end
world:body{}
world:force(downhill)
world:step()
expect.equal(sim.explain(downhill), true)
expect.contains(expect.logged(), "warnings.lua:30: angles are in radians, so 30 is")

--- degrees in a compiled rule
local world = sim.world{}
world:body{}
world:rule(function(b) return { vel = b.vel:rotate(15) } end)
world:step()
expect.contains(expect.logged(), "math.rad(15)")

--- a rule without a return
local world = sim.world{}
world:rule(function(b) b.data.seen = true end)
world:rule(function(b) if b.x > 1 then return { vel = -b.vel } end end)
expect.equal(expect.logged(), "")
world:rule(function(b) local _ = { vel = b.vel:unit() } end)
expect.contains(expect.logged(), "this rule returns nothing")

--- a force without a return
local world = sim.world{}
world:body{}
world:force(function(b) local _ = -b.pos end) -- error: is a return missing?
world:step()

--- a plot before the run
local log = sim.world{}:record{ y = function() return 1 end }
plot.line(log.t, log.y)
expect.contains(expect.logged(), "a recording is empty until its model has run")

--- stats print their contents
local world = sim.world{}
world:step(3)
expect.contains(tostring(world:stats()), "frames = 3")

--- degrees in limits that are set later
local world = sim.world{}
local hinge = world:joint{ "hinge", world:body{ radius = 1 }, limits = { 0, "10 rad" } }
expect.equal(expect.logged(), "")
hinge.limits = { 0, 90 }
expect.contains(expect.logged(), "math.rad(90)")
