// Command worker is simsh as WebAssembly, for the playground's worker.js. It sees only the files that the page has sent.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"syscall/js"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/engine/table/labfile"
	"github.com/simsh/simsh/lua/charset"
	"github.com/simsh/simsh/plots/web"
)

// host is what worker.js offers.
var host = js.Global().Get("simshHost")

// A request is one of the page's; engine.js lists them.
type request struct {
	name    string
	content []byte
	reply   js.Value // a function of a Uint8Array and its media type
}

func (r request) answer(content []byte, mediaType string) {
	r.reply.Invoke(byteArray(content), mediaType)
}

func byteArray(content []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(content))
	js.CopyBytesToJS(array, content)
	return array
}

func (r request) answerJSON(value any) {
	content, _ := json.Marshal(value) // Answers hold only text and whole numbers.
	r.answer(content, "application/json")
}

// declarations answer the editor, whatever the script is doing.
var declarations = sync.OnceValue(func() *bindings.Workbench { return bindings.New(bindings.Options{}) })

type server struct {
	*session
	version int // of the last update that the page has
}

func main() {
	limit.TuneCollector()
	labfile.ReadSheet = readSheet
	s := &server{session: newSession(), version: -1}
	host.Call("serve", js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		content := make([]byte, arguments[1].Length())
		js.CopyBytesToGo(content, arguments[1])
		s.handle(request{arguments[0].String(), content, arguments[2]})
		return nil
	}))
	s.loop()
}

// handle must not wait, since the event loop waits for it.
func (s *server) handle(r request) {
	text := string(r.content)
	switch r.name {
	case "next":
		go s.next(r)
	case "send":
		if command, err := web.ReadCommand(bytes.NewReader(r.content)); err == nil {
			_ = s.state.Post(command) // A command may be out of date, or one too many for a busy script.
		}
		r.answerJSON(nil)
	case "file":
		s.file(r)
	case "run":
		s.run(func() { r.answerJSON(nil) })
	case "stop":
		s.stop(func(at place) { r.answerJSON(at) })
	case "recover":
		var previous crash
		_ = json.Unmarshal(r.content, &previous) // The page has made it.
		s.report(previous)
		r.answerJSON(nil)
	case "enter":
		s.enter(text, func(result entryResult) { r.answerJSON(result) })
	case "complete":
		r.answerJSON(complete(declarations(), text))
	case "completeEntry":
		s.whenIdle(func(context.Context) { r.answerJSON(complete(s.runner.Workbench(), text)) })
	case "help":
		page, _ := declarations().PageAt(text)
		r.answerJSON(page)
	case "decode":
		decoded, _ := charset.Decode(r.content, "")
		r.answerJSON(decoded)
	}
}

func (s *server) next(r request) {
	update := s.state.Next(context.Background(), s.version)
	s.version = update.Version
	status, frames := update.Encode()
	r.answer(append(status, frames...), "")
}

func (s *server) file(r request) {
	var content bytes.Buffer
	mediaType, write := s.state.File(string(r.content))
	if write == nil || write(&content) != nil {
		r.answer(nil, "")
		return
	}
	r.answer(content.Bytes(), mediaType)
}

type completion struct {
	Prefix     string   `json:"prefix"`
	Candidates []string `json:"candidates,omitempty"`
}

func complete(workbench *bindings.Workbench, text string) (c completion) {
	c.Prefix, c.Candidates = workbench.Complete(text)
	return c
}

// readSheet waits for the program in the folder workbooks.
func readSheet(content []byte, wanted string) (sheet labfile.Sheet, _ error) {
	finished := make(chan js.Value, 1)
	then := js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		finished <- arguments[0]
		return nil
	})
	defer then.Release()
	host.Call("readSheet", byteArray(content), wanted).Call("then", then)
	job := <-finished
	if failure := job.Get("failure").String(); failure != "" {
		return sheet, errors.New(failure)
	}
	err := json.Unmarshal([]byte(job.Get("sheet").String()), &sheet)
	return sheet, err
}
