package checkpoint

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A form is a JSON value: nil, a bool, a json.Number, a string, a []any of forms, or an object.
// A checkpoint can have millions of objects of two or three members. encoding/json would make a map of each,
// at several times the memory and time, so here it only checks the syntax and handles escapes.
type object struct {
	members []member
	text    objectText // what has yet to be parsed into members
}

// objectText is the form of an object that is not being worked on. It costs the garbage collector nothing to scan.
type objectText string

type member struct {
	name string
	form any
}

// get gives nil for a member that is not there.
func (o *object) get(name string) any {
	if o.text != "" {
		o.members = (&parser{string(o.text)}).members()
		o.text = ""
	}
	for _, m := range o.members {
		if m.name == name {
			return m.form
		}
	}
	return nil
}

func (o *object) set(name string, form any) {
	for i := range o.members {
		if o.members[i].name == name {
			o.members[i].form = form
			return
		}
	}
	if o.members == nil {
		o.members = make([]member, 0, 2)
	}
	o.members = append(o.members, member{name, form})
}

// appendForm sorts the members, so that the same state gives the same file.
func appendForm(text []byte, form any) []byte {
	switch form := form.(type) {
	case bool:
		return strconv.AppendBool(text, form)
	case json.Number:
		return append(text, form...)
	case objectText:
		return append(text, form...)
	case string:
		return appendString(text, form)
	case []any:
		text = append(text, '[')
		for i, item := range form {
			if i > 0 {
				text = append(text, ',')
			}
			text = appendForm(text, item)
		}
		return append(text, ']')
	case *object:
		slices.SortFunc(form.members, func(a, b member) int { return strings.Compare(a.name, b.name) })
		text = append(text, '{')
		for i, m := range form.members {
			if i > 0 {
				text = append(text, ',')
			}
			text = append(appendString(text, m.name), ':')
			text = appendForm(text, m.form)
		}
		return append(text, '}')
	}
	return append(text, "null"...)
}

func appendString(text []byte, s string) []byte {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		quoted, _ := json.Marshal(s) // A string cannot be refused.
		return append(text, quoted...)
	}
	return append(append(append(text, '"'), s...), '"')
}

// parseObject gives nil unless the text is a JSON object.
func parseObject(text []byte) *object {
	text = bytes.TrimSpace(text)
	if !json.Valid(text) || text[0] != '{' {
		return nil
	}
	return &object{members: (&parser{string(text)}).members()}
}

// parser reads text that is known to be valid, so it can treat commas and colons as spaces.
type parser struct{ rest string }

func (p *parser) peek() byte {
	for c := p.rest[0]; c <= ' ' || c == ',' || c == ':'; c = p.rest[0] {
		p.rest = p.rest[1:]
	}
	return p.rest[0]
}

func (p *parser) take(length int) string {
	taken := p.rest[:length]
	p.rest = p.rest[length:]
	return taken
}

func (p *parser) form() any {
	switch p.peek() {
	case '"':
		return p.text()
	case '[':
		var items []any
		for p.take(1); p.peek() != ']'; {
			items = append(items, p.form())
		}
		p.take(1)
		return items
	case '{':
		return objectText(p.take(objectLength(p.rest)))
	}
	switch word := p.take(strings.IndexAny(p.rest, ",]} \t\r\n")); word {
	case "null":
		return nil
	case "true", "false":
		return word == "true"
	default:
		return json.Number(word)
	}
}

func (p *parser) members() []member {
	members := make([]member, 0, 2)
	for p.take(1); p.peek() != '}'; {
		name := p.text()
		members = append(members, member{name, p.form()})
	}
	return members
}

func (p *parser) text() string {
	quoted := p.take(stringLength(p.rest))
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var s string
	_ = json.Unmarshal([]byte(quoted), &s) // It is valid.
	return s
}

// stringLength measures the string that the text begins with, with its quotes.
func stringLength(text string) int {
	i := 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// objectLength measures the object that the text begins with.
func objectLength(text string) int {
	i := 1
	for depth := 1; depth > 0; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		case '"':
			i += stringLength(text[i:]) - 1
		}
	}
	return i
}
