package declare

import (
	"fmt"
	"slices"
	"strings"
)

// A Page is the description of one thing, which help writes as text and the reference as Markdown. Its prose has code in backquotes.
type Page struct {
	// Name is what help finds it by: "sim.world", "World:body", "Body.mass".
	Name     string    `json:"name"`
	Heading  string    `json:"heading"`
	Doc      string    `json:"doc"`
	Sections []Section `json:"sections,omitempty"`
	Example  string    `json:"example,omitempty"`
}

// A Section is a table on a page, such as its options.
type Section struct {
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
}

// A Row describes one name in a section.
type Row struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
}

func (p *Page) add(title string, rows []Row) {
	if len(rows) > 0 {
		p.Sections = append(p.Sections, Section{title, rows})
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

func (f *Func) page() Page {
	p := Page{Name: f.title, Heading: f.signature(), Doc: f.doc, Example: f.example}
	if len(f.returns) > 0 {
		p.Heading += " → " + strings.Join(f.returns, ", ")
	}
	var arguments, options []Row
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
		arguments = append(arguments, Row{param.name, doc + "."})
	}
	p.add("Arguments", arguments)
	p.add("Options", options)
	return p
}

func (r *Registry) optionRows(options *optionSet, prefix string) []Row {
	var rows []Row
	for _, s := range options.all() {
		rows = append(rows, Row{prefix + s.name, s.describe(r, true)})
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

func (s *setting) page() Page {
	name := s.class.name + "." + s.name
	return Page{Name: name, Heading: name, Doc: s.describe(s.class.registry, false), Example: s.example}
}

// page lists the members with the given names.
func (c *class) page(names []string) Page {
	p := Page{Name: c.name, Heading: c.name, Doc: c.doc, Example: c.example}
	var fields, methods []Row
	for _, name := range names {
		if m := c.members[name]; m.field != nil {
			fields = append(fields, Row{name, m.field.describe(c.registry, false)})
		} else {
			methods = append(methods, Row{strings.TrimPrefix(m.method.signature(), m.method.class.name), summary(m.method.doc)})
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

func (n *Namespace) constantRows() []Row {
	var rows []Row
	for _, c := range n.constants {
		rows = append(rows, Row{c.name, n.registry.source(c.value) + " " + c.doc})
	}
	return rows
}

func (n *Namespace) page() Page {
	p := Page{Name: n.path, Heading: n.path, Doc: n.doc, Example: n.example}
	if n.call != nil {
		p = n.call.page()
	}
	var rows, inner []Row
	for _, f := range n.functions {
		rows = append(rows, Row{f.signature(), summary(f.doc)})
	}
	for _, other := range n.registry.namespaces[1:] {
		if slices.ContainsFunc(n.names, func(name string) bool { return n.qualify(name) == other.path }) {
			inner = append(inner, Row{other.path, summary(other.doc)})
		}
	}
	p.add("Namespaces", inner)
	p.add("Functions", rows)
	p.add("Constants", n.constantRows())
	return p
}

func (t *Topic) page() Page {
	return Page{Name: t.name, Heading: t.name, Doc: t.doc, Example: t.example}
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

func (r *Registry) groupPage(group string) Page {
	p := Page{Name: group, Heading: group}
	var rows []Row
	for _, t := range r.topics {
		if t.group == group {
			rows = append(rows, Row{t.name, summary(t.doc)})
		}
	}
	p.add("Topics", rows)
	return p
}

// Pages is everything that help can find.
func (r *Registry) Pages() []Page {
	var pages []Page
	for _, n := range r.namespaces {
		if n.path != "" {
			pages = append(pages, n.page())
		}
		for _, f := range n.functions {
			pages = append(pages, f.page())
		}
		for i, c := range n.constantRows() {
			name := n.qualify(n.constants[i].name)
			pages = append(pages, Page{Name: name, Heading: name, Doc: c.Doc})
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

func (m member) page() Page {
	if m.field != nil {
		return m.field.page()
	}
	return m.method.page()
}

// Examples lists the example of every declaration that has one, by the declaration's name.
func (r *Registry) Examples() []Named[string] {
	var examples []Named[string]
	for _, p := range r.Pages() {
		if p.Example != "" {
			examples = append(examples, Named[string]{p.Name, p.Example})
		}
	}
	return examples
}
