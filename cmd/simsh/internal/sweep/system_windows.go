package sweep

import (
	"errors"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// isLockedByAnother tries to lock the file's first byte until it is closed, and reports whether another process has done so first.
func isLockedByAnother(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return errors.Is(windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)), windows.ERROR_LOCK_VIOLATION)
}

func setOwnProcessGroup(*exec.Cmd) {}
