package lua

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
)

var (
	// ErrIncomplete is found by errors.Is in Eval's error when more lines could
	// finish the entry. The error is also an *Error, to report if none come.
	ErrIncomplete = errors.New("the statement is not finished")
	// ErrSyntax is found by errors.Is in Eval's error when the entry can never compile, so none of it has run.
	ErrSyntax = errors.New("syntax error")
	// ErrInterrupted is found by errors.Is in the error of a command whose context ended.
	ErrInterrupted = errors.New("interrupted")
)

// Exit is the error that os.exit gives.
type Exit struct{ Code int }

func (e *Exit) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// An Error is a script's failure to compile or to run.
type Error struct {
	File    string // "" if no script was running
	Line    int
	Message string
	Hint    string // how to fix it, if that is known
	// Scope has the locals of the function that failed. It is nil without Options.KeepLocals.
	Scope *Scope

	source *chunk.Source
	column int
	trace  trace
	value  glua.LValue // what pcall gives
	cause  error
	fatal  bool // pcall lets it through
}

// positioned matches a message that a script caught, and raised again with its position in it.
var positioned = regexp.MustCompile(`^(\S+|\[string ".*"\]):\d+: `)

// Error is "file:line: message".
func (e *Error) Error() string {
	if e.File == "" || e.value == glua.LString(e.Message) && positioned.MatchString(e.Message) {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap gives the Go error that was raised, if one was.
func (e *Error) Unwrap() error { return e.cause }

// Append adds to the message, and to what pcall gives if that is text.
func (e *Error) Append(text string) {
	e.Message += text
	if value, isText := e.value.(glua.LString); isText {
		e.value = value + glua.LString(text)
	}
}

// Report is the error followed by its source line, hint and traceback, with no final newline.
func (e *Error) Report(color bool) string {
	paint := func(style, text string) string {
		if !color {
			return text
		}
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	const red, faint, cyan = "1;31", "2", "36"
	lines := []string{paint(red, e.Error())}
	if text, column := e.excerpt(); text != "" {
		gutter := fmt.Sprintf("%5d | ", e.Line)
		lines = append(lines, paint(faint, gutter)+text)
		if column >= 0 {
			lines = append(lines, paint(faint, strings.Repeat(" ", len(gutter)-2)+"| ")+strings.Repeat(" ", column)+paint(red, "^"))
		}
	}
	if e.Hint != "" {
		lines = append(lines, paint(cyan, "hint: ")+e.Hint)
	}
	if len(e.trace.calls) > 1 {
		lines = append(lines, paint(faint, e.trace.String()))
	}
	return strings.Join(lines, "\n")
}

// excerpt is the source line made fit for a terminal, and the column in it to point at, or -1.
func (e *Error) excerpt() (text string, column int) {
	const widest = 160
	if e.source == nil {
		return "", -1
	}
	printable := func(text string) []rune {
		return []rune(strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return unicode.ReplacementChar
			}
			return r
		}, strings.ReplaceAll(text, "\t", "    ")))
	}
	line := e.source.Line(e.Line)
	shown, column := printable(line), -1
	if e.column > 0 {
		column = len(printable(line[:min(e.column-1, len(line))]))
	}
	if skip := column - widest/2; column >= widest {
		shown = append([]rune("…"), shown[skip:]...)
		column = column - skip + 1
	}
	if len(shown) > widest {
		shown = append(shown[:widest], '…')
	}
	return string(shown), column
}

func syntaxError(failure *chunk.SyntaxError) *Error {
	return &Error{
		File: failure.Source.Name, Line: failure.Line, Message: failure.Message, Hint: failure.Hint,
		source: failure.Source, column: failure.Column, value: glua.LString(failure.Error()),
	}
}

// place puts the error at a line of fn.
func (e *Error) place(fn *glua.LFunction, line int) {
	e.File = fn.Proto.SourceName
	e.Line = line
	e.source = nil
	if info := chunk.InfoOf(fn); info != nil {
		e.source = info.Source
	}
}

// setMessage sets the message, and makes pcall's value the message with its position.
func (e *Error) setMessage(message string) *Error {
	e.Message = message
	e.value = nil // Error looks at it.
	e.value = glua.LString(e.Error())
	return e
}

// unwind panics in the way that the library expects. With no StackTrace it would build one, in quadratic time.
func (e *Error) unwind() {
	panic(&glua.ApiError{Type: glua.ApiErrorRun, Object: e.value, Cause: e, StackTrace: " "})
}

// InFunction reports whether the error arose in a function's own code.
func (e *Error) InFunction(fn *glua.LFunction) bool {
	return len(e.trace.calls) > 0 && e.trace.calls[0].fn == fn
}
