package lua

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/foreign"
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
	case value == glua.LNil && verb == "call" && name.Name == "f" && site.Operand(1).IsText:
		return `Lua has no f"…"; write string.format("x = %.2f", x), or "x = " .. x`
	case value == glua.LNil && verb == "call":
		return ""
	case value == glua.LNil && called.Kind == "method" && name.Kind == "global" && h.builtins[called.Name] != nil:
		return fmt.Sprintf("a field of a table is written %s = %s(…)", name.Name, called.Name)
	case verb == "call" && askedOfOwner:
		return fmt.Sprintf("%s is a value, not a method: write %s.%[1]s, with a dot and no ()", name.Name, cmp.Or(name.Owner.Name, "x"))
	case verb == "call" && value.Type() == glua.LTNumber:
		return "a product needs its sign, as in a * (b + c)"
	case verb == "call" && h.isSequence(value) && name.Path() != "":
		return fmt.Sprintf("an entry is read with square brackets, as in %s[1]", name.Path())
	case verb == "perform arithmetic on" && value.Type() == glua.LTTable && h.isSequence(value):
		return fmt.Sprintf("a list has no arithmetic; an array has, entry by entry: data.array(%s)", cmp.Or(name.Path(), "list"))
	case verb != "call" && value.Type() == glua.LTFunction:
		return "to use a function's result, call it with ()"
	case verb == "concatenate" && value != glua.LNil:
		return "turn it into text with tostring"
	}
	return ""
}

// isSequence reports whether a value is a list that is not empty, or an object that has a length.
func (h *Host) isSequence(value glua.LValue) bool {
	if table, isTable := value.(*glua.LTable); isTable {
		return table.RawGetInt(1) != glua.LNil
	}
	return h.main.GetMetaField(value, "__ipairs") != glua.LNil
}

// foreignAdvice says what to write for a name of another language, or is "".
func (h *Host) foreignAdvice(f frame, name chunk.Operand) string {
	owner := foreign.Globals
	if name.Owner != nil {
		switch value := f.valueOf(*name.Owner); {
		case value == h.builtins["math"]:
			owner = "math"
		case value.Type() == glua.LTString, value == h.builtins["string"], name.Owner.Kind == "" && name.Kind == "method":
			owner = "string"
		case f.isCalling():
			owner = foreign.List
		default:
			return "" // A missing field is no sign of another language.
		}
	} else if name.Kind != "global" {
		return ""
	}
	// A variable that was never set may have any name, such as size or rate.
	if owner == foreign.Globals && !f.isCalling() && !f.isIndexing() && !strings.EqualFold(name.Name, "inf") {
		return ""
	}
	argument := ""
	if site := f.site(); f.isCalling() && site != nil && len(site.Operands) == 2 {
		argument = site.Operand(1).Path()
	}
	return foreign.Advice(owner, name.Name, argument)
}

func (f frame) isCalling() bool {
	op := instruction(f.Frame).Op()
	return (op == glua.OP_CALL || op == glua.OP_TAILCALL) && stack.Top(f.thread) == f.Frame
}

func (f frame) isIndexing() bool {
	op := instruction(f.Frame).Op()
	return op == glua.OP_GETTABLE || op == glua.OP_GETTABLEKS || op == glua.OP_SELF
}

// windowsPath matches a file's name in quotes with a single backslash in it. driveWithoutRoot matches what such a name becomes.
var (
	windowsPath      = regexp.MustCompile(`[^\\]\\[A-Za-z]([\w .-]*\.\w+)["']`)
	driveWithoutRoot = regexp.MustCompile(`['"][A-Za-z]:[^\\/ ]`)
)

// backslashAdvice ends the message about a file that cannot be opened, if its name has lost its backslashes; or is "".
func backslashAdvice(message string, source *chunk.Source) string {
	if source == nil || !strings.Contains(message, "cannot open") {
		return ""
	}
	isLost := driveWithoutRoot.MatchString(message)
	for _, match := range windowsPath.FindAllStringSubmatch(source.Text, -1) {
		isLost = isLost || strings.Contains(message, match[1]) && !strings.Contains(message, match[0][1:len(match[0])-1])
	}
	if !isLost {
		return ""
	}
	return `; in quotes a backslash starts an escape, so write the path with / or \\, as in "C:/Users/me/drop.csv"`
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
