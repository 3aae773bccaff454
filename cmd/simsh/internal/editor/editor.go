// Package editor reads lines from a terminal, with history and completion.
//
// It wraps chzyer/readline, which edits the line and keeps the history, but
// sees only the keys that it handles safely. The others, such as Delete, Tab
// and pasted text, become edits that are applied from its listener, which also
// draws the line.
package editor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/chzyer/readline"
	"golang.org/x/term"

	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
)

// ErrAbandoned is returned by ReadLine when Ctrl-C throws the line away.
var ErrAbandoned = errors.New("line abandoned")

const (
	// readline lays out the line although its drawing is discarded, and loops for ever if it has no room.
	readlineColumns = 80

	// editRune stands for an edit in readline's input. It is a Unicode
	// noncharacter, which the key decoder never passes on as text.
	editRune = '\uFDD0'

	bracketPastes, stopBracketingPastes = "\x1b[?2004h", "\x1b[?2004l"
)

// Options describe the terminal that an Editor works on.
type Options struct {
	Keyboard *os.File        // put in raw mode while a line is read
	Input    *terminal.Input // reads Keyboard
	Output   *terminal.Stream
	// HistoryPath names the file that keeps lines between sessions; "" keeps none.
	HistoryPath string
	// Complete gives the word that ends the text and what it could become.
	// It is called on another goroutine, while ReadLine waits.
	Complete func(textBeforeCursor string) (prefix string, candidates []string)
}

// Editor reads lines. The terminal is in its ordinary mode between them.
type Editor struct {
	options  Options
	readline *readline.Instance
	history  history
	prompt   string

	// readline decodes keys on one goroutine, a key ahead of the one that
	// applies them. Only the second touches these fields, apart from
	// the first drawing of a prompt, before any key is read.
	edits   chan edit
	current line
	edit    edit
	search  *search
	ended   bool // the current key ends the line
	display display

	modeMutex sync.Mutex
	cooked    *term.State // nil unless the terminal is raw
}

// New returns an editor, which the caller must close.
func New(options Options) (*Editor, error) {
	e := &Editor{options: options, history: history{path: options.HistoryPath}, edits: make(chan edit, 1)}
	e.display.output = options.Output
	var err error
	e.readline, err = readline.NewEx(&readline.Config{
		Stdin:                  io.NopCloser(readerFunc(e.feed)),
		Stdout:                 io.Discard,
		HistoryLimit:           historyLimit,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true, // saving on readline's goroutine races with the next line
		ForceUseInteractive:    true,
		FuncGetWidth:           func() int { return readlineColumns },
		FuncMakeRaw:            e.makeRaw,
		FuncExitRaw:            e.restore,
		FuncFilterInputRune:    e.beforeKey,
		Listener:               readline.FuncListener(e.afterKey),
	})
	if err != nil {
		return nil, err
	}
	lines := e.history.load()
	if len(lines) == 0 {
		lines = []string{""} // abandoning a search of no history at all panics
	}
	for _, text := range lines {
		_ = e.readline.SaveHistory(text) // fails only when readline keeps the file
	}
	return e, nil
}

// ReadLine shows the prompt and returns the line typed. The error is
// ErrAbandoned for Ctrl-C and io.EOF for Ctrl-D.
func (e *Editor) ReadLine(prompt string) (string, error) {
	e.prompt = prompt
	text, err := e.readline.Readline()
	if errors.Is(err, readline.ErrInterrupt) {
		return "", ErrAbandoned
	}
	if err != nil {
		return "", err
	}
	_ = e.readline.SaveHistory(text)
	e.history.add(text)
	return text, nil
}

// Close gives the terminal back as it was. readline's own Close is not
// called: it blocks while a key is awaited, and holds nothing that outlives
// the process.
func (e *Editor) Close() error { return e.restore() }

// feed gives readline one key, so that it never holds text typed ahead.
func (e *Editor) feed(p []byte) (int, error) {
	for {
		next, err := readKey(e.options.Input)
		switch {
		case err != nil:
			return 0, err
		case next.text == tab:
			next.edit = e.complete
		case next.text == controlZ:
			next.edit = e.suspend
		}
		if next.edit != nil {
			e.edits <- next.edit
			return copy(p, string(editRune)), nil
		}
		if next.text != "" {
			return copy(p, next.text), nil
		}
	}
}

func (e *Editor) beforeKey(key rune) (rune, bool) {
	e.ended = false
	switch key {
	case editRune:
		e.edit = <-e.edits
		return readline.CharLineEnd, true // any harmless key reaches the listener
	case readline.CharCtrlW, readline.MetaBackspace:
		if e.current.inFirstWord() {
			return readline.CharCtrlU, true // or the text after the cursor would go too
		}
	case readline.CharBackward:
		e.edit = line.left
	case readline.CharForward:
		e.edit = line.right
	case readline.CharBackspace, readline.CharCtrlH:
		if e.search == nil {
			e.edit = line.deleteBackward
		}
	case readline.CharCtrlL:
		e.display.clearScreen()
	case readline.CharCtrlJ, 0: // 0 is the end of input
		e.endLine("")
	case readline.CharInterrupt:
		if e.search == nil {
			e.endLine("^C")
		}
	case readline.CharDelete:
		if len(e.current.text) > 0 || e.search != nil {
			e.edit = line.deleteForward
		} else {
			e.endLine("")
		}
	}
	return key, true
}

// endLine must come before readline sees the key, as ReadLine may return before the listener is called.
func (e *Editor) endLine(mark string) {
	last := e.frameOf(e.current)
	last.after += mark
	e.display.finish(last)
	e.current = line{}
	e.search = nil
	e.ended = true
}

func (e *Editor) afterKey(text []rune, cursor int, key rune) ([]rune, int, bool) {
	if key == 0 { // the start of a line, announced from ReadLine's goroutine
		e.display.draw(e.frameOf(line{}))
		return nil, 0, false
	}
	if e.ended {
		return nil, 0, false
	}
	if e.edit == nil {
		e.current = line{text, cursor}
	} else {
		e.current = e.edit(e.current)
		e.edit = nil
	}
	e.current = e.current.snapToGrapheme()
	next := e.frameOf(e.current)
	e.search = e.search.after(key)
	if e.search != nil {
		next.status = e.search.status(e.current.text)
	}
	e.display.draw(next)
	return slices.Clone(e.current.text), e.current.cursor, e.search == nil
}

// suspend replaces readline's Ctrl-Z, which signals the parent process and
// hangs where there is no job control.
func (e *Editor) suspend(current line) line {
	e.display.finish(e.frameOf(current))
	if e.restore() == nil {
		stopProcessGroup()
		_ = e.makeRaw() // a terminal that has gone away ends the next read
	}
	return current
}

func (e *Editor) makeRaw() (err error) {
	e.modeMutex.Lock()
	defer e.modeMutex.Unlock()
	e.cooked, err = term.MakeRaw(int(e.options.Keyboard.Fd()))
	if err == nil {
		fmt.Fprint(e.options.Output.Direct(), bracketPastes)
	}
	return err
}

func (e *Editor) restore() error {
	e.modeMutex.Lock()
	defer e.modeMutex.Unlock()
	cooked := e.cooked
	if cooked == nil {
		return nil
	}
	e.cooked = nil
	fmt.Fprint(e.options.Output.Direct(), stopBracketingPastes+"\r")
	return term.Restore(int(e.options.Keyboard.Fd()), cooked)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
