// Package kernel runs the cells of a Jupyter notebook, and registers simsh with Jupyter.
// It follows version 5.3 of https://jupyter-client.readthedocs.io/en/stable/messaging.html.
//
// The requests of the shell channel are served one at a time, in order. Those of the control channel are served at once.
package kernel

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/lua"
)

const (
	// maxQueued requests wait their turn here. Any more wait in their client's connection.
	maxQueued = 10_000
	// shutdownTimeout is for the running cell and the closing phases. Jupyter sends SIGTERM after 2.5 s.
	shutdownTimeout = 2 * time.Second
)

// Options configure a kernel.
type Options struct {
	// ConnectionFile is the path that Jupyter gives.
	ConnectionFile string
	Version        string
	MaxMemory      limit.Memory
	// Interrupts delivers each SIGINT. It may be nil.
	Interrupts <-chan os.Signal
	// Log takes what belongs to no cell.
	Log io.Writer
}

type kernel struct {
	Options
	session                                 *session
	shell, control, stdin, iopub, heartbeat *socket
	requests                                chan *message // from the shell channel
	inputs                                  chan *message // from the stdin channel
	// stop shuts the kernel down, and cancelRequest interrupts the shell's request.
	stop          context.CancelFunc
	cancelRequest atomic.Pointer[context.CancelCauseFunc]

	workbench *bindings.Workbench
	output    *output
	input     *bufio.Reader
	history   []string // the counted cells, so its length is the execution count
	// aborting is how many of the queued requests were sent before a cell was known to have failed.
	aborting int
	// abandon has the reason to stop waiting for Lua code that will not stop. The workbench is then lost.
	abandon chan error
	lost    error
}

// Run serves a notebook until Jupyter shuts the kernel down or ctx ends.
func Run(ctx context.Context, options Options) error {
	c, err := readConnection(options.ConnectionFile)
	if err != nil {
		return err
	}
	k := newKernel(options, c.Key)
	ctx, k.stop = context.WithCancel(ctx)
	defer k.stop()
	for _, channel := range []struct {
		socket *socket
		kind   zmq4.SocketType
		port   uint16
	}{
		{k.shell, zmq4.Router, c.ShellPort}, {k.control, zmq4.Router, c.ControlPort}, {k.stdin, zmq4.Router, c.StdinPort},
		{k.iopub, zmq4.Pub, c.IOPubPort}, {k.heartbeat, zmq4.Rep, c.HeartbeatPort},
	} {
		listener, err := c.listen(channel.port)
		if err != nil {
			return fmt.Errorf("cannot listen where Jupyter asks: %w", err)
		}
		*channel.socket = socket{listener: listener, kind: channel.kind, peers: map[string]*peer{}}
		defer channel.socket.close()
	}
	go k.iopub.serve(func(string, [][]byte) {})
	go k.heartbeat.serve(func(sender string, frames [][]byte) { k.heartbeat.send(sender, frames) })
	go k.stdin.serve(k.verified(k.receiveInput))
	go k.control.serve(k.verified(k.serveControl))
	go k.shell.serve(k.verified(func(request *message) { k.requests <- request }))
	go k.watchSignals(ctx)
	return k.serveShell(ctx)
}

func newKernel(options Options, key string) *kernel {
	k := &kernel{
		Options: options, session: newSession(key), input: bufio.NewReader(strings.NewReader("")),
		shell: new(socket), control: new(socket), stdin: new(socket), iopub: new(socket), heartbeat: new(socket),
		requests: make(chan *message, maxQueued), inputs: make(chan *message, 1), abandon: make(chan error, 1),
	}
	k.output = newOutput()
	k.workbench = bindings.New(bindings.Options{
		Options:  lua.Options{Stdin: k.input, Stdout: k.output.stdout, Stderr: k.output.stderr, Seed: 1, Supervise: k.limitMemory},
		Notebook: k.output.display,
	})
	return k
}

// verified passes on the messages that were signed with the connection's key.
func (k *kernel) verified(handle func(*message)) func(string, [][]byte) {
	return func(sender string, frames [][]byte) {
		received, err := k.session.decode(sender, frames)
		if err != nil {
			fmt.Fprintln(k.Log, "simsh: dropped a message:", err)
			return
		}
		handle(received)
	}
}

func (k *kernel) watchSignals(ctx context.Context) {
	for {
		select {
		case <-k.Interrupts:
			k.interrupt()
		case <-ctx.Done():
			time.AfterFunc(shutdownTimeout, func() { k.abandonLua(errors.New("the kernel was shut down before its Lua code had stopped")) })
			return
		}
	}
}

func (k *kernel) interrupt() {
	if cancel := k.cancelRequest.Load(); cancel != nil {
		(*cancel)(nil)
	}
}

func (k *kernel) serveShell(ctx context.Context) error {
	for ctx.Err() == nil && k.lost == nil {
		select {
		case request := <-k.requests:
			k.serveRequest(ctx, request)
		case <-ctx.Done():
		}
	}
	if k.lost != nil {
		return k.lost
	}
	return k.finish()
}

// finish runs the closing phases, and closes the script's files. No cell is there to take what they print.
func (k *kernel) finish() error {
	k.output.begin(func(kind string, content object) {
		if kind == "stream" {
			fmt.Fprint(k.Log, content["text"])
		}
	})
	defer k.output.end()
	err := k.runLua(func() error { return k.workbench.Finish(context.Background(), false) })
	if k.lost == nil && k.workbench.OnlyChecksFailed(err) {
		return nil
	}
	return err
}

func (k *kernel) serveRequest(ctx context.Context, request *message) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	k.cancelRequest.Store(&cancel)
	aborted := k.aborting > 0
	k.aborting = max(k.aborting-1, 0)
	k.respond(k.shell, request, func() (object, error) {
		switch request.kind {
		case "execute_request":
			if aborted {
				return object{"status": "aborted", "execution_count": len(k.history)}, nil
			}
			return k.execute(ctx, cancel, request)
		case "complete_request":
			return withContent(request, k.complete)
		case "inspect_request":
			return withContent(request, k.inspect)
		case "is_complete_request":
			return withContent(request, k.isComplete)
		case "history_request":
			return withContent(request, k.searchHistory)
		case "comm_info_request":
			return object{"comms": object{}}, nil
		case "comm_open": // There are no targets, and the client must be told so.
			return withContent(request, func(comm object) object {
				k.publish(request, "comm_close", object{"comm_id": comm["comm_id"], "data": object{}})
				return nil
			})
		}
		return k.answerControl(request)
	})
}

func (k *kernel) serveControl(request *message) {
	k.respond(k.control, request, func() (object, error) { return k.answerControl(request) })
}

// answerControl needs no workbench. Older clients send these requests on the shell channel.
func (k *kernel) answerControl(request *message) (object, error) {
	switch request.kind {
	case "kernel_info_request":
		return object{
			"protocol_version": protocolVersion, "implementation": "simsh", "implementation_version": k.Version,
			"language_info": object{
				"name": "lua", "version": "5.1", "mimetype": "text/x-lua", "file_extension": ".lua",
				"pygments_lexer": "lua", // nbconvert would otherwise colour it as Python.
			},
			"banner":     "simsh, a simulation workbench. Tab completes, and help() explains.",
			"help_links": []object{}, "debugger": false,
		}, nil
	case "interrupt_request":
		k.interrupt()
		return object{}, nil
	case "shutdown_request": // For a restart, Jupyter starts another process.
		return withContent(request, func(asked object) object { return object{"restart": asked["restart"] == true} })
	}
	return nil, nil
}

// respond sends what answer returns, unless that is nil, between the statuses busy and idle. A reply's status defaults to ok.
func (k *kernel) respond(channel *socket, request *message, answer func() (object, error)) {
	k.publish(request, "status", object{"execution_state": "busy"})
	reply, err := answer()
	if err != nil {
		reply = errorReply(err)
	}
	if subject, isRequest := strings.CutSuffix(request.kind, "_request"); isRequest && reply != nil {
		if reply["status"] == nil {
			reply["status"] = "ok"
		}
		channel.send(request.sender, k.session.encode(request.route, request, subject+"_reply", reply))
	}
	k.publish(request, "status", object{"execution_state": "idle"})
	if request.kind == "shutdown_request" {
		k.stop()
	}
}

func (k *kernel) publish(parent *message, kind string, content object) {
	k.iopub.broadcast(k.session.encode([][]byte{[]byte(kind)}, parent, kind, content))
}

// withContent answers a request from its content.
func withContent[T any](request *message, answer func(T) object) (object, error) {
	var content T
	if err := request.read(&content); err != nil {
		return nil, err
	}
	return answer(content), nil
}
