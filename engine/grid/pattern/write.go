package pattern

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// lineWidth is the custom for RLE.
const lineWidth = 70

// WriteRLE writes runs with their position, and the rule unless that is empty. each must visit them row by row,
// from left to right, and is called twice. Nothing is written of a pattern beyond the limits on cells, span and state.
func WriteRLE(file io.Writer, rule string, each func(visit func(Run))) (err error) {
	var extent reader
	each(func(run Run) {
		if err == nil {
			err = extent.emit(run)
		}
	})
	width, height := extent.Right-extent.Left+1, extent.Bottom-extent.Top+1
	switch {
	case err != nil:
		return fmt.Errorf("the pattern is too large for a file: the most is %d live cells", MaxCells)
	case max(width, height) > MaxSpan:
		return fmt.Errorf("the pattern is too large for a file: it is %d × %d, and the most is %d each way", width, height, MaxSpan)
	case extent.Highest > MaxState:
		return fmt.Errorf("RLE holds states up to %d, not %d", MaxState, extent.Highest)
	case extent.Cells == 0:
		width, height = 0, 0
	}
	if rule != "" {
		rule = ", rule = " + rule
	}
	w := writer{Writer: bufio.NewWriter(file), lettered: extent.Highest > 1}
	fmt.Fprintf(w, "#CXRLE Pos=%d,%d\nx = %d, y = %d%s\n", extent.Left, extent.Top, width, height, rule)
	x, y := extent.Left, extent.Top
	each(func(run Run) {
		if run.Y > y {
			w.add("$", run.Y-y)
			x, y = extent.Left, run.Y
		}
		w.add(w.tag(0), run.X-x)
		w.add(w.tag(run.State), run.Length)
		x = run.X + run.Length
	})
	w.add("!", 1)
	w.flushRun()
	fmt.Fprintln(w)
	return w.Flush()
}

// writer joins like items and breaks lines between them.
type writer struct {
	*bufio.Writer
	lettered   bool
	column     int
	pendingTag string
	count      int
}

func (w *writer) tag(state int) string {
	switch {
	case !w.lettered:
		return "bo"[state : state+1]
	case state == 0:
		return "."
	case state <= letters:
		return string(rune('A' + state - 1))
	}
	return string([]rune{rune('o' + (state-1)/letters), rune('A' + (state-1)%letters)})
}

func (w *writer) add(tag string, count int) {
	if count > 0 && tag != w.pendingTag {
		w.flushRun()
		w.pendingTag = tag
	}
	w.count += count
}

func (w *writer) flushRun() {
	item := w.pendingTag
	if w.count > 1 {
		item = strconv.Itoa(w.count) + item
	}
	w.column += len(item)
	if w.column > lineWidth {
		w.column = len(item)
		item = "\n" + item
	}
	w.count = 0
	_, _ = w.WriteString(item) // Flush reports a failure.
}
