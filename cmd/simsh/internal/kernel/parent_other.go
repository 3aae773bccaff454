//go:build !windows

package kernel

import (
	"os"
	"time"
)

// OnParentExit calls handle once the Jupyter that started this process has gone. parent is the value of JPY_PARENT_PID.
func OnParentExit(parent string, handle func()) {
	if parent == "" { // The kernel is meant to outlive its parent.
		return
	}
	first := os.Getppid()
	go func() {
		for os.Getppid() == first {
			time.Sleep(time.Second)
		}
		handle()
	}()
}
