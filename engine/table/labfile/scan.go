package labfile

import (
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/table/internal/cell"
	"github.com/simsh/simsh/internal/lazy"
)

// oneColumn is the separator of a file that has none: no line holds it.
const oneColumn = '\n'

// scanner is a place in a file. A copy goes on from there by itself.
// Package encoding/csv would not do: it knows neither bare CR nor runs of spaces, and alters CRLF inside quotes.
type scanner struct {
	text      string // what is left
	line      int    // the number of its first line
	separator byte
	stamps    stampMode
	ignored   int // how many cells at the start of each row count as empty
}

// stampMode says what becomes of a time stamp that stands before the cells of a line, with no separator after it.
type stampMode uint8

const (
	noStamps   stampMode = iota
	dropStamps           // to judge the rest of each line by itself
	keepStamps           // as a first cell, which is empty in a line that has none
)

type field struct {
	text   string
	quoted bool
	start  int // in its line
}

func (f field) value() cell.Value {
	if f.quoted {
		return cell.ParseQuoted(f.text)
	}
	return cell.Parse(f.text)
}

type record struct {
	line    int
	raw     string
	fields  []field // none in a comment
	comment bool
}

var (
	// A spreadsheet's error, a trial's number or a colour may start a row with #.
	hashCell = lazy.Regexp(`^(#(N/A|NV|[\p{Lu}¡¿/0]{3,}[!?]|[0-9a-fA-F]+)|#{3,}|\d+ ?\pL[\pL ]*)[,;\t|]|` +
		`^#(N/A|NV|[\p{Lu}¡¿/0]{3,}[!?])( |$)`)
	separatorLine = lazy.Regexp(`^sep=([,;\t|])[,;\t]*$`)
)

func newScanner(text string, options Options) scanner {
	s := scanner{text: text, line: 1, separator: options.Separator}
	if options.LastLine > 0 {
		end := s
		end.skipThrough(options.LastLine)
		s.text = text[:len(text)-len(end.text)]
	}
	s.skipThrough(options.Skip)
	if match := separatorLine().FindStringSubmatch(s.text[:lineEnd(s.text)]); match != nil {
		s.skipLine(len(match[0]))
		if s.separator == 0 {
			s.separator = match[1][0]
		}
	}
	return s
}

func lineEnd(text string) int {
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' {
			return i
		}
	}
	return len(text)
}

// skipLine moves over n bytes and the line end after them.
func (s *scanner) skipLine(n int) {
	s.text = strings.TrimPrefix(strings.TrimPrefix(s.text[n:], "\r"), "\n")
	s.line++
}

func (s *scanner) skipThrough(line int) {
	for s.text != "" && s.line <= line {
		s.skipLine(lineEnd(s.text))
	}
}

// next reads a record into r, whose fields it reuses, and reports whether there was one.
func (s *scanner) next(r *record) bool {
	if s.text == "" {
		return false
	}
	end := lineEnd(s.text)
	*r = record{line: s.line, fields: r.fields[:0]}
	if s.stamps != noStamps {
		end -= s.passStamp(r, end)
	}
	r.comment = isComment(strings.TrimLeft(s.text[:end], " "))
	if r.comment || end == 0 && s.stamps != noStamps {
		r.fields = r.fields[:0]
	} else {
		end = s.split(r, end)
	}
	clear(r.fields[:min(s.ignored, len(r.fields))])
	r.raw = s.text[:end]
	s.skipLine(end)
	return true
}

// passStamp moves over the time stamp that starts a line, if there is one, and returns its length.
func (s *scanner) passStamp(r *record, end int) (length int) {
	stamp := ""
	if match := stampPrefix().FindStringSubmatch(s.text[:end]); match != nil {
		length = len(match[0])
		stamp = match[1]
	}
	if s.stamps == keepStamps {
		r.fields = append(r.fields, field{text: stamp, start: -1})
	}
	s.text = s.text[length:]
	return length
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") && !hashCell().MatchString(line) ||
		strings.HasPrefix(line, "%") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```") ||
		isRule(line)
}

// isRule is true of a line drawn under the names, or over a total.
func isRule(line string) bool {
	return (strings.Contains(line, "---") || strings.Contains(line, "===")) && strings.Trim(line, "-=+|:,; \t") == ""
}

// split finds the fields of a record, and returns its end, which a quoted field may put on a later line.
func (s *scanner) split(r *record, end int) int {
	text, spaces := s.text, s.separator == ' '
	separates := func(at int) bool { return text[at] == s.separator || spaces && text[at] == '\t' }
	skipSpaces := func(at int) int {
		for at < len(text) && (text[at] == ' ' || text[at] == '\t' && s.separator != '\t') {
			at++
		}
		return at
	}
	for at := 0; at <= end && len(r.fields) <= maxColumns; at++ {
		at = skipSpaces(at)
		if spaces && (at == end || strings.HasPrefix(text[at:end], "# ") && len(r.fields) > 0) {
			break
		}
		start := at
		if closing := closingQuote(text, at); closing > 0 {
			at = closing + 1
			if !spaces {
				at = skipSpaces(at)
			}
			if at == len(text) || text[at] == '\r' || text[at] == '\n' || separates(at) {
				inner := text[start+1 : closing]
				r.fields = append(r.fields, field{strings.ReplaceAll(inner, `""`, `"`), true, start})
				if at > end {
					s.line += strings.Count(inner, "\n") + strings.Count(inner, "\r") - strings.Count(inner, "\r\n")
					end = at + lineEnd(text[at:])
				}
				continue
			}
		}
		for at = start; at < end && !separates(at); {
			at++
		}
		r.add(field{text: strings.TrimSpace(text[start:at]), start: start}, s.separator)
	}
	return end
}

// add also parts numbers that have spaces between them, in a file of tabs that somebody has edited.
func (r *record) add(f field, separator byte) {
	if separator == '\t' && strings.Contains(f.text, " ") && cell.Parse(f.text).Kind == cell.Text {
		if words := numbersIn(f.text); words != nil {
			r.fields = append(r.fields, words...)
			return
		}
	}
	r.fields = append(r.fields, f)
}

// numbersIn is the words of text if they are all numbers or gaps, else nil.
func numbersIn(text string) (words []field) {
	for word := range strings.FieldsSeq(text) {
		if kind := cell.Parse(word).Kind; kind == cell.Text || word[0] == '-' && kind == cell.Gap || len(words) > maxColumns {
			return nil
		}
		words = append(words, field{text: word})
	}
	return words
}

// closingQuote is the place of the quote that closes one at start, or 0.
func closingQuote(text string, start int) int {
	if start == len(text) || text[start] != '"' {
		return 0
	}
	for at := start + 1; ; at += 2 {
		offset := strings.IndexByte(text[at:], '"')
		if offset < 0 {
			return 0
		}
		at += offset
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// width counts the fields up to the last that holds anything. It is 0 for an empty row, but not for a row of gaps
// that was meant, which has a pair of quotes in its last cell only.
func (r *record) width() int {
	n := len(r.fields)
	for n > 0 && r.fields[n-1].text == "" {
		n--
	}
	if n == 0 && slices.IndexFunc(r.fields, func(f field) bool { return f.quoted }) == len(r.fields)-1 {
		return len(r.fields)
	}
	return n
}

// text is that of a field, or "" beyond the last.
func (r *record) text(i int) string {
	if i < len(r.fields) {
		return r.fields[i].text
	}
	return ""
}
