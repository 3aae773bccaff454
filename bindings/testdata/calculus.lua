local expect = require("expect")
local equal, near, fails, array = expect.equal, expect.near, expect.error, data.array
local huge, nan = math.huge, 0 / 0

--- integrals nest
local function slice(x) return data.integrate(function(y) return math.exp(-x * x - y * y) end, 0, huge) end
near(data.integrate(slice, 0, 27.4), math.pi / 4, 1e-12) -- the last slices underflow to 0, which brings no warning
equal(data.integrate(error, 2, 2), 0)

--- a function that seems to be zero everywhere brings a warning
data.integrate(function() return 0 end, 0, huge) -- warning: data.integrate: the function was 0 at all

--- an error in the function keeps its own line
data.integrate(function()
  error("inside") -- error: inside
end, 0, 1)

--- samples are integrated along their path
equal(data.integrate({ 3, 1, 0 }, { 2, 2, 0 }), -5)
equal(data.integrate({ 1, 3, 3, 1, 1 }, { 5, 5, 2, 2, 5 }), 6)
data.integrate({ 0, 2, 1 }, { 1, 1, 1 }) -- warning: data.integrate: x both rises and falls

--- derivatives
equal(data.derivative({ 3, 1, 0 }, { 9, 1, 0 }), array{ 6, 2, 0 })
equal(data.derivative({ 0, 2 }, { 1, 2 }), array{ 0.5, 0.5 })
equal(tostring(data.derivative({ 0, 1, 2, 3 }, { 0, 1, nan, 9 })), "array{0, 2, nan, 6}") -- warning: data.derivative skipped 1 of 4

--- interpolation
local line = data.interpolate({ 0.3, 0.1, 0 }, { 0, 4, 0 })
equal(line(0.05), 2)
equal(line{ 0.1, 0.1 + 0.2 }, array{ 4, 0 })
near(data.interpolate({ 0, 1, 3 }, { 0, 1, 9 }, { method = "spline" })(2), 4, 1e-15)
fails("cannot interpolate at 0.4, since the data run from 0 to 0.3", function() return line(0.4) end)

--- transforms
local re, im = data.fft{ 0, 1, 0, -1 }
equal(re:concat(im), array{ 0, 0, 0, 0, 0, -2, 0, 2 })
equal(data.ifft(re, im), array{ 0, 1, 0, -1 })
equal(data.fft(data.matrix{ { 1, 2 }, { 3, 4 } }), data.matrix{ { 10, -2 }, { -4, 0 } })

--- a window shows a weak tone beside a strong one, on even and uneven times
local even = data.linspace(0, 10, 2000)
for _, t in ipairs{ even, even + 1e-6 * math.sin(even) } do
  local y = 4 + math.cos(2 * math.pi * 3.53 * t) + 1e-3 * math.cos(2 * math.pi * 9 * t)
  local spectrum = data.spectrum(t, y, { window = "hann" })
  near(spectrum.power:sum(), ((y - y:mean()) ^ 2):mean(), 1e-14)
  near(spectrum:between("frequency", 8.6, 9.4).power:sum(), 5e-7, 1e-8)
end

--- mistakes
fails("diverges towards 0", function() return data.integrate(function(x) return 1 / x end, 0, 1) end)
fails("data.integrate(fn, a, b)", function() return data.integrate(math.sin, 0) end)
fails("data.integrate(x, y)", function() return data.integrate({ 1, 2 }, { 1, 2 }, 3) end)
fails("b must be a number, or ±math.huge", function() return data.integrate(math.sin, 0, nan) end)
fails("is a return missing?", function() return data.integrate(function() end, 0, 1) end)
fails("differ in length", function() return data.integrate({ 1, 2 }, { 1 }) end)
fails("x[2] is 1 and x[3] is 1", function() return data.derivative({ 0, 1, 1 }, { 1, 2, 3 }) end)
fails("needs 2 or more points", function() return data.interpolate({ 1 }, { 1 }) end)
fails("needs 1 or more values", function() return data.fft{} end)
fails("value 2 is missing", function() return data.fft{ 1, nan } end)
fails("of one size", function() return data.ifft({ 1, 2 }, { 1 }) end)
fails("window cannot be", function() return data.spectrum({ 1, 2 }, { 1, 2 }, { window = "han" }) end)
