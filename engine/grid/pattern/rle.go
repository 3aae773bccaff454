package pattern

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Text pasted from a web page may have no-break spaces.
const gap = `[\s\pZ]*`

var (
	headerOpening = regexp.MustCompile(`(?i)^x` + gap + `=`)
	header        = regexp.MustCompile(`(?i)^x` + gap + `=` + gap + `(\d+)` + gap + `,?` + gap + `y` + gap + `=` + gap + `(\d+)` +
		gap + `,?` + gap + `(?:rule` + gap + `=(.*?),?)?$`)
	positionKey = regexp.MustCompile(`\bPos *= *([^\s,]*(?:, *\S*)?)`)
)

// letters is the number of states that 'A' to 'X' stand for, by themselves and after each of 'p' to 'y'.
const letters = 24

// runs reads the lines of an RLE file.
type runs struct {
	*reader
	x, y         int // from the pattern's corner
	begun, ended bool
}

func readRLE(r *reader, text []byte) (err error) {
	data := runs{reader: r}
	for line := range r.lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0:
		case line[0] == '#' && data.begun:
		case line[0] == '#':
			err = r.comment(line)
		case line[0] == '!' && !data.begun && len(line) > 1:
		case !data.begun && headerOpening.Match(line):
			data.begun = true
			err = r.header(line)
		default:
			data.begun = true
			err = data.read(line)
		}
		if err != nil || data.ended {
			return err
		}
	}
	// Golly takes a file with no "!", and one whose header is wrong. Both at once mean that some of it is lost.
	if rows := data.y + 1; rows < r.Height {
		return fmt.Errorf(`the pattern is cut short: it has no closing "!", and only %d of its %d rows; copy it again`, rows, r.Height)
	}
	return nil
}

func (r *reader) comment(line []byte) (err error) {
	if isCommand(line, "#r") {
		return r.setRule(line[2:])
	}
	if isCommand(line, "#CXRLE") {
		if match := positionKey.FindSubmatch(line); match != nil {
			r.Placed = true
			r.X, r.Y, err = position(match[1])
		}
	}
	return err
}

func (r *reader) header(line []byte) error {
	match := header.FindSubmatch(line)
	if match == nil {
		return fmt.Errorf(`the header %s is malformed; it should be like "x = 3, y = 3, rule = B3/S23"`, quoted(line))
	}
	for i, size := range []*int{&r.Width, &r.Height} {
		var err error
		*size, err = strconv.Atoi(string(match[i+1]))
		if err != nil || *size > MaxSpan {
			return fmt.Errorf("the header's size %.40s is too large: the most is %d", match[i+1], MaxSpan)
		}
	}
	if len(match[3]) == 0 {
		return nil
	}
	return r.setRule(match[3])
}

func (d *runs) read(line []byte) error {
	for len(line) > 0 && !d.ended {
		count, rest, err := cutCount(line)
		if err != nil {
			return err
		}
		tag, size := utf8.DecodeRune(rest)
		if len(rest) < len(line) && (size == 0 || tag == '!' || unicode.IsSpace(tag)) {
			return fmt.Errorf("the count %d has nothing after it; its b, o or $ must follow with no space or line break", count)
		}
		state := 0
		switch {
		case unicode.IsSpace(tag):
		case tag == '!':
			d.ended = true
		case tag == '$':
			d.x, d.y = 0, d.y+count
		default:
			state, size, err = cutState(rest)
			if err != nil {
				return err
			}
			d.x += count
		}
		if max(d.x, d.y) > MaxSpan {
			return fmt.Errorf("the pattern is too large: it is over %d cells wide or high", MaxSpan)
		}
		if state > 0 {
			if err := d.emit(Run{d.X + d.x - count, d.Y + d.y, count, state}); err != nil {
				return err
			}
		}
		line = rest[size:]
	}
	return nil
}

// cutCount takes the count from the front of an item. Where there is none, it is 1.
func cutCount(item []byte) (count int, rest []byte, err error) {
	for rest = item; len(rest) > 0 && rest[0] >= '0' && rest[0] <= '9'; rest = rest[1:] {
		count = min(10*count+int(rest[0]-'0'), MaxSpan+1)
	}
	switch digits := item[:len(item)-len(rest)]; {
	case len(digits) == 0:
		count = 1
	case digits[0] == '0':
		err = errors.New("a count cannot start with 0; a live cell is the letter o")
	case count > MaxSpan:
		err = fmt.Errorf("the count %.40s is too large: the most is %d", digits, MaxSpan)
	}
	return count, rest, err
}

// cutState reads the one or two letters of a cell.
func cutState(text []byte) (state, size int, err error) {
	isLetter := func(i int) bool { return i < len(text) && text[i] >= 'A' && text[i] < 'A'+letters }
	switch tag := text[0]; {
	case tag == 'b' || tag == '.':
		return 0, 1, nil
	case isLetter(0):
		return int(tag-'A') + 1, 1, nil
	case tag >= 'p' && tag <= 'y' && isLetter(1):
		state = letters*int(tag-'o') + int(text[1]-'A') + 1
		if state > MaxState {
			return 0, 0, fmt.Errorf("%q is state %d, but the highest is %d", text[:2], state, MaxState)
		}
		return state, 2, nil
	case tag == 'o' || tag == 'x' || tag == 'y':
		return 1, 1, nil
	}
	unexpected, _ := utf8.DecodeRune(text)
	return 0, 0, fmt.Errorf("unexpected %q in RLE data, where b is a dead cell, o a live one, $ ends a row and ! the pattern; "+
		"a picture is rows of . and O", unexpected)
}
