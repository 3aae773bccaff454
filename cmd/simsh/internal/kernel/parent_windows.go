package kernel

import (
	"strconv"

	"golang.org/x/sys/windows"
)

// OnParentExit calls handle once the Jupyter that started this process has gone. parent is the value of JPY_PARENT_PID,
// which on Windows is an inherited handle and not a process ID.
func OnParentExit(parent string, handle func()) {
	process, err := strconv.ParseUint(parent, 10, 64)
	if err != nil { // The kernel is meant to outlive its parent.
		return
	}
	go func() {
		if _, err := windows.WaitForSingleObject(windows.Handle(process), windows.INFINITE); err == nil {
			handle()
		}
	}()
}
