package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/simsh/simsh/lua/charset"
)

// decodedInput gives redirected input as UTF-8. A terminal stays a file, so that the prompt can tell it is one.
func decodedInput(stdin io.Reader) io.Reader {
	if file, ok := stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return stdin
	}
	return charset.NewReader(stdin)
}
