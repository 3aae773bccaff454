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
