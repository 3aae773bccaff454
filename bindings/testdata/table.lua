local expect = require("expect")
local equal, fails = expect.equal, expect.error
local t = data.table{ z = { 1, 2 }, name = { "a", "b" }, a = data.array{ 0.1 + 0.2, 0 / 0 }, save = { 5, 6 } }

--- columns keep the order written
equal(table.concat(t:names(), " "), "z name a save")
equal(#t, 2)
equal(t.z, data.array{ 1, 2 })
equal(t:column(1), t.z)
equal(t.name[2], "b")
equal(t:column("save")[2], 6)
local lengths = ""
for name, column in pairs(t) do lengths = lengths .. name .. #column end
equal(lengths, "z2name2a2save2")

--- saving
local file = assert(io.open(t:save("t.csv")))
equal(file:read("*a"), "z,name,a,save\n1,a,0.30000000000000004,5\n2,b,,6\n")
file:close()

--- mistakes
fails("x has 2 values and y has 1", function() return data.table{ x = { 1, 2 }, y = { 1 } } end)
fails("columns.x must be an array", function() return data.table{ x = 1 } end)
fails('columns.x[2] must be a number, not "b"', function() return data.table{ x = { 1, "b" } } end)
fails("name = value", function() return data.table{ { 1, 2 } } end)
fails('did you mean "name"', function() return t.nmae end)
fails("no column 5; the table has 4", function() return t:column(5) end)
fails("choose from z, name, a, save", function() return t:column("height") end)
fails("read-only", function() t.z = { 3, 4 } end)
fails(".csv", function() t:save("t.png") end)

--- a table is not a list of rows, and takes no new column
fails("take a column first", function() return t[1] end)
fails("make a new table", function() t.y = { 2 } end)

--- choosing rows
local run = data.table{ ["Time (s)"] = data.array{ 0, 1, 2, 3, 4 } * 0.1, phase = { "a", "b", "b", "a", "b" } }
equal(#run:between("Time", 0.1, 0.3), 3)
equal(#run:between(1, 0.25, math.huge), 2)
equal(run:where(function(row) return row.phase == "b" and row.Time > 0.15 end).Time, data.array{ 0.2, 0.4 })
equal(table.concat(run:where(function() return false end):names(), ","), "Time (s),phase")
equal(#data.table{ stamp = { 4e15, 4e15 + 1 } }:between("stamp", 0, 4e15), 1)
fails('did you mean "phase"', function() return run:where(function(row) return row.phaze end) end)
fails("holds text", function() return run:between("phase", 0, 1) end)
fails("give the lower end first", function() return run:between("Time", 1, 0) end)

--- a column hides the methods that choose rows
equal(data.table{ where = { 1 }, between = { 2 } }.between[1], 2)

--- tables for reports keep text as text
local report = data.table{ ["θ_0 (m²)"] = { -1.5, 0 / 0 }, ["<b>|"] = { "[a] 5% & $x$\n", "\\input{*}" }, n = { 1e-20, 2.5e9 } }
local function saved(name)
  local input = assert(io.open(report:save(name)))
  local text = input:read("*a")
  input:close()
  return text
end
equal(saved("t.md"), [[
| θ\_0 (m²) | &lt;b&gt;\| | n |
| ---: | :--- | ---: |
| -1.5 | \[a\] 5% &amp; \$x\$  | 1.0e-20 |
|  | \\input{\*} | 2.5e+09 |
]])
equal(saved("t.tex"), [[
\begin{tabular}{rlr}
\hline
$\theta$\_0 (m$^2$) & \textless{}b\textgreater{}\textbar{} & n \\
\hline
$-1.5$ & {[}a{]} 5\% \& \$x\$  & $1.0 \times 10^{-20}$ \\
 & \textbackslash{}input\{{*}\} & $2.5 \times 10^{9}$ \\
\hline
\end{tabular}
]])

--- a logger's table, whose first column repeats a date, is drawn against its time or its rows
local dates = { "1 May", "1 May", "2 May" }
equal(data.table{ date = dates, time = { 0, 1, 0 / 0 }, y = { 3, 1, 2 } }:plot().xlabel, "time")
equal(data.table{ date = dates, heat = { 2, 1, 3 }, y = { 3, 1, 2 } }:plot().xlabel, "row")
equal(data.table{ date = dates, y = { 1, 2, 3 } }:plot().xlabel, "row")
equal(data.table{ name = { "a", "b" }, x = { 1, 2 }, y = { 3, 1 } }:plot().xlabel, "name")
fails("its own name", function() data.table{ date = dates, y = { 1, 2, 3 } }:plot{ x = "date" } end)
