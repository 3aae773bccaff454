local expect = require("expect")
local equal, fails = expect.equal, expect.error

--- every combination, in the order written
local t = sim.sweep{
  over = { name = { "b", "a" }, k = data.linspace(1, 3, 3) },
  run = function(p) return { z = p.name .. p.k, even = p.k == 2, late = p.k > 1 and p.k or nil } end,
}
equal(table.concat(t:names(), " "), "name k z even late")
equal(table.concat(t.z, " "), "b1 b2 b3 a1 a2 a3")
equal(t.even, data.array{ 0, 1, 0, 0, 1, 0 })
equal(tostring(t.late), "array{nan, 2, 3, nan, 2, 3}")

--- each repeat has a seed that gives it again
local function draw() return { x = math.random(), model = sim.world{}.seed } end
local runs = sim.sweep{ over = { k = { 1, 2 } }, repeats = 3, run = draw }
equal(table.concat(runs:names(), " "), "k seed x model")
equal(runs.k, data.array{ 1, 1, 1, 2, 2, 2 })
local seen = {}
for row = 1, #runs do
  assert(not seen[runs.x[row]])
  seen[runs.x[row]] = true
  math.randomseed(runs.seed[row])
  local again = draw()
  equal(again.x, runs.x[row])
  equal(again.model, runs.model[row])
end
equal(expect.logged(), "")

--- repeats that all agree
sim.sweep{ repeats = 2, run = function() return { x = 1 } end }
expect.contains(expect.logged(), "every repeat gave the same results")

--- a column of text and numbers loses neither
local cells = { 1 / 3, "none", nil, true }
local mixed = sim.sweep{ over = { k = { 1, 2, 3, 4 } }, run = function(p) return { y = cells[p.k] } end }
equal(table.concat(mixed.y, "|"), "0.3333333333333333|none||1")
expect.contains(expect.logged(), "y is text in one case")

--- mistakes name the case
local function sweep(run) return function() sim.sweep{ over = { k = { 1, 2 }, way = { "up" } }, run = run } end end
fails('in the case k = 2, way = "up"', sweep(function(p) return { y = p.k < 2 or error("boom") } end))
fails("a table of named results", sweep(function(p) return p.k end))
fails("the name of a parameter", sweep(function() return { k = 7 } end))
fails("nothing to vary", function() sim.sweep{ run = print } end)
sim.sweep{ over = { k = {} }, run = print } -- error: over.k must be an array, or a list of one or more
