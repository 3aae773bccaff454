// Package pattern reads the files in which cellular automata are shared (RLE, plaintext, Life 1.05 and Life 1.06,
// gzipped or not) and writes RLE. A file's kind is told by its content. x runs right and y down.
//
// A Pattern keeps its text and not its cells, so no number in a file decides how much memory is taken.
package pattern

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simsh/simsh/internal/limited"
)

// The limits of a file.
const (
	// MaxBytes bounds the text, after any gzip has been undone.
	MaxBytes = 64 << 20
	// MaxCells bounds the live cells.
	MaxCells = 1 << 24
	// MaxSpan bounds the width and height of an RLE pattern, as in Golly.
	MaxSpan = 1<<31 - 1
	// MaxState is the highest value of a cell.
	MaxState = 255
	// maxPosition keeps coordinates exact as float64.
	maxPosition = 1_000_000_000_000_000
)

// Run is a stretch of live cells in a row, all in one state.
type Run struct{ X, Y, Length, State int }

// Pattern is a file that has been checked from end to end.
type Pattern struct {
	// Rule is the rule that the file names on RuleLine, or is empty.
	Rule     string
	RuleLine int
	// Placed says that the file gives its cells' coordinates. If not, its top left corner is at (0, 0).
	Placed bool
	// X and Y are that corner, and Width and Height the size that an RLE header claims, which may be wrong.
	X, Y, Width, Height int
	// Cells counts the live cells, and Left, Top, Right and Bottom bound them, inclusively, if there are any.
	Cells                    int
	Left, Top, Right, Bottom int
	// Highest is the highest state, first seen on HighestLine.
	Highest, HighestLine int

	text   []byte
	format format
}

// format reads one kind of text, line by line.
type format func(r *reader, text []byte) error

// reader is one pass over a pattern's text.
type reader struct {
	Pattern
	line  int
	visit func(Run) // or nil
}

var errTooLong = fmt.Errorf("the pattern is over %d MB of text, which is more than can be read", MaxBytes>>20)

// Read reads a pattern file.
func Read(file io.Reader) (*Pattern, error) {
	content, err := limited.ReadAll(file, MaxBytes, errTooLong)
	if err != nil {
		return nil, err
	}
	return Parse(content)
}

// Parse reads the content of a pattern file, which the Pattern keeps. An error in the text starts with "line N: ".
func Parse(content []byte) (*Pattern, error) {
	text, err := decode(content)
	if err != nil {
		return nil, err
	}
	r := &reader{Pattern: Pattern{text: text}}
	r.format, err = detect(text)
	if err != nil {
		return nil, err
	}
	if err := r.format(r, text); err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line, err)
	}
	return &r.Pattern, nil
}

// Each visits the runs in the file's order.
func (p *Pattern) Each(visit func(Run)) {
	_ = p.format(&reader{visit: visit}, p.text) // Parse found no fault in it.
}

func decode(content []byte) (text []byte, err error) {
	text = content
	if bytes.HasPrefix(text, []byte("\x1f\x8b")) {
		text, err = inflate(text)
		if err != nil {
			return nil, err
		}
	}
	if len(text) > MaxBytes {
		return nil, errTooLong
	}
	// The formats are ASCII, so only a byte-order mark can change how they read.
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return bytes.TrimSuffix(text, []byte("\x1a")), err // DOS ends a file with Ctrl-Z
}

// inflate measures the text before it makes room for it.
func inflate(packed []byte) ([]byte, error) {
	var size int64
	stream, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		size, err = io.Copy(io.Discard, io.LimitReader(stream, MaxBytes+1))
	}
	if err != nil {
		return nil, fmt.Errorf("the gzip file is damaged or cut short: %w", err)
	}
	if size > MaxBytes {
		return nil, errTooLong
	}
	if err := stream.Reset(bytes.NewReader(packed)); err != nil {
		return nil, err
	}
	text := make([]byte, size)
	_, err = io.ReadFull(stream, text)
	return text, err
}

// lines ranges over the lines of a text, which end in LF, CRLF or CR, and keeps r.line at their number.
func (r *reader) lines(text []byte) func(yield func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for rest := text; len(rest) > 0; {
			end := 0
			for end < len(rest) && rest[end] != '\n' && rest[end] != '\r' {
				end++
			}
			r.line++
			if !yield(rest[:end]) {
				return
			}
			rest = bytes.TrimPrefix(bytes.TrimPrefix(rest[end:], []byte("\r")), []byte("\n"))
		}
	}
}

func (r *reader) emit(run Run) error {
	last := run.X + run.Length - 1
	if r.Cells == 0 {
		r.Left, r.Top, r.Right, r.Bottom = run.X, run.Y, last, run.Y
	}
	r.Left, r.Top, r.Right, r.Bottom = min(r.Left, run.X), min(r.Top, run.Y), max(r.Right, last), max(r.Bottom, run.Y)
	if run.State > r.Highest {
		r.Highest, r.HighestLine = run.State, r.line
	}
	r.Cells += run.Length
	if r.Cells > MaxCells {
		return fmt.Errorf("the pattern is too large: it has %d live cells by here, and the most is %d", r.Cells, MaxCells)
	}
	if r.visit != nil {
		r.visit(run)
	}
	return nil
}

func (r *reader) setRule(rule []byte) error {
	const longest = 1000 // past even a rule written as a table of bits
	rule = bytes.TrimSpace(rule)
	if len(rule) > longest || bytes.ContainsAny(rule, "$!") {
		return errors.New("the rule runs on into something else; the cells must start on a new line")
	}
	r.Rule = string(rule)
	r.RuleLine = r.line
	return nil
}

// position reads a pair of coordinates, with spaces or a comma between them.
func position(text []byte) (x, y int, err error) {
	const longest = 100
	text = bytes.TrimSpace(text)
	if len(text) <= longest {
		if parts := bytes.Fields(bytes.Replace(text, []byte(","), []byte(" "), 1)); len(parts) == 2 {
			x, xErr := strconv.Atoi(string(parts[0]))
			y, yErr := strconv.Atoi(string(parts[1]))
			if xErr == nil && yErr == nil && max(x, y) <= maxPosition && min(x, y) >= -maxPosition {
				return x, y, nil
			}
		}
	}
	return 0, 0, fmt.Errorf("%s is not a position: that is two whole numbers, x and y, within ±%g", quoted(text), float64(maxPosition))
}

func quoted(text []byte) string { return fmt.Sprintf("%.40q", text) }
