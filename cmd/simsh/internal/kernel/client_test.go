package kernel

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	testKey = "secret"
	// patience is only for a test that would otherwise hang.
	patience = time.Minute
)

// A client drives a kernel that runs in this process.
type client struct {
	t                            *testing.T
	connection                   connection
	shell, control, stdin, iopub *channel
	interrupts                   chan os.Signal
	ended                        chan struct{}
	outcome                      error // of Run, once it has ended
}

type channel struct {
	zmq4.Socket
	received chan received
}

type received struct {
	kind, parent string
	content      object
}

// startKernel uses Unix sockets, whose names no other process can take between choosing and listening.
func startKernel(t *testing.T, options Options) *client {
	folder, err := os.MkdirTemp("", "kernel") // A test's own folder is too long for a socket's name.
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	c := &client{t: t, interrupts: make(chan os.Signal), ended: make(chan struct{}), connection: connection{
		Transport: "ipc", IP: filepath.Join(folder, "k"), Key: testKey, SignatureScheme: "hmac-sha256",
		ShellPort: 1, ControlPort: 2, StdinPort: 3, IOPubPort: 4, HeartbeatPort: 5,
	}}
	options.ConnectionFile = writeConnection(t, c.connection)
	options.Interrupts = c.interrupts
	options.Log = io.Discard
	go func() {
		defer close(c.ended)
		c.outcome = Run(t.Context(), options)
	}()
	t.Cleanup(func() { <-c.ended })
	identity := zmq4.WithID(zmq4.SocketIdentity("client"))
	c.shell = c.listenTo(c.dial(zmq4.NewDealer, c.connection.ShellPort, identity))
	c.control = c.listenTo(c.dial(zmq4.NewDealer, c.connection.ControlPort))
	c.stdin = c.listenTo(c.dial(zmq4.NewDealer, c.connection.StdinPort, identity))
	c.iopub = c.listenTo(c.dial(zmq4.NewSub, c.connection.IOPubPort))
	for len(c.iopub.received) == 0 { // As Jupyter does, until the subscription is live.
		c.ask(c.shell, "kernel_info_request", object{})
	}
	return c
}

func writeConnection(t *testing.T, c connection) string {
	text, err := json.Marshal(c)
	must(t, err)
	path := filepath.Join(t.TempDir(), "connection.json")
	must(t, os.WriteFile(path, text, 0o600))
	return path
}

func (c *client) path(port uint16) string { return fmt.Sprint(c.connection.IP, "-", port) }

func (c *client) dial(create func(context.Context, ...zmq4.Option) zmq4.Socket, port uint16, options ...zmq4.Option) zmq4.Socket {
	const retry = 5 * time.Millisecond
	socket := create(c.t.Context(), append(options, zmq4.WithDialerRetry(retry), zmq4.WithDialerMaxRetries(int(patience/retry)))...)
	must(c.t, socket.Dial("ipc://"+c.path(port)))
	c.t.Cleanup(func() { socket.Close() })
	return socket
}

// dialRaw connects without speaking ZeroMQ.
func (c *client) dialRaw(port uint16) net.Conn {
	stream, err := net.Dial("unix", c.path(port))
	must(c.t, err)
	c.t.Cleanup(func() { stream.Close() })
	return stream
}

// listenTo passes on only what is signed as the specification says.
func (c *client) listenTo(socket zmq4.Socket) *channel {
	ch := &channel{socket, make(chan received, 10_000)}
	go func() {
		for {
			sent, err := socket.Recv()
			if err != nil || len(sent.Frames) < 6 {
				return
			}
			frames := sent.Frames[len(sent.Frames)-6:]
			var header, parent, content object
			_ = json.Unmarshal(frames[2], &header)
			_ = json.Unmarshal(frames[3], &parent)
			_ = json.Unmarshal(frames[5], &content)
			if string(frames[0]) == "<IDS|MSG>" && string(frames[1]) == signature(testKey, frames[2:]) {
				ch.received <- received{fmt.Sprint(header["msg_type"]), fmt.Sprint(parent["msg_id"]), content}
			}
		}
	}()
	return ch
}

func signature(key string, parts [][]byte) string {
	digest := hmac.New(sha256.New, []byte(key))
	digest.Write(slices.Concat(parts...))
	return hex.EncodeToString(digest.Sum(nil))
}

func signed(key, kind string, content object) (id string, _ zmq4.Msg) {
	id = rand.Text()
	parts := [][]byte{marshal(object{"msg_id": id, "msg_type": kind, "version": "5.3"}), []byte("{}"), []byte("{}"), marshal(content)}
	return id, zmq4.NewMsgFrom(append([][]byte{[]byte("<IDS|MSG>"), []byte(signature(key, parts))}, parts...)...)
}

func (c *client) send(ch *channel, kind string, content object) (id string) {
	id, sent := signed(testKey, kind, content)
	must(c.t, ch.SendMulti(sent))
	return id
}

// next skips what follows from other requests.
func (c *client) next(ch *channel, parent string) received {
	c.t.Helper()
	for {
		select {
		case got := <-ch.received:
			if got.parent == parent {
				return got
			}
		case <-time.After(patience):
			c.t.Fatal("no message came")
		}
	}
}

func (c *client) ask(ch *channel, kind string, content object) object {
	c.t.Helper()
	reply := c.next(ch, c.send(ch, kind, content))
	if want := strings.TrimSuffix(kind, "_request") + "_reply"; reply.kind != want {
		c.t.Fatalf("got a %s, want a %s", reply.kind, want)
	}
	return reply.content
}

// A result is a cell's reply, and what was published for it up to the status idle.
type result struct {
	reply     object
	published []received
}

func (c *client) start(code string) (id string) {
	return c.send(c.shell, "execute_request", object{"code": code})
}

func (c *client) run(code string) result { return c.await(c.start(code)) }

func (c *client) runWith(content object) result {
	return c.await(c.send(c.shell, "execute_request", content))
}

func (c *client) await(id string) result {
	c.t.Helper()
	r := result{reply: c.next(c.shell, id).content}
	for {
		got := c.next(c.iopub, id)
		r.published = append(r.published, got)
		if got.content["execution_state"] == "idle" {
			return r
		}
	}
}

// startLoop returns once a cell has printed, and so is running.
func (c *client) startLoop(code string) (id string) {
	id = c.start(`print("started") ` + code)
	for got := (received{}); got.kind != "stream"; {
		got = c.next(c.iopub, id)
	}
	return id
}

func (r result) kinds() string {
	var kinds []string
	for _, m := range r.published {
		kinds = append(kinds, m.kind)
	}
	return strings.Join(kinds, " ")
}

func (r result) stream(name string) string {
	var text strings.Builder
	for _, m := range r.published {
		if m.kind == "stream" && m.content["name"] == name {
			fmt.Fprint(&text, m.content["text"])
		}
	}
	return text.String()
}

// value is the cell's in a media type, or "".
func (r result) value(mediaType string) string {
	for _, m := range r.published {
		if m.kind == "execute_result" {
			text, _ := m.content["data"].(object)[mediaType].(string)
			return text
		}
	}
	return ""
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect compares what the values print as, so that JSON's numbers equal Go's.
func expect(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %.500q, want %.500q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func expectPart(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is not in %.1000q", part, fmt.Sprint(got))
		}
	}
}
