package lua

import "github.com/simsh/simsh/lua/internal/chunk"

// IsIncomplete reports whether an entry needs more lines. It runs nothing.
func (h *Host) IsIncomplete(text string) bool {
	_, failure := chunk.CompileEntry(chunk.NewSource("stdin", text), nil, h.helpers)
	return failure != nil && failure.Incomplete
}
