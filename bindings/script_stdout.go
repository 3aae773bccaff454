package bindings

import (
	"io"
	"strings"
	"sync"
)

// tee writes to standard output, and keeps a copy while a replay is being made, since that shows what the script printed.
type tee struct {
	io.Writer
	// A command that the script has started writes from another goroutine.
	mu   sync.Mutex
	kept *strings.Builder
}

func (t *tee) Write(text []byte) (int, error) {
	t.mu.Lock()
	if t.kept != nil {
		t.kept.Write(text)
	}
	t.mu.Unlock()
	return t.Writer.Write(text)
}

// swap sets where the copy goes, which is nowhere for nil, and returns where it went before.
func (t *tee) swap(kept *strings.Builder) *strings.Builder {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept, kept = kept, t.kept
	return kept
}
