package editor

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
)

const (
	escape   = '\x1b'
	tab      = "\t"
	controlT = "\x14"
	controlZ = "\x1a"

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"

	// safeControls are the control keys passed on as they are.
	safeControls = "\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\x0e\x10\x12\x13\x15\x17\x19\x1a\x7f"

	// readline redraws the whole line for each rune, so text that arrives in
	// a longer run than anyone types is inserted at one stroke.
	maxTypedRun = 32

	indent = "  "
)

// A key is text for readline, or an edit, or neither if it means nothing.
type key struct {
	text string
	edit edit
}

// readKey takes the next key from the keyboard.
func readKey(input *terminal.Input) (key, error) {
	for {
		if pasted, ok := bytes.CutPrefix(input.Pending(), []byte(pasteStart)); ok {
			// All of a paste is taken in before its first line runs. The terminal
			// is then no longer raw, and would echo the remainder.
			if pasted, rest, whole := bytes.Cut(pasted, []byte(pasteEnd)); whole {
				input.SetPasted(plainText(pasted), rest)
				continue
			}
		} else if next, size := decodeKey(input.Pending(), input.InPaste()); size > 0 {
			input.Discard(size)
			return next, nil
		}
		if err := input.Fill(); err != nil {
			return key{}, err
		}
	}
}

// decodeKey gives the first key in data and its size, which is 0 if it has not wholly arrived.
func decodeKey(data []byte, pasted bool) (first key, size int) {
	if !utf8.FullRune(data) {
		return key{}, 0
	}
	if data[0] == escape {
		size := escapeSize(data)
		return escapeKey(string(data[:size])), size
	}
	if size := textSize(data); size > maxTypedRun {
		return key{edit: insertion(string(data[:size]))}, size
	}
	r, size := utf8.DecodeRune(data)
	switch {
	case string(r) == tab && pasted:
		first.edit = insertion(tab)
	case string(r) == controlT:
		first.edit = line.transpose
	case isText(r) || strings.ContainsRune(safeControls, r):
		first.text = string(r)
	}
	return first, size
}

func insertion(text string) edit { return func(l line) line { return l.replace(0, text) } }

func isText(r rune) bool { return !unicode.IsControl(r) && r != editRune && r != utf8.RuneError }

// textSize returns the length of the printable text that data starts with.
func textSize(data []byte) int {
	if end := bytes.IndexFunc(data, func(r rune) bool { return !isText(r) }); end >= 0 {
		return end
	}
	return len(data)
}

// plainText keeps pasted text from being taken for editing keys.
func plainText(pasted []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if isText(r) || r == '\n' || r == '\t' {
			return r
		}
		return -1
	}, pasted)
}

// escapeSize returns the length of the sequence that data starts with, or 0 if more must come.
func escapeSize(data []byte) int {
	if len(data) < 2 {
		return 0
	}
	if data[1] != '[' && data[1] != 'O' {
		if sequence := escapeKey(string(data[:2])); sequence.text == "" {
			return 1 // the Escape key, which must not swallow the next one
		}
		return 2
	}
	// Parameters lie between space and '?'; the next byte ends the sequence.
	for i := 2; i < len(data); i++ {
		if data[i] < ' ' {
			return i
		}
		if data[i] > '?' {
			return i + 1
		}
	}
	return 0
}

// escapeKey translates the sequences that terminals send into the keys that readline knows.
func escapeKey(sequence string) key {
	switch strings.TrimPrefix(sequence, string(escape)) {
	case "[A", "OA":
		return key{text: "\x10"}
	case "[B", "OB":
		return key{text: "\x0e"}
	case "[C", "OC":
		return key{text: "\x06"}
	case "[D", "OD":
		return key{text: "\x02"}
	case "[H", "OH", "[1~", "[7~":
		return key{text: "\x01"}
	case "[F", "OF", "[4~", "[8~":
		return key{text: "\x05"}
	case "b", "[1;5D", "[1;3D", "[5D", "Od":
		return key{text: "\x1bb"}
	case "f", "[1;5C", "[1;3C", "[5C", "Oc":
		return key{text: "\x1bf"}
	case "d", "[3;5~":
		return key{text: "\x1bd"}
	case "\x7f":
		return key{text: "\x1b\x7f"}
	case "OM":
		return key{text: "\n"}
	case "[3~":
		return key{edit: line.deleteForward}
	}
	return key{}
}
