local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error

--- arithmetic
equal(vec(1, 2) + vec(3, 4, 5), vec(4, 6, 5))
equal(vec(1, 2) - { 1, 1, 1 }, vec(0, 1, -1))
equal({ 1, 1 } - vec(1, 2), vec(0, -1))
equal(2 * vec(1, 2), vec(1, 2) * 2)
equal(vec(3, 6, 9) / 3, vec(1, 2, 3))
equal(-vec(1, -2), vec(-1, 2))
equal(vec(1, 2) == vec(1, 2, 1e-300), false)
equal(vec(1, 2) == data.array{ 1, 2, 0 }, false)

--- methods
equal(vec(2, 3, 6):len(), 7)
equal(vec(2, 3, 6):len2(), 49)
equal(vec(0, -5):unit(), vec(0, -1))
equal(vec(0, 0):unit(), vec(0, 0))
equal(vec(1, 2, 3):dot{ 4, 5, 6 }, 32)
equal(vec(1, 2, 3):cross(vec(4, 5, 6)), vec(-3, 6, -3))
near(vec.polar(2, 2.5):angle(), 2.5, 1e-15)
near(vec(1, 0):rotate(math.pi / 2), vec(0, 1), 1e-15)
near(vec(1, 0):rotate(2 * math.pi / 3, { 1, 1, 1 }), vec(0, 1), 1e-15)
equal(vec(6, 8):limit(5), vec(3, 4))
equal(vec(6, 8):limit(math.huge), vec(6, 8))
equal(vec(vec(1, 2, 3):unpack()), vec(1, 2, 3))

--- text
equal(tostring(-vec(0.1 + 0.2, 0)), "vec(-0.3, 0, 0)")
equal("at " .. vec(1, 2) .. " m", "at vec(1, 2, 0) m")

--- a blow-up passes through, for the model to report
equal(tostring(vec(1 / 0, 0 / 0)), "vec(inf, nan, 0)")

--- mistakes
fails("a:dot(b) or a:cross(b)", function() return vec(1, 2) * vec(1, 2) end)
fails("cannot compute vec(1, 2, 0) + 3", function() return vec(1, 2) + 3 end)
fails("cannot compute nil * vec(1, 2, 0)", function() return nil * vec(1, 2) end)
fails("divided by a number", function() return 1 / vec(1, 2) end)
fails("v:len2()", function() return vec(1, 2) ^ 2 end)
fails("v:len()", function() return #vec(1, 2) end)
fails("no order", function() return vec(1, 2) < vec(2, 3) end)
fails("make a new one", function() vec(1, 2).x = 3 end)
fails('did you mean "len"', function() return vec(1, 2):length() end)
fails("cannot be indexed with 1", function() return vec(1, 2)[1] end)
fails("with a colon", function() return vec(1, 2).len() end)
fails("with a colon", function() return vec(1, 2).dot(vec(1, 2)) end)
fails("with a dot", function() return vec:polar(1, 2) end)
fails("y is missing", function() return vec(1) end)
fails("too many", function() return vec(1, 2, 3, 4) end)
fails("not { 1, 2, 3, 4 }", function() return vec(1, 2):dot{ 1, 2, 3, 4 } end)
fails("not zero", function() return vec(1, 2):rotate(1, vec(0, 0)) end)
vec(1, "2") -- error: vec: y must be a number, not "2"

--- a negated zero does not turn the angle
equal((-vec(1, 0)):angle(), math.pi)
equal((-vec(0, 0)):angle(), 0)
fails("its components are v.x", function() return vec(1, 2)[1] end)

--- the angle between two vecs keeps its digits at every size
equal(vec(2, 0):angle_to(vec(0, 0, -3)), math.pi / 2)
equal(vec(1, 2, 3):angle_to(vec(-1, -2, -3)), math.pi)
equal(vec(0, 0):angle_to(vec(-1, -1, -1)), 0)
expect.near(vec(1e200, 0):angle_to(vec(1e200, 1e200)), math.pi / 4, 1e-15)
expect.near(vec(1e-200, 0):angle_to(vec(1e-200, 1e-200)), math.pi / 4, 1e-15)
-- These have a cross product of exactly 1.
expect.near(vec(1e9 + 1, 1e9):angle_to(vec(1e9, 1e9 - 1)) * 2e18, 1, 1e-15)
