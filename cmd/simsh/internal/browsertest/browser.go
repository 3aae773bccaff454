// Package browsertest drives Chromium and Firefox for tests, through WebDriver BiDi, which both speak.
package browsertest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A test that passes does not wait for this.
var patience = flag.Duration("patience", time.Minute, "how long to wait for a page or a program, on a machine that is very busy")

type object = map[string]any

// Browser is one that is running, until the end of the test that started it.
type Browser struct {
	Name   string
	socket *websocket.Conn
	// profiles are the user contexts of tests, which so share no storage.
	profiles map[testing.TB]string

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
	errors  []string // that consoles have shown
}

type message struct {
	ID                     int
	Method, Error, Message string
	Result, Params         json.RawMessage
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually fails a test with a complaint unless a condition comes to hold.
func Eventually(t testing.TB, holds func() bool, complaint func() string) {
	t.Helper()
	for deadline := time.Now().Add(*patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(complaint())
		}
	}
}

// find skips the test if none of the programs is installed, unless CI is set.
func find(t testing.TB, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not on the PATH", names[0])
	}
	t.Skipf("%s is not on the PATH", names[0])
	return ""
}

// launch starts a program, and returns the first group of the first line of its output that matches a pattern.
func launch(t testing.TB, pattern, program string, arguments ...string) string {
	command := exec.Command(program, arguments...)
	// With no display, Firefox has WebGL only through Mesa's EGL.
	command.Env = append(os.Environ(), "HOME="+scratch(t), "MOZ_WEBGL_FORCE_EGL=1", "EGL_PLATFORM=surfaceless")
	output, err := command.StdoutPipe()
	must(t, err)
	command.Stderr = command.Stdout
	must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill() // It may have ended.
		_ = command.Wait()
	})
	var said []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1]
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("%s ended:\n%s", program, strings.Join(said, "\n"))
	return ""
}

// scratch is a folder in which a browser's last processes may still be writing when it is removed.
func scratch(t testing.TB) string {
	folder, err := os.MkdirTemp("", "simsh-browser-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

// Chromium starts it, with WebGL in software.
func Chromium(t testing.TB) *Browser {
	binary := find(t, "chromium")
	port := launch(t, `successfully on port (\d+)`, find(t, "chromedriver"), "--port=0")
	arguments := strings.Fields(`--headless --use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic --no-first-run
		--disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage --user-data-dir=` + scratch(t))
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	request, err := json.Marshal(object{"capabilities": object{"alwaysMatch": object{
		"webSocketUrl": true, "goog:chromeOptions": object{"binary": binary, "args": arguments},
	}}})
	must(t, err)
	response, err := http.Post("http://127.0.0.1:"+port+"/session", "application/json", bytes.NewReader(request))
	must(t, err)
	defer response.Body.Close()
	var answer struct {
		Value struct {
			Message      string
			Capabilities struct{ WebSocketURL string }
		}
	}
	must(t, json.NewDecoder(response.Body).Decode(&answer))
	if answer.Value.Message != "" {
		t.Fatal(answer.Value.Message)
	}
	return connect(t, "Chromium", answer.Value.Capabilities.WebSocketURL).begin(t)
}

// Firefox starts it, with WebGL in software.
func Firefox(t testing.TB) *Browser {
	profile := scratch(t)
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("webgl.force-enabled", true);`), 0o600))
	address := launch(t, `BiDi listening on (\S+)`, find(t, "firefox-esr", "firefox"), "--headless", "--profile", profile, "--remote-debugging-port", "0")
	b := connect(t, "Firefox", address+"/session")
	must(t, b.call("session.new", object{"capabilities": object{}}, nil))
	return b.begin(t)
}

func connect(t testing.TB, name, address string) *Browser {
	socket, _, err := websocket.Dial(context.Background(), address, nil)
	must(t, err)
	socket.SetReadLimit(-1)
	b := &Browser{Name: name, socket: socket, profiles: map[testing.TB]string{}, waiting: map[int]chan message{}}
	go b.listen()
	return b
}

func (b *Browser) begin(t testing.TB) *Browser {
	t.Cleanup(func() {
		_ = b.call("browser.close", object{}, nil) // It may close before it answers.
		_ = b.socket.CloseNow()
	})
	must(t, b.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	return b
}

func (b *Browser) listen() {
	for {
		var m message
		err := wsjson.Read(context.Background(), b.socket, &m)
		b.mu.Lock()
		var entry struct{ Level, Text string }
		switch {
		case err != nil:
			for _, answer := range b.waiting {
				answer <- message{Error: err.Error()}
			}
			b.mu.Unlock()
			return
		case m.Method == "log.entryAdded" && json.Unmarshal(m.Params, &entry) == nil && entry.Level == "error":
			b.errors = append(b.errors, entry.Text)
		case b.waiting[m.ID] != nil:
			b.waiting[m.ID] <- m
			delete(b.waiting, m.ID)
		}
		b.mu.Unlock()
	}
}

// call sends a command, and decodes its result into result unless that is nil.
func (b *Browser) call(method string, parameters object, result any) error {
	answer := make(chan message, 1)
	b.mu.Lock()
	b.lastID++
	id := b.lastID
	b.waiting[id] = answer
	b.mu.Unlock()
	if err := wsjson.Write(context.Background(), b.socket, object{"id": id, "method": method, "params": parameters}); err != nil {
		return err
	}
	select {
	case m := <-answer:
		if m.Error != "" {
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-time.After(max(*patience, time.Minute)):
		return errors.New(method + " got no answer")
	}
}

// TakeErrors returns the errors that consoles have shown since it was last called.
func (b *Browser) TakeErrors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.errors
	b.errors = nil
	return taken
}
