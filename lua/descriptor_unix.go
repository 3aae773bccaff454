//go:build unix

package lua

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// duplicate gives a file that shares its position with an open descriptor.
func duplicate(descriptor int, path string) (*os.File, error) {
	copied, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "dup", Path: path, Err: err}
	}
	return os.NewFile(uintptr(copied), path), nil
}
