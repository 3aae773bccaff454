// Package chunk is the one path from Lua source to code: decode, scan, parse,
// rewrite the tree, compile, and patch what the tree cannot express. The
// rewrites and patches each work around a bug in gopher-lua's compiler.
package chunk

import (
	"fmt"
	"strings"

	"github.com/simsh/simsh/lua/charset"
)

// Source is a named text whose lines end in "\n".
type Source struct {
	Name, Text string
	Before     int // lines of the same input that came before Text, and count in line numbers
	// Inspectable says that a prompt may show its functions' locals, so compiled code must keep even those that it has finished with.
	Inspectable bool
}

// NewSource drops a byte-order mark and unifies the line ends.
func NewSource(name, text string) *Source {
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return &Source{Name: name, Text: strings.ReplaceAll(text, "\r", "\n")}
}

// Decode makes a Source of a file in UTF-8, UTF-16 or Windows-1252.
// A first line that starts with # is for the shell, and becomes a comment.
func Decode(name string, file []byte) *Source {
	text, _ := charset.Decode(file, "")
	source := NewSource(name, text)
	if strings.HasPrefix(source.Text, "#") {
		source.Text = "--" + source.Text
	}
	return source
}

// Line is the text of a line, counted from 1, or "" if there is none.
func (s *Source) Line(n int) string {
	for line := range strings.Lines(s.Text) {
		n--
		if n == s.Before {
			return strings.TrimSuffix(line, "\n")
		}
	}
	return ""
}

// SyntaxError says why a Source does not compile.
type SyntaxError struct {
	Source        *Source
	Line          int
	Column        int // in bytes from 1, or 0 if unknown
	Message, Hint string
	Incomplete    bool // more lines could complete it
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Source.Name, e.Line, e.Message)
}

func (s *Source) errorAt(offset int, message, hint string) *SyntaxError {
	before := s.Text[:offset]
	return &SyntaxError{
		Source: s, Message: message, Hint: hint,
		Line: s.Before + strings.Count(before, "\n") + 1, Column: offset - strings.LastIndexByte(before, '\n'),
	}
}
