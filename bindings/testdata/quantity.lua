local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error
local q = sim.quantity

--- arithmetic keeps the dimension, and a ratio is a number
local g, length = q"9.8 m/s²", q(245, "mm")
near((2 * math.pi * math.sqrt(length / g)):to("ms"), 2000 * math.pi * math.sqrt(0.025), 1e-10)
equal(tostring(q"2 kg" * q"3 m/s" ^ 2 / 2), "9 J")
equal(tostring(q"1 m" - "25 cm"), "0.75 m")
equal("at " .. -q"30 mph", "at -30 mph")
equal(q"1 km" / q"250 m", 4)
equal(math.abs(-length):to(), 0.245)
near((q"8 L" ^ (1 / 3)):to("cm"), 20, 1e-13)
near((q"60 rpm" * q"50 cm"):to("m/s"), math.pi, 1e-15)
near(math.sin(q"30 deg"), 0.5, 1e-15)

--- comparisons see through units
assert(q"12 inch" == q"1 ft" and q"12 inch" <= q"1 ft" and q"1 ft" <= q"12 inch")
assert(q"1 mile" > q"1.6 km" and q"1 m" ~= q"1 s" and q"1 m" ~= q"1.000000000001 m")

--- mistakes in arithmetic
fails("a length (m) is not a time (s)", function() return q"1 m" + q"1 s" end)
fails("a pure number", function() return 1 + q"1 m" end)
fails("a length (m) is not a mass (kg)", function() return q"1 m" < q"1 kg" end)
fails("must be whole", function() return math.sqrt(q"2 m") end)
fails("exponent", function() return 2 ^ q"1 s" end)
fails("not an angle", function() return math.cos(q"1 m") end)
fails("q:to", function() return math.exp(q"1 m") end)
fails("finite", function() return q"1 m" / 0 end)
fails("cannot give 1 m in", function() return q"1 m":to("s") end)
fails("273.15", function() return q"300 K":to("°C") end)
fails("its unit", function() return q(5) end)

--- every name in sim.units is a unit
for name, size in pairs(sim.units) do
  equal(q(1, name):to(), size)
end

--- options, arguments and fields take quantities
local world = sim.world{ dt = "9 ms", gravity = { 0, "-980 cm/s^2" } }
equal(world.dt, 0.009)
equal(world.gravity, vec(0, -9.8))
local ball = world:body{ mass = q"5 g", charge = "2 µC", radius = "3 cm", rotation = "90°", spin = "60 rpm" }
equal(ball.mass, 0.005)
equal(ball.charge, 2e-6)
near(ball.rotation.angle, math.pi / 2, 1e-15)
equal(ball.spin, world:body{ radius = 0.03, mass = 0.005, rotation = math.pi / 2, spin = 60 * sim.units.rpm }.spin)
ball.mass = "1 lb"
equal(ball.mass, sim.units.lb)
local ticks, log = 0, world:record({ y = function() return ball.y end }, { every = "500 ms" })
world:every("1000 ms", function() ticks = ticks + 1 end)
equal(world:at("0.25 min", function() end).t, 15)
world:run("0.05 min")
equal(world.t, 3)
equal(ticks, 3)
equal(#log, 7)

--- a vec takes its unit in any place
local world = sim.world{ dims = 2 }
for _, vel in ipairs{ { "36 km/h", q"72 km/h" }, "(36, 72) km/h", vec(36, 72) * q"km/h", q"km/h" * vec(36, 72), vec("36 km/h", "20 m/s"),
  q(vec(36, 72), "km/h"), vec(20, 40) * q"1 m" / q"2 s", vec.polar(q"1 m/s" * math.sqrt(500), math.deg(math.atan(2)) .. " deg") } do
  near((world:body{ vel = vel }.vel - vec(10, 20)):len(), 0, 1e-11)
end
equal(q"(3, 4) km":to("m"), vec(3000, 4000))
equal(q"(3, 4) km":abs(), q"5 km")
near(world:body{ polygon = { { 0, 0 }, { "30 cm", 0 }, "(0, 30) cm" } }.x, 0.1, 1e-15)

--- the wrong dimension is refused with the unit wanted
local world = sim.world{}
local ball = world:body{}
fails("mass must be in kg", function() world:body{ mass = "5 m/s" } end)
fails("mass must be in kg", function() ball.mass = "5" end)
fails("vel[2] must be in m/s", function() world:body{ vel = { "1 m/s", "1 m" } } end)
fails("vel must be in m/s", function() world:body{ vel = vec("1 m", 0) } end)
fails("one dimension", function() return vec("1 m", "1 s") end)
fails("must be a vec", function() world:body{ vel = "1 m/s" } end)
fails('not "-5 g"', function() world:body{ mass = "-5 g" } end)
fails('did you mean "kg"', function() world:body{ mass = "5 Kg" } end)
fails("duration must be in s", function() world:run("1 m") end)
fails("2π", function() world:body{ radius = 1, spin = "2 Hz" } end)

--- a joint's kind decides the units of its limits and its motor
local world = sim.world{}
local hinge = world:joint{ "hinge", world:body{ radius = 1 }, limits = { "-90°", "90°" }, motor = "30 rpm" }
local slider = world:joint{ "slider", world:body{ radius = 1 }, limits = { 0, "5 cm" }, motor = { speed = "2 cm/s", force = "1 kN" } }
near(hinge.limits.max, math.pi / 2, 1e-15)
near(hinge.motor.speed, math.pi, 1e-15)
equal(slider.limits[2], 0.05)
slider.motor.speed = "3 cm/s"
equal(slider.motor.speed, 0.03)
equal(slider.motor.force, 1000)
fails("must be in rad/s", function() hinge.motor.speed = "1 m/s" end)
fails("gives a torque, not a force", function() world:joint{ "hinge", world:body{ radius = 1 }, motor = { speed = 1, force = "5 N" } } end)
fails("gives a torque, not a force", function() hinge.motor.force = "5 N" end)
fails("gives a force, not a torque", function() slider.motor = { speed = 1, torque = "5 N·m" } end)
fails("gives a force, not a torque", function() slider.motor.torque = 5 end)
equal(slider.motor.force, 1000)
hinge.motor.torque = "2 kN·m"
equal(hinge.motor.torque, 2000)
fails("must be in m ", function() slider.limits = { 0, "90°" } end)

--- a rule may use quantities
local world, pull = sim.world{ dt = 0.5 }, q"2 kN"
local ball = world:body{ mass = "1 t" }
world:force(function(b) return vec(pull:to("N") * (q"1 m" / q"100 cm"), 0) + 0 * b.pos end)
world:run(1)
near(ball.x, 1, 1e-15)

--- a checkpoint holds quantities to the last bit
local world = sim.world{}
local speed, place = q"30 mph" / 7, q"(1, 2) km" * q"3 Hz"
world.data.speed, world.data.place = speed, place
world:save("quantities.checkpoint")
world.data.speed, world.data.place = nil, nil
world:restore("quantities.checkpoint")
equal(world.data.speed:to(), speed:to())
equal(world.data.speed.unit, "mph")
equal(world.data.place:to("m/s"), vec(3000, 6000))
