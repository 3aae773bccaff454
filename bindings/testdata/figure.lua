local expect = require("expect")
local equal, contains, fails = expect.equal, expect.contains, expect.error
local x, y = { 1, 2, 3 }, { 1, 4, 9 }

local function drawn(fig)
  fig:show()
  return expect.printed()
end

local function read(name)
  local file = assert(io.open(name, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

--- every method returns its figure
local fig = plot.figure{}
equal(fig:line(x, y):scatter(x, y):errorbars(x, y, 0.5):curve(math.sin, 0, 1):band(x, 0, y):hist(y):bars(x, y), fig)
equal(fig:heatmap{ x, y }:arrows(0, 0, 1, 1):hline(1):vline(2):text(1, 2, "here"):save("all.png"), fig)
equal(fig == plot.figure{}, false)

--- the ending chooses the format
plot.line(x, y, { size = { 320, 256 } }):save("a.png"):save("a.SVG"):save("a.pdf")
equal(read("a.png"):sub(13, 24), "IHDR\0\0\1\64\0\0\1\0")
contains(read("a.SVG"), "<svg")
equal(read("a.pdf"):sub(1, 5), "%PDF-")
fails('.png, .svg or .pdf; got "a.gif"', function() plot.line(x, y):save("a.gif") end)
equal(io.open("a.gif"), nil)

--- what is left out is a warning
plot.figure{ ylog = true }:line(x, { 0, 0 / 0, 1 }):save("gaps.png")
local log = expect.logged()
contains(log, "gaps.png: 1 point left out (NaN or infinite)")
contains(log, "gaps.png: 1 point left out (zero or negative on a log axis)")

--- options are fields
local options = plot.line(x, y, { title = "Squares", xlim = { 0, 5 }, size = 4,
  label = 0.1, color = { 1, 0, 0 }, dash = "--" })
equal(tostring(options), 'Figure "Squares"')
equal(options.xlim[2], 5)
equal(options.size[1], 800)
equal(options.grid, true)
fails("xlim must be above zero on a log axis", function() options.xlog = true end)
equal(options.xlog, false)
options.xlim, options.ylim, options.ylabel = nil, { nil, 100 }, "area"
equal(options.xlim, nil)
equal(options.ylim[1], nil)
contains(drawn(options), "area\n100 ┤")
contains(drawn(options), " 0.1\n")
options.legend = false
equal(drawn(options):find(" 0.1\n"), nil)

--- one array is drawn against its indices
equal(drawn(plot.line(y, { title = "T" })), drawn(plot.line(x, y, { title = "T" })))
equal(drawn(plot.errorbars(x, y, 2)), drawn(plot.errorbars(x, y, { 2, 2, 2 })))

--- panels
local both = plot.panels{ plot.line(x, y), plot.line({ 5, 9 }, { 0, 1 }), share_x = true,
  heights = { 2, 1 }, title = "Both" }
both.xlabel = "time"
local text = drawn(both)
contains(text, "Both\n")
equal(select(2, text:gsub("time", "")), 1)
fails("heights has length 2", function() return plot.panels{ both, heights = { 1, 2 } } end)
fails("must be a Figure", function() return plot.panels{ both, 5 } end)

--- a direction is two numbers, a vec or a slope
local range = { x = { -1, 1 }, y = { -1, 1 } }
local field = drawn(plot.arrows(function(a) return 1, a end, range))
equal(drawn(plot.arrows(function(a) return vec(1, a) end, range)), field)
equal(drawn(plot.figure{ xlim = { -1, 1 }, ylim = { -1, 1 } }:arrows(function(a) return a end)), field)
fails("add x = { first, last }", function() return plot.heatmap(math.max) end)
fails("arrows(x, y, dx, dy)", function() return plot.arrows(x, y) end)

--- a function that fails adds nothing
local kept = plot.line(x, y)
local before = drawn(kept)
fails("no value here", function() kept:curve(function(a) return a < 5 and a or error("no value here") end, 0, 9) end)
fails("must be a number, not nil", function() kept:curve(function() end, 0, 9) end)
equal(drawn(kept), before)

--- an error in a plotted function names its line
plot.curve(function(a)
  return a + {} -- error: arithmetic
end, 0, 1)

--- tables
local t = data.table{ t = x, height = y, name = { "a", "b", "c" }, speed = { 3, 2, 1 } }
equal(drawn(t:plot()), drawn(plot.line(x, y, { label = "height", xlabel = "t" }):line(x, t.speed, { label = "speed" })))
equal(drawn(t:plot{ x = 4, y = "height", kind = "scatter" }),
  drawn(plot.scatter(t.speed, y, { xlabel = "speed", ylabel = "height" })))
equal(drawn(t:plot{ x = "name", y = { "t" } }), drawn(plot.bars(t.name, x, { xlabel = "name", ylabel = "t" })))
equal(drawn(data.table{ v = y }:plot()), drawn(plot.line(y, { xlabel = "row", ylabel = "v" })))
fails('did you mean "height"', function() return t:plot{ y = "hieght" } end)
fails("holds text", function() return t:plot{ y = "name" } end)

--- mistakes
fails("same length, but have 3 and 2", function() return plot.line(x, { 1, 2 }) end)
fails("length", function() return plot.bars({ "a" }, y) end)
fails("length", function() return plot.errorbars(x, y, { 1 }) end)
fails("length", function() return plot.heatmap{ x, { 1 } } end)
fails('did you mean "label"', function() return plot.line(x, y, { lable = "a" }) end)
fails('did you mean "label"', function() return plot.line(y, { lable = "a" }) end)
fails('did you mean "purple"', function() return plot.line(x, y, { color = "purpel" }) end)
fails("from 0 to 1", function() return plot.line(x, y, { color = { 255, 0, 0 } }) end)
fails('did you mean "dashed"', function() return plot.line(x, y, { dash = "dahsed" }) end)
fails("from 100 to 8000", function() return plot.figure{ size = { 8, 6 } } end)
fails("two different numbers", function() return plot.figure{ xlim = { 1, 1 } } end)
fails("above zero", function() return plot.curve(math.sin, 0, 1, { xlog = true }) end)

--- TeX reads the same between quotes and between long brackets
-- Lua 5.1 accepts these escapes and luacheck does not, so they are compiled from a string.
local labels = loadstring([[return { title = "$\omega^2 = \frac{\alpha\beta}{\rho\nu}$", ylabel = "$\vec v\cdot\hat\theta$" }]])()
local quoted = plot.line(x, y, labels)
quoted:save("quoted.png")
plot.line(x, y, { title = [[$\omega^2 = \frac{\alpha\beta}{\rho\nu}$]], ylabel = [[$\vec v\cdot\hat\theta$]] })
  :save("long.png")
equal(read("quoted.png") == read("long.png"), true)
equal(tostring(quoted), 'Figure "ω² = αβ/(ρν)"')
equal(expect.logged(), "")
plot.line(x, y, { title = "$\binom{n}{k}$" }):save("unknown.png")
contains(expect.logged(), [[unknown.png: $\binom{n}{k}$ is drawn as typed: \binom is not a command]])

--- a legend calls an integrator what the script does
local spring = sim.ode{ state = { x = 1, v = 0 }, velocities = { x = "v" }, dt = 0.1,
  rate = function(_, s) return { x = s.v, v = -s.x } end }
local spec = { measure = function() return spring.state.x end, integrators = { "euler_cromer", "rk4" }, duration = 1 }
contains(drawn(spring:compare(spec):plot()), " euler_cromer ")
contains(drawn(spring:convergence(spec):plot()), " rk4, order")
spring.integrator = "euler_cromer"
contains(drawn(spring:trust{ measure = spec.measure, duration = 1 }:plot()), " euler_cromer, dt")

--- a second table of options is refused
fails("two tables of options", function() plot.line(y, { label = "a" }, { title = "b" }) end)
fails("two tables of options", function() plot.figure{}:scatter(y, { label = "a" }, { color = "red" }) end)
fails("two tables of options", function() data.peaks(y, { prominence = 1 }, { prominence = 2 }) end)
fails("two tables of options", function() sim.check("c", true, { points = 1 }, nil, { hint = "h" }) end)
