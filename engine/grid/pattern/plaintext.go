package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// liveMarks are the characters that people draw live cells with.
const liveMarks = "O*oXx"

// drawing reads rows in which each character is a cell.
type drawing struct {
	*reader
	left, y int
	begun   bool
	indent  int
}

// row takes a blank line as a dead row. Spaces may indent the whole drawing, but could otherwise be meant as dead cells.
func (d *drawing) row(line []byte) error {
	y, cells := d.y, bytes.TrimSpace(line)
	d.y++
	if len(cells) == 0 {
		return nil
	}
	indent := len(line) - len(bytes.TrimLeftFunc(line, unicode.IsSpace))
	if d.begun && indent != d.indent {
		return errors.New("this row is indented unlike those above it; write each dead cell as '.'")
	}
	d.begun = true
	d.indent = indent
	for i, mark := range cells {
		if mark == '.' {
			continue
		}
		if strings.IndexByte(liveMarks, mark) < 0 {
			unexpected, _ := utf8.DecodeRune(cells[i:])
			return fmt.Errorf("unexpected %q in a row of cells, which are '.' for dead and 'O' or '*' for live", unexpected)
		}
		if err := d.emit(Run{d.left + i, y, 1, 1}); err != nil {
			return err
		}
	}
	return nil
}

func readPlaintext(r *reader, text []byte) error {
	d := drawing{reader: r}
	for line := range r.lines(text) {
		if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 && (trimmed[0] == '!' || trimmed[0] == '#') {
			if !d.begun {
				d.y = 0 // Blank lines among the opening comments are not rows.
			}
		} else if err := d.row(line); err != nil {
			return err
		}
	}
	return nil
}

// readBlocks reads Life 1.05.
func readBlocks(r *reader, text []byte) error {
	d := drawing{reader: r}
	return r.readLife(text, func(line []byte) (err error) {
		switch trimmed := bytes.TrimSpace(line); {
		case string(trimmed) == "#P":
			d.left, d.y = 0, 0
		case isCommand(trimmed, "#P"):
			d.left, d.y, err = position(trimmed[2:])
		case !bytes.HasPrefix(trimmed, []byte("#")):
			err = d.row(line)
		}
		return err
	})
}

// readPairs reads Life 1.06.
func readPairs(r *reader, text []byte) error {
	return r.readLife(text, func(line []byte) error {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			return nil
		}
		x, y, err := position(line)
		if err != nil {
			return err
		}
		return r.emit(Run{x, y, 1, 1})
	})
}

// readLife takes the rule of a Life 1.05 or 1.06 file, and hands on every other line.
func (r *reader) readLife(text []byte, other func(line []byte) error) (err error) {
	for line := range r.lines(text) {
		switch trimmed := bytes.TrimSpace(line); {
		case string(trimmed) == "#N":
			err = r.setRule([]byte("B3/S23"))
		case isCommand(trimmed, "#R"):
			err = r.setRule(trimmed[2:])
		default:
			err = other(line)
		}
		if err != nil {
			return err
		}
	}
	r.Placed = true
	r.X = r.Left
	r.Y = r.Top
	return nil
}
