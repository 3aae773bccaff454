local expect = require("expect")
local equal, fails = expect.equal, expect.error

--- keys are false with no page, and a script can set them
equal(sim.keys.left, false)
sim.keys.left, sim.keys["1"] = true, true
equal(tostring(sim.keys), "Keys held: {left, 1}")
sim.keys.left = false
equal(sim.keys.left, false)
fails('did you mean "left"', function() return sim.keys.Left end)
fails('sim.keys["1"]', function() return sim.keys[1] end)
fails("must be true or false", function() sim.keys.a = 1 end)

--- so can the pointer be set
sim.pointer.down, sim.pointer.active, sim.pointer.y = true, true, 4
assert(sim.pointer.down and sim.pointer.active and sim.pointer.pos == vec(0, 4))

--- a control starts as --set says, and keeps to its type and range
-- set: thrust=3
-- set: planet=mars
local thrust = sim.control("thrust", 2, { min = 0, max = 10 })
local planet = sim.control("planet", "moon", { choices = { "moon", "mars" } })
equal(thrust.value, 3)
equal(planet.value, "mars")
assert(sim.control("thrust", 2) == thrust)
fails("the new thrust is 11, above its max of 10", function() thrust.value = 11 end)
fails("of the same type as its default 2", function() thrust.value = "high" end)
fails('not among its choices: {"moon", "mars"}', function() planet.value = "venus" end)
fails("thrust.value", function() return vec(thrust, 0) end)
fails("both sim.param and sim.control", function() sim.param("thrust", 2) end)
fails("a string with choices", function() sim.control("label", "x") end)

--- choices
-- set: n=3
fails("--set n is 3, which is not among its choices: {1, 2}", function() sim.param("n", 1, { choices = { 1, 2 } }) end)
fails("the default of n is 1", function() sim.param("n", 1, { choices = { 2, 3 } }) end)
fails("not of the same type", function() sim.param("n", 1, { choices = { 1, "2" } }) end)
fails("not among its choices", function() sim.param("n", 1, { choices = {} }) end)
equal(sim.param("n", 1, { choices = { 1, 3 } }), 3)

--- a value that prints as its limit does
fails("above its max of 0.16666666666666666", function() sim.param("e", 0.16666666666667, { max = 1 / 6 }) end)

--- a button takes the place of one with its name
local presses = 0
local first = sim.button("go", error)
assert(sim.button("go", function() presses = presses + 1 end) == first)
first:press()
equal(presses, 1)

--- listeners are handles
local listener = sim.grid{}:on("click", print)
listener:remove()
equal(listener.alive, false)

--- objects have the usual environment
assert(debug.getfenv(vec(1, 2)) == _G and debug.getfenv(io.stdout) == _G)

--- a reset undoes what a callback did to the keys and the pointer, and keeps what the script did
local world = sim.world{ dims = 2 }
local cart = world:body{}
world:force(function() return vec(sim.keys.right and 2 or 0, 0) end)
world:at(0.5, function()
  sim.keys.right = true
  sim.keys.up = false
  sim.keys.a = true
  sim.pointer.x = 3
  sim.pointer.down = true
end)
sim.keys.up = true
world:run(1)
local first = cart.vx
sim.keys.a = true
world:reset()
equal(tostring(sim.keys), "Keys held: {up, a}")
equal(sim.pointer.x, 0)
equal(sim.pointer.down, false)
world:run(1)
equal(cart.vx, first)
