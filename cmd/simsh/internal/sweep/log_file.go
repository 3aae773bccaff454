package sweep

import (
	"fmt"
	"os"
	"strings"
)

// A logFile exists once it has been written to. It never fails, so a case does not depend on it.
type logFile struct {
	path        string
	file        *os.File
	size        int
	first, last string // lines
}

func (l *logFile) Write(text []byte) (int, error) {
	const maxLogBytes = 16 << 20 // A runaway that prints must not fill the disk for the other cases.
	lines := strings.TrimSpace(string(text))
	l.last = fmt.Sprintf("%.500s", lines[strings.LastIndexByte(lines, '\n')+1:])
	if l.size == 0 {
		l.first, _, _ = strings.Cut(fmt.Sprintf("%.500s", lines), "\n")
		l.close()
		l.file, _ = os.Create(l.path)
	}
	if l.size <= maxLogBytes {
		_, _ = l.file.Write(text)
		l.size += len(text)
		if l.size > maxLogBytes {
			fmt.Fprintf(l.file, "\n(Output beyond %d MB is left out.)\n", maxLogBytes>>20)
		}
	}
	return len(text), nil
}

func (l *logFile) close() { _ = l.file.Close() }
