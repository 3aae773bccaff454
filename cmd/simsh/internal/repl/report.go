package repl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
	"github.com/simsh/simsh/lua"
)

// ErrReported stands for errors that have already been shown.
var ErrReported = errors.New("errors were reported")

// Report prints an error on a line of its own.
func Report(screen *terminal.Screen, err error) {
	if errors.Is(err, ErrReported) {
		return
	}
	screen.FreshLine()
	text := "simsh: " + err.Error()
	var scriptError *lua.Error
	switch fromScript := errors.As(err, &scriptError); {
	case errors.Is(err, lua.ErrInterrupted):
		// In a file, the place shows which loop did not end.
		text = "interrupted"
		if fromScript && strings.HasSuffix(scriptError.File, ".lua") {
			text += fmt.Sprintf(" at %s:%d", scriptError.File, scriptError.Line)
		}
	case fromScript:
		text = scriptError.Report(screen.Err.Color())
	}
	fmt.Fprintln(screen.Err, strings.TrimRight(text, "\n"))
}
