local expect = require("expect")
local equal, near, fails, complex = expect.equal, expect.near, expect.error, data.complex
local i, z = complex(0, 1), complex(3, 4)

--- arithmetic, with numbers on either side
equal(z * z:conj(), complex(25))
equal(1 - z, complex(-2, -4))
equal(25 / z, z:conj())
equal(-z + 3, -4 * i)
equal(i ^ 2, complex(-1))
equal((2 * i) ^ -2, complex(-0.25))
equal(complex(0) ^ 0, complex(1))
equal(complex(0) ^ 1.5, complex(0))
near((i ^ i).re, math.exp(-math.pi / 2), 1e-16)
near((2 ^ i):arg(), math.log(2), 1e-15)
near(((z ^ (1 / 3)) ^ 3 - z):abs(), 0, 1e-14)
equal(complex(3e200, 4e200) / complex(3e200, 4e200), complex(1))

--- the negative real axis has the angle +π, however it is reached
equal((-complex(4)):sqrt(), 2 * i)
equal(complex(-1):conj():arg(), math.pi)
equal(z:sqrt(), complex(2, 1))

--- text
equal(tostring(z:conj()), "3 - 4i")
equal(tostring(-complex(0)), "0 + 0i")

--- mistakes
fails("no order", function() return z < i end)
fails("the right side of * must be a number or a complex number", function() return z * "a" end)
fails("z:exp()", function() return math.exp(z) end)
fails("never changes", function() z.re = 1 end)
