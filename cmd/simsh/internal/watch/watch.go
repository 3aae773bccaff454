// Package watch notices that a file has been saved. It polls, which works on any file system and however an editor saves.
package watch

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const interval = 100 * time.Millisecond

// Files is a set of files, which need not exist. The zero value is empty. It is safe for concurrent use.
type Files struct {
	mu       sync.Mutex
	known    map[string]version // by absolute path
	unsteady map[string]version // a change that may be half written
	ignored  map[string]bool
}

// version is zero for a file that is missing.
type version struct{ size, modified int64 }

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return version{}
	}
	return version{info.Size(), info.ModTime().UnixNano()}
}

// Add watches a file, from before it is read.
func (f *Files) Add(path string) {
	path, _ = filepath.Abs(path) // With no current folder, no relative path names a file.
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, found := f.known[path]; found || f.ignored[path] {
		return
	}
	if f.known == nil {
		f.known = map[string]version{}
	}
	f.known[path] = versionOf(path)
}

// Ignore leaves out a file that the program is about to change itself.
func (f *Files) Ignore(path string) {
	path, _ = filepath.Abs(path)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ignored == nil {
		f.ignored = map[string]bool{}
	}
	f.ignored[path] = true
	delete(f.known, path)
}

// Clear empties the set.
func (f *Files) Clear() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.known = nil
	f.ignored = nil
}

// Watch calls saved after each change, until ctx ends.
func (f *Files) Watch(ctx context.Context, saved func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if f.poll() {
				saved()
			}
		}
	}
}

// poll reports a change once it has been the same at two polls.
func (f *Files) poll() (saved bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed := map[string]version{}
	for path, known := range f.known {
		if now := versionOf(path); now != known {
			changed[path] = now
		}
	}
	saved = len(changed) > 0 && maps.Equal(changed, f.unsteady)
	f.unsteady = changed
	if saved {
		maps.Copy(f.known, changed)
	}
	return saved
}
