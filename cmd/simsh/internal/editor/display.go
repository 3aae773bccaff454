package editor

import (
	"fmt"
	"strings"

	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
)

// display draws the line. readline's own drawing moves the cursor one column for each rune, whatever its width.
type display struct {
	output *terminal.Stream
	shown  frame // what is on the screen
}

// A frame is the prompt and the line, split at the cursor, and a row to show below them.
type frame struct{ before, after, status string }

func (e *Editor) frameOf(l line) frame {
	return frame{before: e.prompt + string(l.text[:l.cursor]), after: string(l.text[l.cursor:])}
}

// layout wraps a frame, and gives the cursor's row and what comes before the cursor in that row.
func (f frame) layout(columns int) (rows []string, cursorRow int, lead string) {
	rows = terminal.Wrap(f.before+f.after+" ", columns) // The space is the cursor's cell at the end of the line.
	upToCursor := terminal.Wrap(f.before, columns)
	cursorRow = len(upToCursor) - 1
	lead = upToCursor[cursorRow]
	if lead == rows[cursorRow] && cursorRow+1 < len(rows) {
		return rows, cursorRow + 1, ""
	}
	return rows, cursorRow, lead
}

// draw replaces what is shown. Of a line taller than the screen, it shows the part that has the cursor.
func (d *display) draw(f frame) {
	columns, _ := d.output.Size()
	rows, cursorRow, lead := f.layout(columns)
	first := d.hiddenRows(cursorRow)
	rows = rows[first:min(len(rows), first+d.maxRows())]
	text := d.erase() + strings.Join(rows, "")
	below := len(rows) - 1 - (cursorRow - first)
	if f.status != "" {
		text += "\r\n" + terminal.Wrap(f.status, columns)[0]
		below++
	}
	// Terminals disagree on the width of some letters, so the cursor is placed by writing the start of its row again.
	d.write(text + up(below) + "\r" + lead)
	d.shown = f
}

// finish leaves the whole of a line on the screen, and the cursor below it.
func (d *display) finish(f frame) {
	columns, _ := d.output.Size()
	d.write(d.erase() + strings.Join(terminal.Wrap(f.before+f.after, columns), "") + "\r\n")
	d.shown = frame{}
}

// clearScreen is Ctrl-L.
func (d *display) clearScreen() {
	d.write("\x1b[H\x1b[2J")
	d.shown = frame{}
}

// erase is the sequence that removes what is shown. It wraps that afresh, as a terminal does when it is resized.
func (d *display) erase() string {
	columns, _ := d.output.Size()
	_, cursorRow, _ := d.shown.layout(columns)
	// The row goes first and alone: tmux takes an erasure from the top corner for a cleared screen, and saves it in the scrollback.
	return up(cursorRow-d.hiddenRows(cursorRow)) + "\r\x1b[K\x1b[C\x1b[J\r"
}

func (d *display) hiddenRows(cursorRow int) int { return max(0, cursorRow+1-d.maxRows()) }

// maxRows leaves room for the status.
func (d *display) maxRows() int {
	_, rows := d.output.Size()
	return max(rows-1, 1)
}

func (d *display) write(text string) { fmt.Fprint(d.output.Direct(), text) }

func up(rows int) string {
	if rows == 0 { // which the terminal would take for 1
		return ""
	}
	return fmt.Sprintf("\x1b[%dA", rows)
}
