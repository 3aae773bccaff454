package declare

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

var keywords = strings.Fields("and break do else elseif end false for function if in local nil not or repeat return then true until while")

// token matches a comment, a string (perhaps unfinished), a number, a name or an operator.
var token = regexp.MustCompile(`--\[\[(?s:.*?)(?:\]\]|$)|--.*|\[\[(?s:.*?)(?:\]\]|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|` +
	`\d[\w.]*|\w+|\.\.+|[=~<>]=|\S`)

// Complete lists, sorted, the whole names that could replace prefix, the unfinished word at the end of text: variables,
// keywords, fields, methods, options, and choices inside a string. It runs no script code, and so no getter either.
func (r *Registry) Complete(text string) (prefix string, candidates []string) {
	tokens, last := token.FindAllString(text, -1), ""
	if n := len(tokens) - 1; n >= 0 && strings.HasSuffix(text, tokens[n]) {
		last = tokens[n]
	}
	inString := last != "" && strings.Contains(`"'`, last[:1]) && (len(last) == 1 || last[len(last)-1] != last[0])
	switch {
	case inString:
		prefix = last[1:]
		tokens = tokens[:len(tokens)-1]
	case identifier.MatchString(last):
		prefix = last
		tokens = tokens[:len(tokens)-1]
	case len(last) > 1 && !strings.Contains("..==~=<=>=", last), last >= "0" && last <= "9":
		return "", nil // in a comment or a number, or just after a string
	}
	s := r.scan(tokens)
	for _, name := range s.candidates(inString) {
		hidden := strings.HasPrefix(name, "_") && !strings.HasPrefix(prefix, "_")
		if strings.HasPrefix(name, prefix) && (inString || identifier.MatchString(name) && !hidden) {
			candidates = append(candidates, name)
		}
	}
	slices.Sort(candidates)
	return prefix, slices.Compact(candidates)
}

func (r *Registry) scan(tokens []string) *scanner {
	s := &scanner{registry: r, brackets: []bracket{{}}, variables: map[string]inferred{}}
	for _, t := range tokens {
		s.take(t)
	}
	return s
}

// inferred is what is known of an expression without running it.
type inferred struct {
	value    glua.LValue // nil if unknown
	class    *class
	function *Func
	field    *setting
}

// bracket is one that is still open. The outermost stands for the statement.
type bracket struct {
	open     string
	callee   inferred // what stands before it
	table    *shape   // what a { is expected to hold
	position int      // commas so far
	assigned *shape   // what is expected after "name ="
	named    bool     // "name =" has been seen since the last comma
	used     []string
	variable string // the one that is being assigned
}

type scanner struct {
	registry *Registry
	brackets []bracket
	current  inferred
	previous string
	complete bool // the previous token ends an expression that could be called
	// variables are those that the text has named, with what it has assigned to them.
	variables map[string]inferred
	variable  string // the previous token, if it is one and does not end a list of them
}

func (s *scanner) top() *bracket { return &s.brackets[len(s.brackets)-1] }

func (s *scanner) take(t string) {
	if strings.HasPrefix(t, "--") {
		return
	}
	top, complete, variable := s.top(), false, ""
	if top.variable != "" && s.endsValue(t) {
		s.variables[top.variable] = s.current
		top.variable = ""
	}
	switch {
	case t == "." || t == ":":
	case identifier.MatchString(t) && !slices.Contains(keywords, t):
		complete = true
		if s.previous == "." || s.previous == ":" {
			s.current = s.member(s.current, t)
		} else {
			s.current = s.lookUp(t)
			if s.previous != "," {
				variable = t
			}
		}
	case t == "(" || t == "{" || t == "[":
		opened := bracket{open: t, table: s.expected()}
		if s.complete {
			opened.callee = s.current
		}
		s.brackets = append(s.brackets, opened)
		s.current = inferred{}
	case (t == ")" || t == "}" || t == "]") && len(s.brackets) > 1:
		s.brackets = s.brackets[:len(s.brackets)-1]
		s.current = s.result(top)
		complete = true
	case t == "," || t == ";":
		top.position++
		top.assigned = nil
		top.named = false
	case t == "=" && top.open == "{" && !top.named:
		top.named = true
		top.used = append(top.used, s.previous)
		if top.table != nil && top.table.options != nil {
			if option := top.table.options.find(s.previous); option != nil {
				top.assigned = &option.shape
			}
		}
	case t == "=" || t == "==" || t == "~=":
		top.assigned = nil
		if s.current.field != nil {
			top.assigned = &s.current.field.shape
		}
		if t == "=" {
			top.variable = s.variable
		}
		top.named = true
	default:
		s.current = inferred{}
	}
	s.previous = t
	s.complete = complete
	s.variable = variable
}

// endsValue reports whether a token comes after the value that is being assigned. After an operator, the value's class is unknown.
func (s *scanner) endsValue(t string) bool {
	if s.previous == "=" || s.previous == "." || s.previous == ":" {
		return false
	}
	return !s.complete || t == ";" || t == "," || identifier.MatchString(t)
}

// lookUp is what a variable holds. It notes the name, unless that may be a key in a table.
func (s *scanner) lookUp(name string) inferred {
	assigned := s.variables[name]
	if top := s.top(); top.open != "{" || top.named {
		s.variables[name] = assigned
	}
	if assigned != (inferred{}) {
		return assigned
	}
	return s.known(s.registry.host.Lookup(name))
}

// result is the value of a bracket that has just closed.
func (s *scanner) result(closed *bracket) inferred {
	if f := closed.callee.function; f != nil && closed.open != "[" && len(f.returns) > 0 {
		return inferred{class: s.registry.classNamed(f.returns[0])}
	}
	table, isTable := closed.callee.value.(*glua.LTable)
	if index, err := strconv.Atoi(s.previous); isTable && closed.open == "[" && err == nil {
		return s.known(table.RawGet(glua.LNumber(index)))
	}
	return inferred{}
}

func (s *scanner) known(value glua.LValue) inferred {
	g := inferred{value: value}
	g.class, _ = s.registry.object(value)
	if function, ok := value.(*glua.LFunction); ok {
		g.function = s.registry.functions[function]
	}
	if n := s.registry.namespaceOf(value); n != nil {
		g.function = n.call
	}
	return g
}

func (s *scanner) member(owner inferred, name string) inferred {
	for table := range s.registry.host.IndexChain(owner.value) {
		if value := table.RawGetString(name); value != glua.LNil {
			return s.known(value)
		}
	}
	classes := []*class{owner.class}
	if owner.class == nil { // a variable that is not set yet: any class with such a member will do
		classes = s.registry.classes
	}
	for _, c := range classes {
		switch m := c.members[name]; {
		case m.method != nil:
			return inferred{function: m.method}
		case m.field != nil && s.previous == ".":
			return inferred{class: s.registry.classNamed(m.field.lua), field: m.field}
		}
	}
	if wrapper, ok := owner.value.(*glua.LUserData); ok && owner.class != nil && owner.class.getKey != nil {
		if value, ok := owner.class.getKey(wrapper.Value, name); ok {
			return s.known(s.registry.Value(value))
		}
	}
	return inferred{}
}

// classNamed is the class that a type such as "Vec|number[]" or "Body?" starts with, or nil.
func (r *Registry) classNamed(luaType string) *class {
	name, _, _ := strings.Cut(strings.TrimSuffix(luaType, "?"), "|")
	for _, c := range r.classes {
		if c.name == name {
			return c
		}
	}
	return nil
}

// expected is the declared type of a value that starts here, or nil.
func (s *scanner) expected() *shape {
	top := s.top()
	switch {
	case s.complete: // f{ … } or f"…"
		return s.current.function.parameter(0)
	case top.named:
		return top.assigned
	case top.open == "(":
		return top.callee.function.parameter(top.position)
	case top.open != "{" || top.table == nil:
		return nil
	case top.table.options == nil:
		return top.table // a list offers the choices of its entries
	}
	positional := slices.DeleteFunc(slices.Clone(top.table.options.all()), func(option *setting) bool { return !option.positional })
	if top.position < len(positional) {
		return &positional[top.position].shape
	}
	return nil
}

func (f *Func) parameter(position int) *shape {
	if f == nil || position >= len(f.params) {
		return nil
	}
	return &f.params[position].shape
}

func (s *scanner) candidates(inString bool) []string {
	top, expected := s.top(), s.expected()
	switch {
	case inString && expected != nil && expected.choices != nil:
		return expected.choices()
	case inString:
		return nil
	case s.previous == "." || s.previous == ":":
		return s.members(s.current, s.previous == ":")
	}
	var names []string
	if options := s.optionsHere(); options != nil {
		names = slices.DeleteFunc(options.names(), func(name string) bool { return slices.Contains(top.used, name) })
		if expected == nil { // no unnamed entry can stand here
			return names
		}
	}
	names = slices.AppendSeq(names, maps.Keys(s.variables))
	return slices.Concat(names, keywords, s.registry.host.Locals(), s.members(inferred{value: s.registry.host.State().G.Global}, false))
}

// optionsHere are those of the table in which an entry starts here, or nil.
func (s *scanner) optionsHere() *optionSet {
	if top := s.top(); top.open == "{" && !top.named && top.table != nil && strings.Contains("{,;", s.previous) {
		return top.table.options
	}
	return nil
}

func (s *scanner) members(owner inferred, methods bool) (names []string) {
	if c := owner.class; c != nil {
		if wrapper, ok := owner.value.(*glua.LUserData); ok && c.keys != nil && !methods {
			names = slices.Clone(c.keys(wrapper.Value))
		}
		for name, m := range c.members {
			if methods == (m.method != nil) {
				names = append(names, name)
			}
		}
		return names
	}
	for table := range s.registry.host.IndexChain(owner.value) {
		for key, value := range Pairs(table) {
			if name, ok := key.(glua.LString); ok && (!methods || value.Type() == glua.LTFunction) {
				names = append(names, string(name))
			}
		}
	}
	return names
}
