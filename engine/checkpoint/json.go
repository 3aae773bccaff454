package checkpoint

import (
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"
)

// A checkpoint can have millions of objects of two or three members. encoding/json would make a map of each, at several
// times the memory and time. So values stay JSON text, and that package only checks the syntax and handles escapes.

// A member is a field of an object or, with no name, an item of a list.
type member struct {
	name   string
	text   string  // its value
	nested *Record // in place of text, while it is being saved
}

// stickyWriter is a writer that cannot fail, or keeps its error for later.
type stickyWriter interface {
	io.Writer
	io.StringWriter
}

// writeJSON sorts the members, so that the same state gives the same file.
func (r *Record) writeJSON(out stickyWriter) {
	write := func(text string) { _, _ = out.WriteString(text) }
	closing := "}"
	if r.finished == nil {
		write("{")
		slices.SortFunc(r.members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	} else {
		write("[")
		_, _ = out.Write(r.finished.Bytes())
		closing = "]"
	}
	for i, m := range r.members {
		if i > 0 {
			write(",")
		}
		if r.finished == nil {
			write(quote(m.name))
			write(":")
		}
		write(m.text)
		if m.nested != nil {
			m.nested.writeJSON(out)
		}
	}
	write(closing)
}

func quote(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(s) // A string cannot be refused.
		return string(quoted)
	}
	return `"` + s + `"`
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") }
func isList(text string) bool   { return strings.HasPrefix(text, "[") }

// The functions below take only text that is known to be valid JSON.

func unquote(text string) (_ string, isString bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", false
	}
	if !strings.Contains(text, `\`) {
		return text[1 : len(text)-1], true
	}
	var s string
	_ = json.Unmarshal([]byte(text), &s)
	return s, true
}

// membersOf ranges over an object or a list. Empty text has no members.
func membersOf(text string) iter.Seq[member] {
	return func(yield func(member) bool) {
		for rest := text[min(len(text), 1):]; ; {
			var m member
			m.text, rest = cutValue(rest)
			if isObject(text) {
				m.name, _ = unquote(m.text)
				m.text, rest = cutValue(rest)
			}
			if m.text == "" || !yield(m) {
				return
			}
		}
	}
}

// cutValue takes the next value, if there is one before a closing bracket. It treats commas and colons as spaces.
func cutValue(text string) (value, rest string) {
	for text != "" && (text[0] <= ' ' || text[0] == ',' || text[0] == ':') {
		text = text[1:]
	}
	length := valueLength(text)
	return text[:length], text[length:]
}

func valueLength(text string) int {
	if text == "" || text[0] != '"' && text[0] != '{' && text[0] != '[' {
		return max(strings.IndexAny(text, ",]} \t\r\n"), 0)
	}
	for i, depth := 0, 0; ; i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
		if depth == 0 {
			return i + 1
		}
	}
}
