local expect = require("expect")
local equal, near, fails = expect.equal, expect.near, expect.error

--- roots
near(data.root(math.cos, 0, 3), math.pi / 2, 1e-15)
fails("data.root: the function must change sign", function() data.root(math.cos, 2, 4) end)
fails("a pole, not a root", function() data.root(math.tan, 1, 2) end)
data.root(function() end, 0, 1) -- error: the result of the function given to data.root must be a number, not nil

--- a minimum has the form of its guess
local best, least = data.minimize(function(x) return (x - 3) ^ 2 + 1 end, 0)
near(best, 3, 1e-7)
near(least, 1, 1e-14)
near(data.minimize(function(p) return (p[1] - 1) ^ 2 + (p[2] + p[1]) ^ 2 end, { 0, 0 })[2], -1, 1e-7)
near(data.minimize(function(p) return (p.k - 2) ^ 2 + p.c ^ 2 end, { k = 1, c = 1 }).k, 2, 1e-7)
equal(expect.logged(), "")

--- no minimum
fails("did not converge", function() data.minimize(function(x) return x ^ 3 end, -1) end)
fails("guess must be", function() data.minimize(math.abs, {}) end)
data.minimize(function(p) return 1 + p.k ^ 2 end, { k = 1, unused = 1 })
expect.contains(expect.logged(), "flat in unused")
data.minimize(function(x) return x > 1 and error("too far") or -x end, 0) -- error: too far

--- a line skips missing pairs
local slope, intercept = data.linefit({ 1, 2, 3, 4 }, { 5, 0 / 0, 9, 11 })
near(slope, 2, 1e-14)
near(intercept, 3, 1e-14)
expect.contains(expect.logged(), "skipped 1 of 4")
data.linefit({ 1, 2 }, { 1, 2, 3 }) -- error: data.linefit: the two series differ in length: 2 and 3

--- a spectrum
local t = data.linspace(0, 10.08, 1009)
local spectrum = data.spectrum(t, 7 + 3 * (2 * math.pi * t * 50 / 10.09):map(math.sin))
near(spectrum.frequency[51], 50 / 10.09, 1e-12)
near(spectrum.power[51], 4.5, 1e-10)
near(spectrum.power:sum(), 4.5, 1e-10)

--- a spectrum of times that are too coarse
local fine = data.linspace(0, 9.99, 1000)
data.spectrum(fine:map(math.floor), (20 * fine):map(math.sin))
expect.contains(expect.logged(), "mostly among samples at the same time")

--- peaks
equal(data.peaks({ 0, 9, 8, 9, 0 }, { prominence = 5 }).x, data.array{ 3 })
equal(data.peaks{ 0, 2, 0, 1, 0.9, 3, 0.9 }.index, data.array{ 2, 4, 6 })
equal(data.peaks(data.linspace(0, 60, 7), { 0, 2, 0, 1, 0.9, 3, 0.9 }, { prominence = 1 }).x, data.array{ 10, 50 })
equal(#data.peaks{ 1, 2, 3 }.x, 0)

--- unwrapping
near(data.unwrap{ 3, -3 }[2], 2 * math.pi - 3, 1e-15)
equal(data.unwrap({ 350, 10 }, 360), data.array{ 350, 370 })

--- with one array, the options of peaks come second
assert(#data.peaks({ 1, 3, 1, 1.1, 1 }, { prominence = 1 }) == 1 and #data.peaks({ 1, 3, 1, 1.1, 1 }, nil, { prominence = 1 }) == 1)
