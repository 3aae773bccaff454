package declare

import (
	"fmt"
	"slices"
	"strings"
)

// page is the description of one thing, which help writes as text and the reference as Markdown.
type page struct {
	name     string // what help finds it by: "sim.world", "World:body", "Body.mass"
	heading  string
	doc      string
	sections []section
	example  string
}

type section struct {
	title string
	rows  []row
}

type row struct{ name, doc string }

func (p *page) add(title string, rows []row) {
	if len(rows) > 0 {
		p.sections = append(p.sections, section{title, rows})
	}
}

// summary is the first sentence.
func summary(doc string) string {
	doc, _, _ = strings.Cut(doc, "\n\n")
	doc = strings.Join(strings.Fields(doc), " ")
	if end := strings.Index(doc, ". "); end >= 0 {
		return doc[:end+1]
	}
	return doc
}

func (f *Func) page() page {
	p := page{name: f.title, heading: f.signature(), doc: f.doc, example: f.example}
	if len(f.returns) > 0 {
		p.heading += " → " + strings.Join(f.returns, ", ")
	}
	var arguments, options []row
	for _, param := range f.params {
		if param.options != nil {
			options = append(options, f.registry.optionRows(param.options, "")...)
		}
		if param.isOptions() {
			continue
		}
		doc := strings.ToUpper(param.want[:1]) + param.want[1:]
		if param.unit != "" {
			doc += ", in " + param.unit
		}
		if param.fallback != nil {
			doc += "; default " + f.registry.source(param.fallback)
		}
		arguments = append(arguments, row{param.name, doc + "."})
	}
	p.add("Arguments", arguments)
	p.add("Options", options)
	return p
}

func (r *Registry) optionRows(options *optionSet, prefix string) []row {
	var rows []row
	for _, s := range options.all() {
		rows = append(rows, row{prefix + s.name, s.describe(r, true)})
		if s.options != nil {
			rows = append(rows, r.optionRows(s.options, prefix+s.name+".")...)
		}
	}
	return rows
}

// source is a default as a script would write it.
func (r *Registry) source(value any) string {
	if converted := r.convert(value); converted != nil {
		return "`" + r.Format(nil, converted) + "`"
	}
	return fmt.Sprintf("`%v`", value)
}

func (s *setting) describe(r *Registry, asOption bool) string {
	notes := []string{s.want}
	if !asOption && s.set == nil {
		notes = []string{"`" + s.lua + "`"}
	}
	if s.unit != "" {
		notes[0] += ", in " + s.unit
	}
	switch {
	case !asOption && s.set == nil:
		notes = append(notes, "read-only")
	case s.required && asOption:
		notes = append(notes, "required")
	case s.fallbackText != "":
		notes = append(notes, "default: "+s.fallbackText)
	case s.hasFallback:
		notes = append(notes, "default "+r.source(s.shownFallback))
	}
	if s.positional && asOption {
		notes = append(notes, "may be given without its name")
	}
	return s.doc + " (" + strings.Join(notes, "; ") + ")"
}

func (s *setting) page() page {
	name := s.class.name + "." + s.name
	return page{name: name, heading: name, doc: s.describe(s.class.registry, false), example: s.example}
}

// page lists the members with the given names.
func (c *class) page(names []string) page {
	p := page{name: c.name, heading: c.name, doc: c.doc, example: c.example}
	var fields, methods []row
	for _, name := range names {
		if m := c.members[name]; m.field != nil {
			fields = append(fields, row{name, m.field.describe(c.registry, false)})
		} else {
			methods = append(methods, row{strings.TrimPrefix(m.method.signature(), m.method.class.name), summary(m.method.doc)})
		}
	}
	p.add("Fields", fields)
	p.add("Methods", methods)
	return p
}

func (c *class) methods() []*Func {
	var methods []*Func
	for _, name := range c.own {
		if f := c.members[name].method; f != nil {
			methods = append(methods, f)
		}
	}
	return methods
}

func (n *Namespace) allFunctions() []*Func {
	if n.call != nil {
		return append([]*Func{n.call}, n.functions...)
	}
	return n.functions
}

func (n *Namespace) constantRows() []row {
	var rows []row
	for _, c := range n.constants {
		rows = append(rows, row{c.name, n.registry.source(c.value) + " " + c.doc})
	}
	return rows
}

func (n *Namespace) page() page {
	p := page{name: n.path, heading: n.path, doc: n.doc, example: n.example}
	if n.call != nil {
		p = n.call.page()
	}
	var rows, inner []row
	for _, f := range n.functions {
		rows = append(rows, row{f.signature(), summary(f.doc)})
	}
	for _, other := range n.registry.namespaces[1:] {
		if slices.ContainsFunc(n.names, func(name string) bool { return n.qualify(name) == other.path }) {
			inner = append(inner, row{other.path, summary(other.doc)})
		}
	}
	p.add("Namespaces", inner)
	p.add("Functions", rows)
	p.add("Constants", n.constantRows())
	return p
}

func (t *Topic) page() page {
	return page{name: t.name, heading: t.name, doc: t.doc, example: t.example}
}

func (r *Registry) topicGroups() []string {
	var groups []string
	for _, t := range r.topics {
		if !slices.Contains(groups, t.group) {
			groups = append(groups, t.group)
		}
	}
	return groups
}

func (r *Registry) groupPage(group string) page {
	p := page{name: group, heading: group}
	var rows []row
	for _, t := range r.topics {
		if t.group == group {
			rows = append(rows, row{t.name, summary(t.doc)})
		}
	}
	p.add("Topics", rows)
	return p
}

// pages is everything that help can find.
func (r *Registry) pages() []page {
	var pages []page
	for _, n := range r.namespaces {
		if n.path != "" {
			pages = append(pages, n.page())
		}
		for _, f := range n.functions {
			pages = append(pages, f.page())
		}
		for i, c := range n.constantRows() {
			name := n.qualify(n.constants[i].name)
			pages = append(pages, page{name: name, heading: name, doc: c.doc})
		}
	}
	for _, c := range r.classes {
		pages = append(pages, c.page(c.names()))
		for _, name := range c.own {
			pages = append(pages, c.members[name].page())
		}
	}
	for _, group := range r.topicGroups() {
		pages = append(pages, r.groupPage(group))
	}
	for _, t := range r.topics {
		pages = append(pages, t.page())
	}
	return pages
}

func (m member) page() page {
	if m.field != nil {
		return m.field.page()
	}
	return m.method.page()
}

// Examples lists the example of every declaration that has one, by the declaration's name.
func (r *Registry) Examples() []Named[string] {
	var examples []Named[string]
	for _, p := range r.pages() {
		if p.example != "" {
			examples = append(examples, Named[string]{p.name, p.example})
		}
	}
	return examples
}
