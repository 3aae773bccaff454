local expect = require("expect")
local equal, near, fails, matrix, array, complex = expect.equal, expect.near, expect.error, data.matrix, data.array, data.complex
local A, wide = matrix{ { 1, 2 }, { 3, 4 } }, matrix(2, 3, function(i, j) return 10 * i + j end)

--- entries
equal(wide.rows .. " by " .. wide.columns, "2 by 3")
equal(wide:get(2, 1), 21)
equal(wide:row(1), array{ 11, 12, 13 })
equal(wide:column(3), array{ 13, 23 })
equal(wide:transpose():row(3), wide:column(3))
equal(data.table{ x = { 1, 3 }, y = { 2, 4 } }:matrix(), A)
equal(data.table{ matrix = { 7 } }.matrix[1], 7)

--- arithmetic
expect.equal(vec(1, 2) * data.matrix{ { 1, 2 }, { 3, 4 } }, vec(7, 10))
equal(A + A, 2 * A)
equal(A - A / 2, A * 0.5)
equal(1 - A, -A + 1)
equal(A * A, matrix{ { 7, 10 }, { 15, 22 } })
equal(wide * { 1, 0, 1 }, array{ 24, 44 })
equal(array{ 1, -1 } * wide, array{ -10, -10, -10 })
equal(A * vec(1, 1), vec(3, 7))
equal(A == wide, false)

--- solutions
near(A:det(), -2, 1e-15)
equal(matrix{ { 1, 2 }, { 2, 4 } }:det(), 0)
near(A:inverse():get(2, 1), 1.5, 1e-15)
near(A:solve{ 5, 11 }[2], 2, 1e-15)
near(A:solve(A * wide):get(2, 3), 23, 1e-13)
local line = matrix{ { 1, 0 }, { 1, 1 }, { 1, 2 } }:solve{ 0, 2, 1 }
near(line[1], 0.5, 1e-15)
near(line[2], 0.5, 1e-15)

--- a nearly singular matrix brings a warning
local hilbert = matrix(10, 10, function(i, j) return 1 / (i + j - 1) end)
hilbert:solve(hilbert:row(1)) -- warning: Matrix:solve: the matrix is nearly singular

--- eigenvalues
local pair = matrix{ { 2, -1 }, { -1, 2 } }:eigen()
near(pair.values[2], 3, 1e-15)
near(pair.vectors:get(2, 2), -math.sqrt(0.5), 1e-15)
equal(tostring(pair), "k  eigenvalue\n1           1\n2           3")
local turn = matrix{ { 0, -2, 0 }, { 2, 0, 0 }, { 0, 0, -1 } }:eigen()
equal(turn.values[1], complex(-1))
near((turn.values[2] - complex(0, -2)):abs(), 0, 1e-15)
near((turn.vectors[2][2] - complex(0, math.sqrt(0.5))):abs(), 0, 1e-15)
equal(matrix{ { -1e-17, 0 }, { 1e-17, -1e4 } }:eigen().values[2], -1e-17)

--- text
equal(tostring(A / -3), "matrix 2 × 2\n  -0.333333  -0.666667\n         -1   -1.33333")
expect.contains(tostring(matrix(50, 50, math.max)), "\n  47  47  47  47  …  47  48  49  50\n")

--- mistakes
fails("row 1 has 2 values and row 2 has 1", function() return matrix{ { 1, 2 }, { 3 } } end)
fails("a row and a column at least", function() return matrix{} end)
fails("two sizes and a function", function() return matrix(2, 2) end)
fails("past the limit", function() return matrix(1e6, 1e6, math.max) end)
fails("there is no column 0", function() return A:get(1, 0) end)
fails("A:get(i, j)", function() return A[1] end)
fails("cannot multiply a 2 × 3 matrix by a 2 × 2 matrix", function() return wide * A end)
fails("by an array of 0 values", function() return A * {} end)
fails("by a vec", function() return A * vec(1, 1, 1) end)
fails("matrices of one size", function() return A + wide end)
fails("matrices of one size", function() return array{ 1, 2 } + A end)
fails("A:solve(b)", function() return 1 / A end)
fails("singular", function() return matrix{ { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } }:inverse() end)
fails("fewer equations than unknowns", function() return wide:solve{ 1, 2 } end)
fails("b needs as many values, and has 1", function() return A:solve{ 1 } end)
fails("must be square, and is 2 × 3", function() return wide:eigen() end)
fails("has nan in row 1, column 2", function() return matrix{ { 1, 0 / 0 }, { 0, 1 } }:det() end)
fails("about 1e-400", function() return (A * 1e-200 / math.sqrt(2)):det() end)
fails("M is singular", function() return A:eigen{ { 1, 0 }, { 0, 0 } } end)
fails("M must be too", function() return A:eigen{ { 1 } } end)
fails("holds text", function() return data.table{ name = { "a" } }:matrix() end)

--- checkpoints hold matrices, arrays and complex numbers
local world = sim.world{}
world:step()
local saved = { wide, array{ 0.1, math.huge }, array{}, complex(1 / 3, -2) }
world.data.saved = saved
world:save("numbers.checkpoint")
world.data.saved = nil
world:restore("numbers.checkpoint")
for k, value in ipairs(saved) do equal(world.data.saved[k], value) end
