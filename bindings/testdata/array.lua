local expect = require("expect")
local equal, near, fails, array = expect.equal, expect.near, expect.error, data.array
local a = array{ 1, 2, 4 }

--- arithmetic
equal(a + a, array{ 2, 4, 8 })
equal(1 - a, array{ 0, -1, -3 })
equal(a * { 3, 2, 1 }, array{ 3, 4, 4 })
equal(4 / a, array{ 4, 2, 1 })
equal(a ^ 2, array{ 1, 4, 16 })
equal(2 ^ a, array{ 2, 4, 16 })
equal(-a % 3, array{ 2, 1, 2 })
equal((-a):abs(), a)
equal(a:map(function(x) return x + 1 end), a + 1)
equal(#(array{} * 2), 0)

--- indexing
equal(#a, 3)
equal(a[3], a:last())
local seen = {}
for i, x in ipairs(a) do seen[i] = x end
equal(array(seen), a)
equal(a:slice(2), array{ 2, 4 })
equal(a:slice(1, -2), array{ 1, 2 })
equal(#a:slice(4), 0)

--- spacing
equal(data.linspace(0, 1, 11)[4], 0.3)
equal(data.logspace(1e-3, 1e3, 7), array{ 1e-3, 1e-2, 0.1, 1, 10, 100, 1000 })

--- statistics skip what is missing, with one warning for each line
near(array{ 2, 4, 4, 4, 5, 5, 7, 9 }:std(), math.sqrt(32 / 7), 1e-15)
equal(a:min() + a:max() + a:sum(), 12)
equal(expect.logged(), "")
for _ = 1, 3 do equal(array{ 1, 0 / 0, 3 }:mean(), 2) end
equal(expect.logged(), "warning: array.lua:35: Array:mean skipped 1 of 3 values that are missing (NaN)\n")

--- arithmetic gives the digits that Lua's own does
for _, x in ipairs{ 1 + 1e-9, 1, -7.5 } do
  equal((array{ math.abs(x) } ^ 1e9)[1], math.abs(x) ^ 1e9)
  equal((array{ x } % 0.1)[1], x % 0.1)
  equal((array{ x } % -2)[1], x % -2)
end

--- text
equal(tostring(a), "array{1, 2, 4}")
equal(tostring(data.linspace(1, 100, 100)), "array{1, 2, 3, 4, 5, …, 96, 97, 98, 99, 100} (100 values)")

--- mistakes
fails("index 0 is out of range: this Array runs from 1 to 3", function() return a[0] end)
fails("index 4 is out of range", function() return a[4] end)
fails("whole number, not 1.5", function() return a[1.5] end)
fails("cannot be changed", function() a[1] = 0 end)
fails("differ in length: 3 and 2", function() return a + { 1, 2 } end)
fails("right side of *", function() return a * vec(1, 2) end)
fails('values[2] must be a number, not "2"', function() return array{ 1, "2" } end)
fails("values[2] must be a number, not nil", function() return array{ 1, nil, 3 } end)
fails("must be a number, not nil", function() return a:map(function() end) end)
fails("cannot take 0 to 2", function() return a:slice(0, 2) end)
fails("needs 2 or more values", function() return array{ 1 }:std() end)
fails("needs 1 or more values", function() return array{ 0 / 0 }:max() end)
fails("needs 1 or more values", function() return array{ 0 / 0 }:sum() end)
fails("empty", function() return array{}:last() end)
fails("n must be", function() return data.linspace(0, 1, 1e12) end)
fails("n must be", function() return data.linspace(0, 1, 0.1) end)
fails("a must be a positive end value, such as 1e-3, not -3", function() return data.logspace(-3, 0, 4) end)

--- an error in a mapped function keeps its own line
a:map(function()
  error("inside") -- error: inside
end)

--- the remainder is the same for numbers, arrays and strings
equal((data.array{ 1 } % 0.1)[1], 1 % 0.1)
equal("1" % 0.1, 1 % 0.1)
fails("compare an Array with a number", function() return data.array{ 1 } < 2 end)

--- order statistics and running sums
local b = array{ 3, 9, 0 / 0, 1, 9, 4 }
equal(a:median(), 2)
equal(array{ 1e308, 1.5e308 }:median(), 1.25e308)
equal(b:median(), 4)
equal(b:argmax(), 2)
equal(b:argmin(), 4)
equal(tostring(b:cumsum()), "array{3, 12, nan, 13, 22, 26}")
expect.contains(expect.logged(), "Array:cumsum skipped 1 of 6")
equal(tostring(b:sort()), "array{1, 3, 4, 9, 9, nan}")
equal(b[1], 3)
equal(array{ 1e16, 1, 1, -1e16 }:cumsum():last(), 2)
equal(a:diff(), array{ 1, 2 })
equal(#array{}:diff(), 0)
fails("needs 1 or more values", function() return array{}:argmax() end)

--- joining and choosing leave the original alone
equal(a:slice(1, 2):concat{ 7 }, array{ 1, 2, 7 })
equal(a[3], 4)
equal(a:dot{ 1, 1, 2 }, 11)
equal(a:filter(function(x) if x > 1 then return true end end), array{ 2, 4 })
fails("differ in length: 3 and 2", function() return a:dot{ 1, 2 } end)
fails("must be true or false, not 1", function() return a:filter(function(x) return x % 2 end) end)

--- the functions of math give an array the digits that they give a number
local x = array{ 0.25, 0.5, 0.75 }
for name in ("abs acos asin atan ceil cos cosh deg exp floor frexp log log10 modf rad sin sinh sqrt tan tanh"):gmatch("%w+") do
  equal(math[name](x), x:map(math[name]))
end
equal(select(2, math.modf(x + 1)), x)
equal(select(2, math.frexp(a)), array{ 1, 2, 3 })
equal(math.log(a, 2), array{ 0, 1, 2 })
equal(math.atan2(1, a)[2], math.atan2(1, 2))
fails("differ in length", function() return math.atan2(a, array{ 1 }) end)
fails("a:max()", function() return math.max(a) end)
