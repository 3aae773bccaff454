package lua

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/stack"
)

// NotANumber is the field of a metatable that says what to do when its value is used in place of a number.
const NotANumber = library.NotANumber

func notANumber(L *glua.LState, value glua.LValue) string {
	return glua.LVAsString(L.GetMetaField(value, NotANumber))
}

// typeErrorHint suggests a fix for a failed attempt to verb the value that the script called name; or is "".
func (h *Host) typeErrorHint(f frame, verb string, name chunk.Operand, value glua.LValue) string {
	site := f.site()
	// a.b() and a:b(…) are never products.
	askedOfOwner := name.Kind == "method" || name.Kind == "field" && site != nil && len(site.Operands) == 1
	switch called := site.Operand(0); {
	case value == glua.LNil && strings.HasSuffix(name.Name, "[0]"):
		return "lists start at 1"
	case value == glua.LNil && verb == "call":
		return foreignFunctionHint(name)
	case value == glua.LNil && called.Kind == "method" && name.Kind == "global" && h.builtins[called.Name] != nil:
		return fmt.Sprintf("a field of a table is written %s = %s(…)", name.Name, called.Name)
	case verb == "call" && askedOfOwner:
		return fmt.Sprintf("%s is a value, not a method: write %s.%[1]s, with a dot and no ()", name.Name, cmp.Or(name.Owner.Name, "x"))
	case verb == "call" && value.Type() == glua.LTNumber:
		return "a product needs its sign, as in a * (b + c)"
	case verb != "call" && value.Type() == glua.LTFunction:
		return "to use a function's result, call it with ()"
	case verb == "concatenate" && value != glua.LNil:
		return "turn it into text with tostring"
	}
	return ""
}

// foreignFunctionHint is "" unless name is a function of another language.
func foreignFunctionHint(name chunk.Operand) string {
	if name.Owner != nil && name.Owner.Name != "math" {
		return map[string]string{"append": "to add to a list, write table.insert(list, value)"}[name.Name]
	}
	return map[string]string{
		"range":  "to count, write: for i = 1, 10 do ... end",
		"len":    "the length of a list is #list",
		"str":    "write tostring(x)",
		"float":  "write tonumber(text)",
		"int":    "write math.floor(x)",
		"round":  "write math.floor(x + 0.5); to show fewer digits, string.format(\"%.2f\", x)",
		"ln":     "the natural logarithm is math.log(x)",
		"printf": "write print(string.format(...))",
		"vector": "write vec(x, y, z)",
		"mag":    "the length of a vec is v:len()",
		"norm":   "the direction of a vec is v:unit(), and its length v:len()",
		"hat":    "the direction of a vec is v:unit()",
		"dot":    "write a:dot(b)",
		"cross":  "write a:cross(b)",
		"sphere": "write world:body{ pos = vec(0, 0), radius = 1 }, after world = sim.world{}",
		"box":    "write world:body{ pos = vec(0, 0), size = vec(1, 1, 1) }, after world = sim.world{}",
		"rate":   "to watch a model move, run the script with --view",
	}[name.Name]
}

// noteBuiltins remembers the globals that scripts start with.
func (h *Host) noteBuiltins() {
	h.builtins = map[string]glua.LValue{}
	h.main.G.Global.ForEach(func(name, value glua.LValue) { h.builtins[name.String()] = value })
}

// shadowedBuiltinHint explains a failure that comes of a variable named like a built-in, as after local data = { … }; or is "".
func (h *Host) shadowedBuiltinHint(f frame) string {
	name, member := f.site().Operand(0), ""
	if name.Kind == "" {
		return ""
	}
	code := instruction(f.Frame)
	switch op := code.Op(); {
	case op == glua.OP_GETTABLE, op == glua.OP_GETTABLEKS:
		member = f.Operand(f.thread, code.C()).String()
	case op != glua.OP_CALL && op != glua.OP_TAILCALL:
		return ""
	case stack.Top(f.thread) != f.Frame:
		return "" // The call was made, and failed for its own reasons.
	case name.Kind == "field":
		member = name.Name
		name = *name.Owner
	}
	builtin, value := h.builtins[name.Name], f.valueOf(name)
	if name.Owner != nil || builtin == nil || value == builtin {
		return ""
	}
	if member != "" && !slices.Contains(h.keys(builtin), member) {
		return "" // The built-in would not have served either.
	}
	return fmt.Sprintf("the variable %s hides the built-in %[1]s; give the variable another name", name.Name)
}
