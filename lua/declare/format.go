package declare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/english"
	"github.com/simsh/simsh/lua"
)

const (
	lineWidth     = 100 // of help and of a table printed on one line
	briefWidth    = 60  // of a value quoted in a message
	maxEntries    = 40  // shown of one table
	maxInAll      = 400 // entries shown of a table and all those inside it
	maxTableDepth = 5
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Describe is a value in a few words, for a message. It runs no script code.
func (r *Registry) Describe(value glua.LValue) string {
	if value.Type() == glua.LTFunction {
		return "a function"
	}
	text := (&formatter{registry: r}).format(value, "")
	if !strings.Contains(text, "\n") && utf8.RuneCountInString(text) <= briefWidth {
		return text
	}
	if c, _ := r.object(value); c != nil {
		return english.Article(c.name)
	}
	return cut(strings.Join(strings.Fields(text), " "), briefWidth)
}

// Line is a value on one line of a terminal. It runs no script code.
func (r *Registry) Line(value glua.LValue) string {
	text := r.Format(nil, value)
	if text == "{}" && r.host.State().GetMetaField(value, "__index") != glua.LNil {
		return "a table whose fields are worked out as they are read"
	}
	if strings.Contains(text, "\n") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return cut(text, lineWidth)
}

// Format is a value as the prompt shows it: strings quoted, tables opened with long ones cut, objects by their
// printers, declared functions by their signatures and namespaces by their help. Unless L is nil it calls
// __tostring, and so can raise a Lua error in L.
func (r *Registry) Format(L *glua.LState, value glua.LValue) string {
	return (&formatter{registry: r, state: L}).format(value, "")
}

type formatter struct {
	registry *Registry
	state    *glua.LState // nil if no script code may run
	open     []*glua.LTable
	shown    int
}

func (f *formatter) format(value glua.LValue, indent string) string {
	switch v := value.(type) {
	case glua.LNumber:
		return lua.FormatNumber(float64(v))
	case glua.LString:
		return quote(string(v))
	case *glua.LFunction:
		if declared := f.registry.functions[v]; declared != nil {
			return "function " + declared.signature()
		}
		if v.IsG {
			return "function (built in)"
		}
		return fmt.Sprintf("function (%s:%d)", v.Proto.SourceName, v.Proto.LineDefined)
	}
	if c, object := f.registry.object(value); c != nil {
		return strings.ReplaceAll(c.text(object), "\n", "\n"+indent)
	}
	if n := f.registry.namespaceOf(value); n != nil {
		if f.state == nil || len(f.open) > 0 {
			return "the namespace " + n.path
		}
		return strings.TrimSuffix(n.page().text(), "\n")
	}
	if f.state != nil && f.state.GetMetaField(value, "__tostring") != glua.LNil {
		return lua.ToString(f.state, value)
	}
	if table, ok := value.(*glua.LTable); ok {
		return f.table(table, indent)
	}
	return value.String()
}

func (f *formatter) table(table *glua.LTable, indent string) string {
	if slices.Contains(f.open, table) {
		return "<cycle>"
	}
	if len(f.open) == maxTableDepth {
		return "{…}"
	}
	f.open = append(f.open, table)
	defer func() { f.open = f.open[:len(f.open)-1] }()

	var entries []string
	inner := indent + "  "
	position := 1
	omitted := 0
	for key, value := range Pairs(table) {
		if len(entries) == maxEntries || f.shown >= maxInAll {
			omitted++
			continue
		}
		f.shown++
		label := ""
		if name, ok := key.(glua.LString); ok && identifier.MatchString(string(name)) {
			label = string(name) + " = "
		} else if key == glua.LNumber(position) {
			position++
		} else {
			label = "[" + f.format(key, inner) + "] = "
		}
		entries = append(entries, label+f.format(value, inner))
	}
	onlyList := len(entries) == position-1
	if omitted > 0 {
		entries = append(entries, fmt.Sprintf("… %d more", omitted))
	}
	line := strings.Join(entries, ", ")
	switch {
	case len(entries) == 0:
		return "{}"
	case !strings.Contains(line, "\n") && len(indent)+utf8.RuneCountInString(line) <= lineWidth-20:
		return "{ " + line + " }"
	case onlyList && !strings.ContainsAny(line, "\n{\"("):
		return "{\n" + wrap(line, inner) + "\n" + indent + "}"
	}
	return "{\n" + inner + strings.Join(entries, ",\n"+inner) + "\n" + indent + "}"
}

// quote writes a string as Lua 5.1 reads it, with nothing in it that a terminal would obey.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for len(text) > 0 {
		char, size := utf8.DecodeRuneInString(text)
		if at := strings.IndexRune("\"\\\n\r\t", char); at >= 0 {
			b.WriteString(`\` + `"\nrt`[at:at+1])
		} else if unicode.IsControl(char) || char == utf8.RuneError {
			for _, code := range []byte(text[:size]) {
				fmt.Fprintf(&b, `\%03d`, code)
			}
		} else {
			b.WriteRune(char)
		}
		text = text[size:]
	}
	return b.String() + `"`
}

func cut(text string, width int) string {
	if chars := []rune(text); len(chars) > width {
		return string(chars[:width-1]) + "…"
	}
	return text
}

// wrap fills each line of text to the width of help, and starts every line with indent.
func wrap(text, indent string) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && utf8.RuneCountInString(line+word) >= lineWidth {
				lines = append(lines, line)
				line = ""
			}
			if line == "" {
				line = indent + word
			} else {
				line += " " + word
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
