package bindings

import (
	"io"
	"strings"
	"sync"
)

// tee is standard output, which a replay also keeps while it is being written.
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

// swap has output kept in another place, or with nil not at all, and returns the place before.
func (t *tee) swap(kept *strings.Builder) *strings.Builder {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept, kept = kept, t.kept
	return kept
}
