local expect = require("expect")
local equal, fails = expect.equal, expect.error

--- passes
equal(sim.check("fall", 19.698, 19.6, "1%"), true)
equal(expect.printed(), "pass  fall: got 19.698, want 19.6 (off by 0.5%, tolerance 1%)\n")
sim.check("computed", 1, 1, 0.1 + 0.2)
equal(expect.printed(), "pass  computed: got 1, want 1 (off by 0, tolerance 0.3)\n")
sim.check("a third", 1, 1, 1 / 3)
equal(expect.printed(), "pass  a third: got 1, want 1 (off by 0, tolerance 0.333333)\n")
equal(sim.check("negative", -100.5, -100, "1%"), true)
equal(sim.check("exact", 2, 2, 0), true)
equal(sim.check("distance", vec(3, 4), { 0, 0 }, 5), true)

--- failures
-- finish: 5 of 6 checks failed: far; farther; lost; endless; apart
equal(sim.check("far", 1.5, 1, 0.1), false)
equal(expect.printed(), "FAIL  far: got 1.5, want 1 (off by 0.5, tolerance 0.1)\n")
sim.check("farther", 11.501, 1, "1%")
equal(expect.printed(), "FAIL  farther: got 11.501, want 1 (off by 1050%, tolerance 1%)\n")
equal(sim.check("lost", 0 / 0, 1, 1e300), false)
equal(sim.check("endless", 1, math.huge, "200%"), false)
equal(sim.check("apart", vec(3, 4), vec(0, 0), 4.9), false)
sim.check("fine", 1, 1, 0)

--- mistakes
fails("give an absolute tolerance", function() sim.check("rest", 1e-12, 0, "1%") end)
fails("two numbers or two vecs", function() sim.check("mixed", vec(1, 0), 1, 0.1) end)
fails("got must be a number or a vec, not nil", function() sim.check("nothing", nil, 1, 0.1) end)
fails("tolerance is missing", function() sim.check("loose", 1, 1) end)
for _, tolerance in ipairs{ -1, math.huge, "1", "-1%", "x%" } do
  fails("tolerance must be", function() sim.check("odd", 1, 1, tolerance) end)
end
fails("want is missing", function() sim.check("a number is no condition", 0) end)
fails("only options", function() sim.check("two conditions", true, 1) end)
fails("takes no want or tolerance", function() sim.check("both forms", true, 1, 0.1) end)
fails('did you mean "points"', function() sim.check("typo", true, { ponts = 1 }) end)
fails("points must be", function() sim.check("negative", 1, 1, 0, { points = -1 }) end)
fails("differ in length: 2 and 3", function() sim.check("short", data.array{ 1, 2 }, { 1, 2, 3 }, 1) end)
fails("nothing to check", function() sim.check("empty", data.array{}, 0, 1) end)

--- conditions, and a hint on failure
-- finish: 3 of 5 checks failed: no; unset; far
equal(sim.check("yes", 1 < 2, { hint = "unseen", points = 2 }), true)
equal(sim.check("plain", true, {}), true)
equal(sim.check("no", 1 > 2, { hint = "Look again." }), false)
equal(sim.check("unset", nil), false)
equal(expect.printed(), "pass  yes\npass  plain\nFAIL  no\n      hint: Look again.\nFAIL  unset: got nil, want true\n")
sim.check("far", 2, 1, 0, { hint = "Halve it." })
expect.contains(expect.printed(), "hint: Halve it.")

--- arrays are judged by their worst value
-- finish: 3 of 7 checks failed: small; gap; zero
equal(sim.check("each", data.array{ 1.1, 2.1, 3.125 }, { 1, 2, 3 }, 0.125), true)
equal(expect.printed(), "pass  each: got 3.125, want 3 at [3], the worst of 3 (off by 0.125, tolerance 0.125)\n")
equal(sim.check("constant", data.array{ 5, 5.01 }, 5, "1%"), true)
equal(sim.check("lists", { 0, 1, 2, 3 }, { 0, 1, 2, 3.01 }, "1%"), true)
equal(sim.check("complex", data.complex(0, math.pi):exp(), -1, 1e-15), true)
equal(sim.check("small", data.array{ 0.002, 100 }, { 0.001, 100 }, "1%"), false)
equal(sim.check("gap", data.array{ 1, 0 / 0, 9 }, { 1, 2, 3 }, 100), false)
equal(sim.check("zero", data.array{ 1e-9, 1 }, { 0, 1 }, "1%"), false)
