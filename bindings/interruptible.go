package bindings

import (
	"fmt"

	"github.com/simsh/simsh/internal/yield"
)

// interruptibly runs work that polls no context, and takes about so many operations. After an interrupt it returns
// at once while the work finishes in the background, so the work must write to nothing that is still in use.
// The work's own error gets the declared function's name.
func interruptibly[T any](w *Workbench, operations float64, work func() (T, error)) (none T, _ error) {
	const brief, long = 1e6, 1e9
	if operations < brief {
		result, err := work()
		return result, prefixed(err)
	}
	if operations > long {
		yield.BeforeLongWork()
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v", cause)
			}
			done <- err
		}()
		result, err = work()
	}()
	select {
	case err := <-done:
		return result, prefixed(err)
	case <-w.host.Context().Done():
		return none, w.host.Context().Err()
	}
}
