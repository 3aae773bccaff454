local expect = require("expect")
local equal, fails = expect.equal, expect.error

local function drawn(fig)
  fig:save("drawn.svg")
  local file = assert(io.open("drawn.svg"))
  local text = file:read("*a")
  file:close()
  return text
end
local square = { x = { -1, 1 }, y = { -1, 1 } }
local function sampled(fn) return data.matrix(5, 5, function(i, j) return fn((j - 3) / 2, (i - 3) / 2) end) end

--- a matrix is its list of rows, and has a row for each y
local rows = { { 1, 2, 3 }, { 4, 5, 7 } }
equal(drawn(plot.heatmap(data.matrix(rows))), drawn(plot.heatmap(rows)))
equal(drawn(plot.contour(data.matrix(rows))), drawn(plot.contour(rows)))
local function bowl(x, y) return x * x + y / 2 end
equal(drawn(plot.contour(sampled(bowl), square)), drawn(plot.contour(bowl, { x = square.x, y = square.y, samples = 5 })))

--- streamlines take a function or two matrices
local dx, dy = sampled(function() return 2 end), sampled(function() return 1 end)
local uniform = drawn(plot.streamlines(dx, dy, square))
equal(drawn(plot.streamlines(function() return 2, 1 end, square)), uniform)
equal(drawn(plot.figure{}:streamlines(function() return vec(2, 1) end, square)), uniform)
assert(drawn(plot.streamlines(dy, dx, square)) ~= uniform)

--- a field's function is called only within its ranges
plot.streamlines(function(x, y)
  assert(math.abs(x) <= 1 and math.abs(y) <= 1)
  return 1 + y * y, x
end, square)

--- a colour bar and a right axis are named
local fig = plot.contour(math.max, { x = square.x, y = square.y, colormap = "heat", label = "height", y2label = "power" })
local text = drawn(fig:line({ 0, 1 }, { 100, 700 }, { axis = "right", label = "motor" }))
assert(text:find(">height<") and text:find(">power<") and text:find(">motor %(right%)<") and text:find(">700<"))

--- errors in x may stand alone
equal(drawn(plot.errorbars({ 1, 2 }, { 3, 4 }, { xerr = 0.5 })), drawn(plot.errorbars({ 1, 2 }, { 3, 4 }, nil, { xerr = { 0.5, 0.5 } })))

--- mistakes
fails("xerr", function() return plot.errorbars({ 1 }, { 1 }) end)
fails("negative", function() return plot.errorbars({ 1 }, { 1 }, 1, { xerr = -1 }) end)
fails("length", function() return plot.errorbars({ 1, 2 }, { 1, 2 }, 1, { xerr = { 1 } }) end)
fails("choose from left, right", function() return plot.line({ 1 }, { 1 }, { axis = "top" }) end)
fails("2 rows and 2 columns", function() return plot.contour{ { 1, 2 } } end)
fails("same length", function() return plot.contour{ { 1, 2 }, { 1 } } end)
fails("such as { 0.5 }", function() return plot.contour({ { 1, 2 }, { 3, 4 } }, { levels = 0.5 }) end)
fails("NaN", function() return plot.contour({ { 1, 2 }, { 3, 4 } }, { levels = { 0 / 0 } }) end)
fails("too rough", function() return plot.contour(data.matrix(300, 300, function(i, j) return (i + j) % 2 end)) end)
fails("a matrix for each component", function() return plot.streamlines(sampled(math.max), square) end)
fails("5 × 5 and 2 × 2", function() return plot.streamlines(sampled(math.max), { { 1, 2 }, { 3, 4 } }) end)
fails("NaN", function() return plot.streamlines(function() return 0 / 0, 0 end, square) end)
