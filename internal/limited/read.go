// Package limited reads input whose size has a limit.
package limited

import (
	"io"
	"io/fs"
)

// ReadAll returns tooLarge if r has more than limit bytes. A file that says so is not read at all.
func ReadAll(r io.Reader, limit int64, tooLarge error) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > limit {
			return nil, tooLarge
		}
	}
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(content)) > limit {
		return nil, tooLarge
	}
	return content, err
}
