// Package yield lets a busy goroutine give way. Under WebAssembly nothing preempts one, so without this no timer would fire,
// and no message would arrive to interrupt it. Elsewhere its functions do nothing, and cost nothing.
package yield

import (
	"runtime"
	"time"
)

// stepsPerPoll keeps the cost of reading the clock small beside that of the interpreter's instructions.
const stepsPerPoll = 4096

var steps uint

// Step is Poll for work that takes only nanoseconds.
func Step() {
	if runtime.GOOS != "js" {
		return
	}
	steps++
	if steps%stepsPerPoll == 0 {
		Poll()
	}
}

// BeforeLongWork gives a page the time to fetch what has been printed, before work that will not poll.
func BeforeLongWork() {
	if runtime.GOOS == "js" {
		time.Sleep(100 * time.Millisecond)
	}
}
