package kernel

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"
)

var errNoKeyboard = errors.New("io.read has nobody to ask, since the notebook is being run without a keyboard; put the value in the cell")

// endOfInput is what a console sends for Ctrl-D.
const endOfInput = "\x04"

// A keyboard is one cell's standard input. It asks the client for each line.
type keyboard struct {
	kernel  *kernel
	ctx     context.Context
	cancel  context.CancelCauseFunc
	request *message
	allowed bool
	line    strings.Reader
}

func (b *keyboard) Read(buffer []byte) (int, error) {
	if !b.allowed { // An error alone would make io.read give nil, and the cell would go on.
		b.cancel(errNoKeyboard)
		return 0, errNoKeyboard
	}
	if b.line.Len() == 0 {
		line, err := b.ask()
		if err != nil {
			return 0, err
		}
		if line == endOfInput {
			return 0, io.EOF
		}
		b.line.Reset(line + "\n")
	}
	return b.line.Read(buffer)
}

func (b *keyboard) ask() (string, error) {
	k := b.kernel
	k.output.flush()
	for len(k.inputs) > 0 { // It answers a question that was interrupted.
		<-k.inputs
	}
	question := k.session.encode(b.request.route, b.request, "input_request", object{"prompt": "", "password": false})
	// A client's sockets connect one by one, so this one may be late.
	for b.ctx.Err() == nil && !k.stdin.send(b.request.sender, question) {
		time.Sleep(retryDelay)
	}
	select {
	case reply := <-k.inputs:
		var content struct{ Value string }
		err := reply.read(&content)
		return content.Value, err
	case <-b.ctx.Done():
		return "", b.ctx.Err()
	}
}

func (k *kernel) receiveInput(reply *message) {
	if reply.kind != "input_reply" {
		return
	}
	select {
	case k.inputs <- reply:
	default: // Nothing has asked for it.
	}
}
