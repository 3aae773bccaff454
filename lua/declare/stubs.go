package declare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/internal/quantity"
)

// Stubs is a definition file for lua-language-server.
func (r *Registry) Stubs() string {
	s := &stubs{registry: r, named: map[*optionSet]string{}, readBack: map[*optionSet]bool{}}
	s.line("---@meta simsh")
	for _, c := range r.classes {
		s.class(c)
	}
	for _, n := range r.namespaces {
		s.namespace(n)
	}
	for i := 0; i < len(s.pending); i++ { // nested tables join the queue
		s.options(s.pending[i])
	}
	return s.String()
}

type stubs struct {
	strings.Builder
	registry *Registry
	named    map[*optionSet]string
	pending  []*optionSet
	// readBack are the tables that are a field's type. Their entries must read as numbers, so editors are not told of quantities.
	readBack map[*optionSet]bool
}

func (s *stubs) line(format string, arguments ...any) { fmt.Fprintf(s, format+"\n", arguments...) }

func (s *stubs) comment(doc, example string) {
	if example != "" {
		doc += "\n```lua\n" + example + "\n```"
	}
	s.line("\n---%s", strings.ReplaceAll(doc, "\n", "\n---"))
}

// typeOf gives an options table a class of its own, named after its first use.
func (s *stubs) typeOf(t shape, use string) string {
	if t.options == nil {
		return t.lua
	}
	if s.named[t.options] == "" {
		s.named[t.options] = strings.ReplaceAll(use, ":", ".")
		s.pending = append(s.pending, t.options)
	}
	parts := strings.Split(t.lua, "|")
	if at := slices.Index(parts, optionsType); at >= 0 {
		parts[at] = s.named[t.options]
	}
	return strings.Join(parts, "|")
}

func (s *stubs) field(name, luaType, doc string) {
	if strings.HasPrefix(luaType, "fun(") { // or the description would be read as more results
		luaType = "(" + luaType + ")"
	}
	s.line("---@field %s %s # %s", name, luaType, strings.Join(strings.Fields(doc), " "))
}

func (s *stubs) options(set *optionSet) {
	s.line("\n---@class %s", s.named[set])
	position := 0
	for _, option := range set.all() {
		name := option.name
		luaType := measuredType(s.typeOf(option.shape, s.named[set]+"."+name), option.unit != "" && !s.readBack[set])
		if !option.required || option.positional {
			name += "?"
		}
		s.field(name, luaType, option.describe(s.registry, true))
		position++
		if option.gathers {
			s.field("[integer]", strings.TrimSuffix(luaType, "[]"), option.doc)
		} else if option.positional {
			s.field(fmt.Sprintf("[%d]?", position), luaType, option.doc)
		} else {
			position--
		}
	}
}

func (s *stubs) class(c *class) {
	s.comment(c.doc, c.example)
	var parents []string
	for _, p := range c.parents {
		parents = append(parents, p.name)
	}
	// A field has one type for reading and writing, and reads as a number. So a quantity can be assigned to it only as a kind of number.
	// That also serves math.sqrt, where an overload would make the editor doubt every result.
	if c.holds(quantity.Quantity{}) {
		parents = append(parents, "number")
	}
	s.line("---@class %s", strings.TrimSuffix(c.name+": "+strings.Join(parents, ", "), ": "))
	for _, name := range c.own {
		if field := c.members[name].field; field != nil {
			// What is taken as "Vec|number[]" reads back as the class.
			luaType := s.typeOf(field.shape, c.name+"."+name)
			s.readBack[field.options] = true
			if first, rest, _ := strings.Cut(luaType, "|"); rest == "number[]" {
				luaType = first
			}
			s.field(name, luaType, field.describe(s.registry, false))
		}
	}
	if c.item != nil {
		s.line("---@field [integer] any")
	}
	if c.keys != nil {
		s.line("---@field [string] any")
	}
	if c.length != nil {
		s.line("---@operator len: integer")
	}
	for _, op := range c.operators {
		switch event := strings.TrimPrefix(metamethods[op.symbol], "__"); {
		case op.unsupported != nil || slices.Contains([]string{"eq", "lt", "le"}, event):
		case event == "unm":
			s.line("---@operator unm: %s", c.name)
		default:
			s.line("---@operator %s(any): %s", event, c.name)
		}
	}
	s.line("local %s = {}", c.name)
	for _, f := range c.methods() {
		s.function(f)
	}
}

func (s *stubs) namespace(n *Namespace) {
	if n.path != "" {
		s.comment(n.doc, n.example)
		s.line("---@class simsh.%s", n.path)
		for _, c := range n.constants {
			luaType := s.registry.Value(c.value).Type().String()
			if class, _ := s.registry.object(s.registry.Value(c.value)); class != nil {
				luaType = class.name
			}
			s.field(c.name, luaType, c.doc)
		}
		if f := n.call; f != nil {
			var params []string
			for _, p := range f.params {
				params = append(params, p.stubName()+": "+s.paramType(f, p))
			}
			s.line("---@overload %s", strings.TrimSuffix("fun("+strings.Join(params, ", ")+"): "+strings.Join(f.returns, ", "), ": "))
		}
		s.line("%s = {}", n.path)
	}
	for _, f := range n.functions {
		s.function(f)
	}
}

func (s *stubs) paramType(f *Func, p *param) string {
	return measuredType(s.typeOf(p.shape, f.title+"."+p.name), p.quantities)
}

func (s *stubs) function(f *Func) {
	s.comment(f.doc, f.example)
	var names []string
	for _, p := range f.params {
		s.line("---@param %s %s", p.stubName(), s.paramType(f, p))
		names = append(names, strings.TrimSuffix(p.stubName(), "?"))
	}
	for _, result := range f.returns {
		s.line("---@return %s", result)
	}
	s.line("function %s(%s) end", f.title, strings.Join(names, ", "))
}

func (p *param) stubName() string {
	name := strings.NewReplacer(" ", "_", "-", "_").Replace(p.name)
	if slices.Contains(keywords, name) {
		name += "_"
	}
	switch {
	case p.variadic:
		return "..."
	case p.mayBeLeftOut():
		return name + "?"
	}
	return name
}
