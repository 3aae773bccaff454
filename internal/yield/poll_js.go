package yield

import (
	"sync"
	"syscall/js"
	"time"
)

// timeSlice is about one frame of a screen.
const timeSlice = 15 * time.Millisecond

var (
	sliceBegan = time.Now()
	resumed    = make(chan struct{})
)

// port sends a message round the event loop. A sleep would do too, but browsers stretch it to 4 ms.
var port = sync.OnceValue(func() js.Value {
	channel := js.Global().Get("MessageChannel").New()
	channel.Get("port2").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		resumed <- struct{}{}
		return nil
	}))
	return channel.Get("port1")
})

// Poll lets other goroutines and JavaScript's event loop run, if they have waited for long enough.
func Poll() {
	if time.Since(sliceBegan) < timeSlice {
		return
	}
	port().Call("postMessage", nil)
	<-resumed
	sliceBegan = time.Now()
}
