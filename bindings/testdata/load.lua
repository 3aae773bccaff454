local expect = require("expect")
local equal, contains, fails = expect.equal, expect.contains, expect.error

local function load(text, options)
  local file = assert(io.open("lab.csv", "w"))
  file:write(text)
  file:close()
  return data.load("lab.csv", options)
end

--- it says what it found
equal(load("Drop\nt;y\n0;1,5\n0,5;2\n").y, data.array{ 1.5, 2 })
equal(expect.logged(), "info: lab.csv: 2 rows of 2 columns; utf-8; semicolons between cells; names from line 2; decimal commas\n")

--- the encoding is found or named
equal(load("H\246he (\181m)\n1,5\n2\n"):column("Höhe (µm)"), data.array{ 1.5, 2 })
equal(load("\255\254" .. ("t\ty\n0\t1,5\n"):gsub(".", "%0\0")).y, data.array{ 1.5 })
equal(load("\226\240\n1\n", { encoding = "windows-1251" }):names()[1], "вр")

--- saved text beyond ASCII has the mark that Excel needs
local angles = data.table{ ["θ (°)"] = { 1.5 } }:save("angles.csv")
local saved = assert(io.open(angles, "rb"))
equal(saved:read("*a"), "\239\187\191\"θ (°)\"\n1.5\n")
saved:close()
equal(data.load("angles.csv"):names()[1], "θ (°)")

--- a column answers to shorter names that are unique
local lab = load("Time (s),Time (velocity) (s),Latest: Force (N),x (m) Run #1,x (m) Run #2,t [s]\n1,2,3,4,5,6\n")
equal(lab.Time[1], 1)
equal(lab:column("time (s)")[1], 1)
equal(lab:column("Time (velocity)")[1], 2)
equal(lab.Force[1], 3)
equal(lab:column("x Run #2")[1], 5)
equal(lab.t[1], 6)
fails('"x" could be "x (m) Run #1" or "x (m) Run #2"', function() return lab:column("x") end)
fails("no field", function() return lab.x end)
fails("no field", function() return lab.T end)

--- a unit may follow a slash, or stand in full-width brackets
local lab = load("Zeit t / ms,U/V,v/(m/s),dx/dt,F (N),F/m,m (kg),a / m s^-2,h［cm］,p/m\n1,2,3,4,5,6,7,8,9,10\n")
equal(lab:column("Zeit t")[1], 1)
equal(lab.U[1], 2)
equal(lab.v[1], 3)
equal(lab.F[1], 5)
equal(lab.a[1], 8)
equal(lab.h[1], 9)
fails("no field", function() return lab.dx end)
fails("no field", function() return lab.p end)

--- a saved row that looks like a total is read back
data.table{ t = { 1, 2, 3, 0 / 0 }, y = { 2, 3, 4, 9 } }:save("sum.csv")
equal(#data.load("sum.csv"), 4)

--- blanks are skipped in silence, also after arithmetic
local y = load("t,y\n0,1\n1,\n2,3\n").y
expect.logged()
equal(y:mean(), 2)
equal((-y ^ 2 % 100):abs():map(math.sqrt):map(math.floor):slice(1, 2):sum(), 9)
equal(expect.logged(), "")
equal((-y):map(function(x) return math.sqrt(x + 2) end):sum(), 1)
contains(expect.logged(), "skipped 1 of 3")

--- a cell that is no number is reported, and skipped with a warning
local slip = load("t,y\n0,1\n1,oops\n2,3\n")
contains(expect.logged(), 'warning: lab.csv: line 3: "oops" in column "y" is not a number')
equal(slip.y:mean(), 2)
contains(expect.logged(), "skipped 1 of 3")

--- options settle doubts
equal(load("1,5\n2,5\n", { decimal = "," }).column1, data.array{ 1.5, 2.5 })
equal(load("1,5\n2,5\n", { separator = ",", header = true }):column("5"), data.array{ 5 })
equal(#load("t,1,2\n0,5,6\n1,7,8\n", { header = false }), 3)
fails('data.load: lab.csv: line 1: "1,5" may be one number', function() load("1,5\n2,5\n") end)
data.load("absent.csv") -- error: cannot open 'absent.csv'

--- saved text reads back
local words = { "=1+1", "007", "", "nan", " a,\"b\"\n", "total" }
data.table{ word = words, n = { 1, 2, 0 / 0, 4, 5, 6 } }:save("words.csv")
equal(table.concat(data.load("words.csv").word, "|"), table.concat(words, "|"))

--- blanks are skipped without a warning, and a plot finds a column without its unit
local lab = load("t (s),y (m)\n0,1\n1,\n2,5\n3,7\n")
expect.logged()
expect.near(data.linefit(lab.t, lab.y), 2, 1e-14)
equal(expect.logged(), "")
data.linefit(lab.t, { 1, 0 / 0, 5, 7 })
contains(expect.logged(), "skipped 1 of 4")
equal(lab:plot{ x = "y", y = "t" }.xlabel, "y (m)")
