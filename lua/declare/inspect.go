package declare

import (
	"regexp"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

var restOfWord = regexp.MustCompile(`^\w*`)

// PageAt is the help on the name that ends a text: an option, a function, a field, or a variable's class. It runs no script code.
func (r *Registry) PageAt(text string) (_ Page, found bool) {
	tokens := token.FindAllString(text, -1)
	if len(tokens) == 0 || !identifier.MatchString(tokens[len(tokens)-1]) {
		return Page{}, false
	}
	name := tokens[len(tokens)-1]
	s := r.scan(tokens[:len(tokens)-1])
	if options := s.optionsHere(); options != nil && options.find(name) != nil {
		return Page{Name: name, Heading: name, Doc: options.find(name).describe(r, true)}, true
	}
	s.take(name)
	switch it := s.current; {
	case it.function != nil:
		return it.function.page(), true
	case it.field != nil:
		return it.field.page(), true
	case it.class != nil:
		return it.class.page(it.class.names()), true
	case r.namespaceOf(it.value) != nil:
		return r.namespaceOf(it.value).page(), true
	}
	return Page{}, false
}

// HelpAt describes the name at a cursor between two texts, or else the innermost call around it.
// It is "" if nothing is known. Like Complete, it runs no script code.
func (r *Registry) HelpAt(before, after string) string {
	text := before + restOfWord.FindString(after)
	tokens := token.FindAllString(text, -1)
	s := r.scan(tokens)
	if identifier.MatchString(s.previous) && strings.HasSuffix(text, s.previous) {
		if page, found := r.PageAt(text); found {
			return page.text()
		}
		if value := s.current.value; value != nil && value != glua.LNil {
			return r.helpOnPlain(value)
		}
	}
	for _, open := range slices.Backward(s.brackets) {
		if f := open.callee.function; f != nil {
			return f.page().text()
		}
	}
	return ""
}

// helpOnPlain is HelpOn, except that a string is a value and not a topic.
func (r *Registry) helpOnPlain(value glua.LValue) string {
	if value.Type() == glua.LTString {
		return "A plain Lua string: " + r.Format(nil, value) + "\n"
	}
	help, _ := r.HelpOn(value) // Only a string can fail.
	return help
}
