package lua

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

// Origin says where a function is written, as "fall.lua:4" or "function 'drag' at fall.lua:4". It is "" for a built-in one.
func Origin(fn *glua.LFunction) string {
	info := chunk.InfoOf(fn)
	if info == nil {
		return ""
	}
	place := fmt.Sprintf("%s:%d", fn.Proto.SourceName, fn.Proto.LineDefined)
	if info.Name == "" {
		return place
	}
	return functionTitle(fn) + " at " + place
}

// Parameters lists the names of a function's parameters.
func Parameters(fn *glua.LFunction) (names []string) {
	for i := 0; !fn.IsG && i < int(fn.Proto.NumParameters); i++ {
		names = append(names, fn.Proto.DbgLocals[i].Name)
	}
	return names
}

// InFunction reports whether the error arose in a function's own code.
func (e *Error) InFunction(fn *glua.LFunction) bool {
	return len(e.trace.calls) > 0 && e.trace.calls[0].fn == fn
}
