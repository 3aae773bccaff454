local expect = require("expect")
local equal = expect.equal
local glider = "bo$2bo$3o!"

local function listing(grid)
  local cells = {}
  for x, y, value in grid:cells() do cells[#cells + 1] = x .. "," .. y .. "=" .. value end
  return table.concat(cells, " ")
end

--- options read back
local grid = sim.grid{ width = 5, height = 4, edges = "dead", rule = "13/1", neighborhood = "von_neumann", palette = "heat" }
equal(tostring(grid), "Grid (t = 0, dt = 1) B1/S13V, 5 × 4, 0 not zero")
equal(table.concat({ grid.width, grid.height, grid.edges, grid.update, grid.palette }, " "), "5 4 dead synchronous heat")
equal(sim.grid{}.width, nil)
equal(sim.grid{ rule = 30 }.rule, 30)
equal(sim.grid{ rule = "B2/S34H" }.neighborhood, "hexagonal")
equal(sim.grid{ rule = "B3/S23:P7,6" }.height, 6)
equal(sim.grid{ rule = "B3/S23:P7,6" }.edges, "dead")

--- cells hold any number until a rule objects
local grid = sim.grid{ width = 3, height = 3 }
grid:set(1, 1, 1)
grid:set(2, 3, 2.5)
equal(grid:sum(), 3.5)
equal(grid:count() .. grid:count(0) .. grid:count(2.5), "271")
expect.error("cell (2, 3) holds 2.5", function() grid:step() end)
equal(listing(grid), "1,1=1 2,3=2.5")
grid:set(2, 3, 0)
grid:step()
equal(grid:bounds(), nil)

--- what a rule sees
for edges, want in pairs{ wrap = "1 2 180 0 14 31", dead = "1 2 108 3 0 31" } do
  local seen
  local grid = sim.grid{ width = 4, height = 3, edges = edges, rule = function(cell, n)
    if cell == 21 then seen = table.concat({ n.x, n.y, n.sum, n:count(0), n:at(-1, -1), n:at(0, 1) }, " ") end
    return cell
  end }
  grid:fill(function(x, y) return 10 * y + x end)
  grid:step()
  equal(seen, want)
end

--- a row's cells have two neighbours
local row = sim.grid{ width = 5, rule = function(_, n) return n.sum end }
row:set(1, 1, 1)
row:step()
equal(listing(row), "2,1=1 5,1=1")

--- a function on the unbounded plane
local grid = sim.grid{ rule = function(cell, n) return (n.sum == 3 or cell == 1 and n.sum == 2) and 1 or 0 end }
grid:place(glider, -1e12, 5)
grid:step(8)
equal(table.concat({ grid:bounds() }, " "), "-999999999998 7 -999999999996 9")
grid.rule = function() return 1 end
expect.error("would fill an unbounded grid", function() grid:step() end)
grid.rule = function(_, n) return n:at(2, 0) end
expect.error("only the eight cells", function() grid:step() end)
equal(grid:count(), 5)

--- a model's seed decides its run, and reset repeats it
local function run(seed)
  local grid = sim.grid{ width = 9, height = 9, update = "random", seed = seed, rule = function(cell) return cell + math.random(3) end }
  grid:fill(0.5)
  math.random()
  grid:step(2)
  local first = listing(grid)
  grid:reset()
  grid:step(2)
  equal(listing(grid), first)
  return first
end
equal(run(4), run(4))
equal(run(4) == run(5), false)

--- recordings and events
local grid = sim.grid{}
grid:place("3o!")
local log = grid:record{ width = function() local left, _, right = grid:bounds() return right - left + 1 end }
grid:at(3, function() grid:clear() grid:place("2o$2o!") end)
grid:at(4, function() grid:stop() end)
grid:run(10)
equal(tostring(log.width), tostring(data.array{ 3, 1, 3, 2, 2 }))
grid:reset()
equal(listing(grid), "1,1=1 2,1=1 3,1=1")

--- a failing rule names the cell and changes nothing
for _, update in ipairs{ "synchronous", "random" } do
  for result, want in pairs{ [false] = "returned false for cell (2, 3)", one = '"one"', [1 / 0] = "division by zero" } do
    local grid = sim.grid{ width = 4, height = 4, update = update, rule = function(cell, n)
      if n.x == 2 and n.y == 3 then return result end
      return cell + 1
    end }
    local before
    grid:on("update", function() before = listing(grid) end)
    expect.error(want, function() grid:step(50) end)
    equal(listing(grid), before)
  end
end

--- a rule that returns nothing
local grid = sim.grid{ width = 4, height = 4 }
grid.rule = function(_, n) -- error: the rule returned nothing for cell (3, 1)
  if n.x < 3 then return 0 end
end
grid:step()

--- an error inside a rule
sim.grid{ width = 4, height = 4, rule = function(cell, n)
  return n.y == 2 and cell + {} or 0 -- error: at cell (1, 2)
end }:step()

--- slips inside a rule
local grid, kept = sim.grid{ width = 3, height = 3 }, nil
for want, rule in pairs{
  ['did you mean "sum"'] = function(_, n) return n.summ end,
  ["with a colon"] = function(_, n) return n.count(1) end,
  ["needs the value to count"] = function(_, n) return n:count() end,
  ["dx must be a whole number"] = function(_, n) return n:at(0.5, 0) end,
  ["a rule cannot change the grid"] = function(_, n) kept = n grid:set(1, 1, 1) end,
} do
  grid.rule = rule
  expect.error(want, function() grid:step() end)
end
expect.error("only while the rule runs", function() kept:at(0, 0) end)

--- a failing fill changes nothing
local grid = sim.grid{ width = 3, height = 3 }
grid:set(1, 1, 4)
expect.error("returned nothing for cell (1, 2)", function() grid:fill(function(_, y) if y == 1 then return 1 end end) end)
equal(listing(grid), "1,1=4")

--- bad grids
for want, options in pairs{
  ["a height needs a width"] = { height = 3 },
  ["give both a width and a height"] = { width = 30 },
  ["width must be"] = { width = 0, height = 3 },
  ["1000000 × 1000000 is too large"] = { width = 1e6, height = 1e6 },
  ["is too large: the most"] = { width = 2 ^ 40, height = 2 ^ 40 },
  ["anything but a synchronous two-state rule"] = { width = 1e4, height = 1e4, rule = print },
  ['"B3/X23" is malformed'] = { rule = "B3/X23" },
  ["a Wolfram number from 0 to 255"] = { width = 9, rule = 256 },
  ["is for a grid of one row"] = { width = 9, height = 9, rule = 30 },
  ["would fill an unbounded grid"] = { rule = "B0/S8" },
  ["a cell has only 4"] = { rule = "B5/S", neighborhood = "von_neumann" },
  ["give just one"] = { rule = "B2/SH", neighborhood = "von_neumann" },
  ["other than the grid's"] = { width = 5, height = 5, rule = "B3/S23:T9,9" },
  ["a random update"] = { update = "random" },
  ["unknown colour"] = { palette = { "white", "blak" } },
  ["viridis"] = { palette = "virdis" },
} do
  expect.error(want, function() sim.grid(options) end)
end

--- bad cells
local grid = sim.grid{ width = 4, height = 3 }
expect.error("cell (0, 1) is outside the grid, where x runs from 1 to 4", function() grid:get(0, 1) end)
expect.error("cell (1, 4) is outside", function() grid:set(1, 4, 1) end)
expect.error("whole number", function() grid:get(1.5, 1) end)
expect.error("finite", function() grid:set(1, 1, 0 / 0) end)
expect.error("a density from 0 to 1", function() grid:fill(30) end)
expect.error("cannot be filled", function() sim.grid{}:fill(0.5) end)
expect.error("infinitely many", function() sim.grid{}:count(0) end)

--- placing
local torus, walled = sim.grid{ width = 4, height = 4 }, sim.grid{ width = 4, height = 4, edges = "dead" }
torus:place("2o$o!", 4, 4)
equal(listing(torus), "4,1=1 1,4=1 4,4=1")
expect.error("does not fit there", function() walled:place("2o$o!", 4, 4) end)
expect.error("too large for a grid of 4 × 4", function() torus:place("5o!") end)
expect.error("both x and y", function() walled:place("o!", 1) end)
expect.error("call load", function() walled:place("gun.rle") end)
expect.error('line 1: the rule "LifeHistory"', function() walled:place("x = 1, y = 1, rule = LifeHistory\nA!") end)
equal(walled:count(), 0)
walled:place("x = 1, y = 1, rule = 23/3\no!")
equal(expect.logged(), "")
walled:place("x = 1, y = 1, rule = B36/S23\no!")
expect.contains(expect.logged(), "the grid keeps its B3/S23")

--- a file gives what the script has not
local source = sim.grid{ width = 9, height = 7, edges = "dead", rule = "B36/S23" }
source:place(glider, 2, 3)
source:export("a.rle.gz")
local function loaded(options)
  local grid = sim.grid(options)
  grid:load("a.rle.gz")
  return table.concat({ grid.rule, grid.width, grid.edges, grid:count() }, " "), grid
end
local text, copy = loaded{}
equal(text, "B36/S23 9 dead 5")
equal(listing(copy), listing(source))
equal(loaded{ rule = "B2/S" }, "B2/S 9 dead 5")
equal(loaded{ width = 20, height = 20, edges = "wrap" }, "B36/S23 20 wrap 5")
expect.error("a.rle.gz: the pattern is 3 × 3", function() loaded{ width = 2, height = 2 } end)
expect.error("missing.rle", function() copy:load("missing.rle") end)
expect.error("this writes RLE", function() copy:export("a.png") end)
copy:set(1, 1, 0.5)
expect.error("cell (1, 1) holds 0.5", function() copy:export("a.rle.gz") end)
equal(loaded{}, text)

--- an export runs the same in Golly, or is refused
for reason, options in pairs{
  ["its rule is a function"] = { width = 5, height = 5, rule = function(cell) return cell end },
  ["random order"] = { width = 5, height = 5, update = "random" },
  ["B03/S23 brings empty space to life"] = { width = 5, height = 5, rule = "B03/S23" },
  ["23/03/4 brings empty space to life"] = { width = 5, height = 5, rule = "23/03/4" },
  ["W31 brings empty space to life"] = { width = 5, rule = 31 },
} do
  local grid, copy = sim.grid(options), sim.grid(options)
  grid:set(2, 1, 1)
  expect.error(reason, function() grid:export("a.rle") end)
  grid:export("a.rle", { rule = false })
  copy:load("a.rle")
  equal(copy:get(2, 1), 1)
end
local life = sim.grid{}
life:set(3, 4, 2)
expect.error("cell (3, 4) is in state 2, which the rule B3/S23 lacks", function() life:export("a.rle") end)

--- a row has endless height in a file, since Golly draws its generations below it
local row = sim.grid{ width = 9, rule = 90 }
row:set(5, 1, 1)
row:export("row.rle")
expect.contains(io.open("row.rle"):read("*a"), "rule = W90:T9,0\n")
io.open("older.rle", "w"):write("x = 1, y = 1, rule = W90:T9,1\no!"):close()
for _, name in ipairs{ "row.rle", "older.rle" } do
  local copy = sim.grid{}
  copy:load(name)
  equal(table.concat({ copy.width, copy.height, copy:get(5, 1) }, " "), "9 1 1")
end

--- fields
local field = sim.field{ width = 9, height = 9, diffusion = 0.8, evaporation = 0.5 }
field:add(5, 5, 10)
field:add(vec(5, 5), 10)
field:step()
expect.near(field:get(5, 5), 2, 1e-12)
expect.near(field:sample(5.5, 5), 1.5, 1e-12)
expect.near(field:sample{ 6.5, 5 }, 0.5, 1e-12)
expect.near(field:gradient(vec(6, 5)), vec(-1, 0), 1e-12)
expect.near(field:gradient(5, 4), vec(0, 1), 1e-12)
field:reset()
equal(listing(field), "5,5=20")
expect.error("x, y and the amount", function() field:add(1, 2) end)
expect.error("x, y or as one vec", function() field:sample(1) end)
expect.error("finite", function() field:sample(0 / 0, 1) end)
expect.error("diffusion", function() field.diffusion = 1.5 end)
expect.error("needs a width and a height", function() sim.field{} end)
expect.error("too large", function() sim.field{ width = 1e5, height = 1e5 } end)

--- pictures
local grid = sim.grid{ width = 4, height = 4, palette = { "white", "red" } }
grid:set(1, 1, 7)
grid:draw():save("odd.png")
expect.contains(expect.logged(), "no colour for some values, such as 7")
expect.error("holds no cell", function() grid:draw{ region = { 9, 9, 12, 12 } } end)
expect.error("limits are for a colour map", function() grid:draw{ limits = { 0, 1 } } end)
expect.error("states has 3 names", function() grid:draw{ states = { "a", "b", "c" } } end)
local far = sim.grid{}
far:draw():save("empty.svg")
far:place(glider, 1e14, 1e14)
far:draw():save("far.png")
far:place(glider, -1e14, 1)
far:draw():save("apart.png")
equal(expect.logged(), "")

--- a caught error names the cell
local grid = sim.grid{ width = 3, height = 2, rule = function(cell, n) return n.x == 2 and cell + {} or 0 end }
expect.error("a table value, at cell (2, 1)", function() grid:step() end)

--- a Wolfram number may come as text
equal(sim.grid{ rule = "30" }.rule, 30)
equal(sim.grid{ rule = "Rule 110" }.rule, 110)
expect.error("from 0 to 255", function() sim.grid{ rule = "256" } end)

--- a refusal offers only what would work
expect.error("a field needs a width and a height", function() sim.field{ width = 9 } end)
expect.error("rows of . and O", function() sim.grid{}:place(".#.\n###") end)
