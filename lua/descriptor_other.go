//go:build !unix

package lua

import (
	"errors"
	"io/fs"
	"os"
)

func duplicate(_ int, path string) (*os.File, error) {
	return nil, &fs.PathError{Op: "dup", Path: path, Err: errors.ErrUnsupported}
}
