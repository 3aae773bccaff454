package lua

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/stack"
)

// explain rewords an error of the library, which names neither variables nor the types of userdata.
func (h *Host) explain(L *glua.LState, message string) *Error {
	top := stack.Top(L)
	switch {
	case message == "registry overflow", message == "stack overflow":
		return h.errorAt(L, "stack overflow")
	case top == nil:
	case !top.Fn.IsG:
		if e := h.explainInstruction(frame{top, L}, message); e != nil {
			return e
		}
	case message == "attempt to call a non-function object" && top.Parent == nil && L.GetTop() > 1:
		message = "attempt to call " + withArticle(L.Get(1)) + " value" // It was given to pcall or Call.
		message = strings.Replace(message, "call nil", "call a nil", 1)
	default:
		message, hint := h.explainArgument(L, message)
		e := h.errorAt(L, message+h.undefinedArgument(L))
		e.Hint = cmp.Or(e.Hint, hint)
		return e
	}
	return h.errorAt(L, message)
}

func (h *Host) explainInstruction(f frame, message string) *Error {
	L := f.thread
	code := instruction(f.Frame)
	site := f.site()
	a := f.Operand(L, code.A())
	says := func(start string) bool { return strings.HasPrefix(message, start) }
	switch op := code.Op(); {
	case says("attempt to index"):
		object, name := a, site.Operand(0)
		if op == glua.OP_GETTABLE || op == glua.OP_GETTABLEKS || op == glua.OP_SELF {
			object = f.Operand(L, code.B())
		}
		if op == glua.OP_SELF && name.Owner != nil {
			name = *name.Owner
		}
		if says("attempt to index a non-table object(" + object.Type().String()) { // and not what its __index led to
			return h.typeError(L, "index", name, object)
		}
	case says("table index is nil") && site.Operand(1).Kind != "":
		return h.errorAt(L, message+h.nilOperandNote(f, site.Operand(1)))
	case says("attempt to call") && op == glua.OP_TFORLOOP:
		e := h.errorAt(L, "attempt to loop over "+withArticle(a))
		e.Hint = "write: for i, v in ipairs(list) do, or: for key, v in pairs(table) do"
		return e
	case says("attempt to call") && (op == glua.OP_CALL || op == glua.OP_TAILCALL):
		return h.typeError(L, "call", site.Operand(0), a)
	case says("cannot perform") && op != glua.OP_CONCAT:
		return h.arithmeticError(L, f.Operand(L, code.B()), f.Operand(L, code.C()))
	case says("__unm"):
		return h.arithmeticError(L, f.Operand(L, code.B()), glua.LNil)
	case says("__len"):
		return h.typeError(L, "get length of", site.Operand(0), f.Operand(L, code.B()))
	case says("attempt to compare"):
		return h.comparisonError(f, f.Operand(L, code.B()), f.Operand(L, code.C()))
	}
	return nil
}

// typeError is the error "attempt to <verb> <name> (a <type> value)".
func (h *Host) typeError(L *glua.LState, verb string, name chunk.Operand, value glua.LValue) *Error {
	what := english.Article(library.TypeName(value)) + " value"
	if name.Kind != "" {
		what = fmt.Sprintf("%s '%s' (%s)", name.Kind, name.Name, what)
	}
	if value == glua.LNil {
		what += h.didYouMean(h.scriptFrame(L), name)
	} else if advice := h.foreignAdvice(h.scriptFrame(L), name); advice != "" && value == h.builtins[name.Name] {
		what += "; " + advice
	}
	e := h.errorAt(L, "attempt to "+verb+" "+what)
	e.Hint = cmp.Or(e.Hint, h.typeErrorHint(h.scriptFrame(L), verb, name, value))
	return e
}

func (h *Host) arithmeticError(L *glua.LState, left, right glua.LValue) *Error {
	f := h.scriptFrame(L)
	site := f.site()
	culprit := left
	name := site.Operand(0)
	if _, ok := library.AsNumber(left); ok {
		culprit = right
		name = site.Operand(1)
	}
	if site != nil && site.Role != "" {
		message := fmt.Sprintf("'for' %s must be a number, not %s", site.Role, withArticle(culprit))
		if culprit == glua.LNil {
			message += h.nilOperandNote(f, name)
		}
		return h.errorAt(L, message)
	}
	e := h.typeError(L, "perform arithmetic on", name, culprit)
	if culprit.Type() == glua.LTString {
		e.Hint = "join strings with .., as in \"x = \" .. x"
		if strings.Contains(culprit.String(), "%") {
			e.Hint = fmt.Sprintf("to fill in a format, write string.format(%q, x)", culprit.String())
		}
	}
	return e
}

func (h *Host) comparisonError(f frame, left, right glua.LValue) *Error {
	site := f.site()
	if site != nil && site.Swapped {
		left, right = right, left
	}
	message := fmt.Sprintf("attempt to compare %s with %s", withArticle(left), withArticle(right))
	switch {
	case left == glua.LNil:
		message += h.nilOperandNote(f, site.Operand(0))
	case right == glua.LNil:
		message += h.nilOperandNote(f, site.Operand(1))
	case library.TypeName(left) == library.TypeName(right):
		message = fmt.Sprintf("attempt to compare two %s values", library.TypeName(left))
	}
	e := h.errorAt(f.thread, message)
	if left.Type() == glua.LTBool && right.Type() == glua.LTNumber {
		e.Hint = "for a < x < b write a < x and x < b; for not a < b write not (a < b)"
	} else {
		e.Hint = cmp.Or(notANumber(f.thread, left), notANumber(f.thread, right))
	}
	return e
}

// nilOperandNote names a nil that the message has mentioned.
func (h *Host) nilOperandNote(f frame, name chunk.Operand) string {
	if name.Kind == "" {
		return ""
	}
	return fmt.Sprintf(" (%s '%s' is nil)%s", name.Kind, name.Name, h.didYouMean(f, name))
}

var badArgument = regexp.MustCompile(`(?s)^bad argument #(\d+) to ([^' ]+) \((.*)\)$`)

func (h *Host) explainArgument(L *glua.LState, message string) (reworded, hint string) {
	parts := badArgument.FindStringSubmatch(message)
	if parts == nil {
		return message, ""
	}
	n, _ := strconv.Atoi(parts[1])
	top := stack.Top(L)
	name, reason := cmp.Or(h.names[top.Fn], parts[2]), parts[3]
	if expected, _, ok := strings.Cut(reason, " expected, got "+L.Get(n).Type().String()); ok {
		got := library.TypeName(L.Get(n))
		if n >= L.GetTop() { // The message is on top.
			got = "no value"
		}
		reason = expected + " expected, got " + got
		if expected == "number" {
			hint = notANumber(L, L.Get(n))
		}
	} else if expected, _, ok := strings.Cut(reason, " expected, got nil"); ok && n >= L.GetTop() {
		reason = expected + " expected, got no value"
	}
	site := frame{top.Parent, L}.site()
	if (name == "max" || name == "min") && n == 1 && h.isSequence(L.Get(1)) {
		array := cmp.Or(site.Operand(1).Path(), "a")
		if L.Get(1).Type() == glua.LTTable {
			array = "data.array(" + array + ")"
		}
		reason = fmt.Sprintf("number expected, got %s; write %s:%s()", library.TypeName(L.Get(1)), array, name)
	}
	if site.Operand(0).Kind == "method" {
		n--
		if n == 0 {
			return fmt.Sprintf("calling '%s' on bad self (%s)", name, reason), "call it with a dot, not a colon"
		}
	}
	return fmt.Sprintf("bad argument #%d to '%s' (%s)", n, name, reason), hint
}

func withArticle(v glua.LValue) string {
	if v == glua.LNil {
		return "nil"
	}
	return english.Article(library.TypeName(v))
}
