package lua

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/foreign"
	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/suggest"
)

// didYouMean offers a name, or other words, for a global, field or method that turned out nil, or is "".
func (h *Host) didYouMean(f frame, missing chunk.Operand) string {
	var candidates []string
	switch advice := h.foreignAdvice(f, missing); {
	case advice != "":
		return "; " + advice
	case missing.Owner != nil:
		owner := f.valueOf(*missing.Owner)
		candidates = h.keys(owner)
		if synonym, ok := foreign.Synonym(missing.Name, candidates); ok && owner == h.builtins["math"] {
			return "; did you mean '" + synonym + "'?"
		}
	case missing.Kind != "global":
	case slices.Contains(h.keys(h.main.G.Global.RawGetString("math")), missing.Name):
		return "; did you mean 'math." + missing.Name + "'?"
	default:
		candidates = slices.Concat(h.keys(f.Fn.Env), h.Locals(), []string{"true", "false", "nil"})
		for _, local := range f.site().Locals() {
			candidates = append(candidates, local.Name)
		}
	}
	if nearest, ok := suggest.Nearest(missing.Name, candidates); ok {
		return "; did you mean '" + nearest + "'?"
	}
	return ""
}

// valueOf looks a name up without running any metamethod. It gives nil if it cannot.
func (f frame) valueOf(name chunk.Operand) glua.LValue {
	switch name.Kind {
	case "global":
		return f.Fn.Env.RawGetString(name.Name)
	case "local":
		if name.Register >= 0 {
			return f.Operand(f.thread, name.Register)
		}
		if i := slices.Index(f.Fn.Proto.DbgUpvalues, name.Name); i >= 0 && f.Fn.Upvalues[i].Value() != nil {
			return f.Fn.Upvalues[i].Value()
		}
	case "field":
		if table, ok := f.valueOf(*name.Owner).(*glua.LTable); ok {
			return table.RawGetString(name.Name)
		}
	}
	return glua.LNil
}
