package lua_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes programs that always end, and whose results do not rest on
// anything that Lua leaves undefined. They mix every kind of variable with the
// constructs that the compiler gets wrong.
type generator struct {
	*rand.Rand
	loops int // around the present statement, in its own function
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) several(most int, separator string, one func() string) string {
	parts := make([]string, 1+g.IntN(most))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}

func (g *generator) program() string {
	return `local u, w, t, k, kept, log = 1, false, {x = 2, 3}, "y", {}, {}
g, h = 4, nil
local function all(...) return ... end
local function none() end
local function n(v) return type(v) == "number" and v or 7 end
local function note(...) log[#log + 1] = list(...) end
local function main(a, b, ...)
local c, d = 5, nil
` + g.block(3) + `
note(a, b, c, d, ...)
end
main(6, true, 8, nil, 9)
local p, q, r, s = 0, 0, 0, 0
for _, closure in ipairs(kept) do note(closure()) end
return u, w, g, h, t, table.concat(log, ";")`
}

func (g *generator) local() string { return g.pick("a", "b", "c", "d") }

func (g *generator) variable() string {
	return g.pick(g.local(), g.local(), g.pick("u", "w"), g.pick("g", "h"), g.pick("t.x", "t[1]", "t[k]", "all(t).z"))
}

func (g *generator) values(depth int) string {
	return g.several(3, ", ", func() string { return g.value(depth) })
}

func (g *generator) value(depth int) string {
	if depth == 0 {
		return g.pick(g.variable(), g.variable(), g.variable(),
			g.pick("nil", "true", "false", "010", "2.5", "'s'"), g.pick("...", "(...)", "none()"))
	}
	inner := func() string { return g.value(g.IntN(depth)) }
	numeric := func() string { return "n(" + inner() + ")" }
	switch g.IntN(12) {
	case 0, 1, 2:
		return "(" + inner() + g.pick(" and ", " or ") + inner() + ")"
	case 3:
		return inner() + g.pick(" and ", " or ") + inner()
	case 4:
		return "(not " + inner() + ")"
	case 5:
		return g.pick("("+inner()+g.pick(" == ", " ~= ")+inner()+")", "("+numeric()+g.pick(" < ", " >= ")+numeric()+")")
	case 6:
		return "(" + numeric() + g.pick(" + ", " - ", " / 4 - ") + numeric() + ")"
	case 7:
		return fmt.Sprintf(g.pick("all(%s)", "(all(%s))"), g.values(depth-1))
	case 8:
		return "list(" + g.constructor(depth-1) + ")"
	case 9:
		return "#(" + numeric() + " .. ':' .. " + numeric() + " + 0.1)"
	}
	return g.value(0)
}

func (g *generator) constructor(depth int) string {
	return "{" + strings.Repeat("1, ", []int{0, 0, 0, 48, 49, 50, 99}[g.IntN(7)]) + g.several(3, ", ", func() string {
		return g.pick("", "", "x = ", "[k] = ") + g.value(depth)
	}) + "}"
}

func (g *generator) block(depth int) string {
	return g.several(4, ";\n", func() string { return g.statement(depth) })
}

func (g *generator) statement(depth int) string {
	if depth == 0 || g.IntN(2) == 0 {
		return g.simpleStatement()
	}
	switch g.IntN(5) {
	case 0:
		return fmt.Sprintf("if %s then %s elseif %s then %s else %s end", g.value(2),
			g.block(depth-1), g.value(1), g.pick("", g.block(0)), g.block(depth-1))
	case 1:
		return "do " + g.block(depth-1) + " end"
	case 2:
		inner := &generator{Rand: g.Rand}
		return fmt.Sprintf(g.pick("pcall(function(c, ...) %s; error() end, %s)",
			"coroutine.wrap(function(c, ...) %s end)(%s)", "all(function(a, b, ...) %s end)(%s)"),
			inner.block(depth-1), g.values(1))
	}
	g.loops++
	defer func() { g.loops-- }()
	return fmt.Sprintf(g.pick(
		"for c = 1, 2 do %s end", "for d = '2', n(), 4 do %s end", "for a, b in ipairs{4, 5} do %s end", "for c in next, {4, 5} do %s end",
		"for d in all(string.gmatch)('ab', '.') do %s end", "for a, b, c, d in next, all({4}) do %s end",
		"do local i = 0 while i < 2 do i = i + 1 %s end end", "do local i = 0 repeat %s; i = i + 1 until i == 2 end",
		"do local i = 0 while true do %s; i = i + 1 if i == 2 then break end end end",
	), g.block(depth-1))
}

func (g *generator) simpleStatement() string {
	switch g.IntN(9) {
	case 0:
		return "local " + g.several(2, ", ", g.local) + " = " + g.values(2)
	case 1:
		return fmt.Sprintf("kept[#kept + 1] = function() %[1]s = n(%[1]s) + 1 return %[1]s, %[2]s end", g.local(), g.local())
	case 2:
		return g.pick("note("+g.values(3)+")", "if kept[1] then note(kept[#kept]()) end")
	case 3:
		if g.loops > 0 {
			return g.pick("if "+g.value(1)+" then break end", "do break end")
		}
	case 4:
		return g.variable() + " = " + g.value(3)
	}
	return g.several(3, ", ", g.variable) + " = " + g.values(2)
}
