package declare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/foreign"
)

const (
	maxNameWidth = 26 // a longer name has its description on the next line
	maxPages     = 3  // more matches than this are listed, not shown
)

// Help describes what has this Name: "sim.world", "World", "World:body", a topic, or just "body". Any variable may
// stand for the class, as in "ball.mass". The name "" gives an overview.
func (r *Registry) Help(name string) (string, error) {
	name = strings.TrimRight(strings.TrimSpace(name), "(){}")
	if name == "" {
		return r.overview().text(), nil
	}
	pages := r.Pages()
	found := r.find(pages, name)
	if len(found) > maxPages {
		list := Page{Heading: "Several things are named " + name}
		var rows []Row
		for _, p := range found {
			rows = append(rows, Row{p.Name, summary(p.Doc)})
		}
		list.add("Ask for one of", rows)
		found = []Page{list}
	}
	if len(found) > 0 {
		texts := make([]string, len(found))
		for i, p := range found {
			texts[i] = p.text()
		}
		return strings.Join(texts, "\n"), nil
	}
	names := r.HelpNames()
	for _, p := range pages {
		names = append(names, lastName(p.Name))
	}
	if advice := foreign.Advice(foreign.Globals, name, ""); advice != "" {
		return "", fmt.Errorf("there is no help on %s; %s", quote(name), advice)
	}
	if mentions := mentioning(pages, lastName(name)); len(mentions) > 0 {
		return "", fmt.Errorf("there is no help on %s, but the help on these mentions it: %s", quote(name), strings.Join(mentions, ", "))
	}
	if nearest, ok := Nearest(name, names); ok {
		return "", fmt.Errorf("there is no help on %s; did you mean %q?", quote(name), nearest)
	}
	return "", fmt.Errorf("there is no help on %s; the overview, with no name, lists what there is", quote(name))
}

// mentioning names the first few pages that have a word, in any case and with a common ending.
// Those with it in their description come before those with it in an option.
func mentioning(pages []Page, word string) []string {
	const shortestWord, mostNames = 4, 8
	pattern, err := regexp.Compile(`(?i)\b` + strings.ReplaceAll(regexp.QuoteMeta(word), "_", "[-_ ]") + `(s|es|ing)?\b`)
	if err != nil || len(word) < shortestWord {
		return nil
	}
	inOptions := func(s Section) bool {
		return s.Title == "Options" && slices.ContainsFunc(s.Rows, func(r Row) bool { return pattern.MatchString(r.Doc) })
	}
	var names, byOption []string
	for _, p := range pages {
		if pattern.MatchString(p.Doc) {
			names = append(names, p.Name)
		} else if slices.ContainsFunc(p.Sections, inOptions) {
			byOption = append(byOption, p.Name)
		}
	}
	names = append(names, byOption...)
	return names[:min(len(names), mostNames)]
}

// HelpNames lists the full names that Help knows, with an inherited member under each of its classes.
func (r *Registry) HelpNames() []string {
	var names []string
	for _, p := range r.Pages() {
		names = append(names, p.Name)
	}
	for _, c := range r.classes {
		for _, name := range c.names()[len(c.own):] {
			separator := "."
			if c.members[name].method != nil {
				separator = ":"
			}
			names = append(names, c.name+separator+name)
		}
	}
	return names
}

func lastName(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

// find tries ever looser readings of a name.
func (r *Registry) find(pages []Page, name string) []Page {
	matching := func(match func(Page) bool) []Page {
		return slices.DeleteFunc(slices.Clone(pages), func(p Page) bool { return !match(p) })
	}
	if found := matching(func(p Page) bool { return p.Name == name }); len(found) > 0 {
		return found
	}
	last := lastName(name)
	owner := strings.TrimRight(strings.TrimSuffix(name, last), ".:")
	for _, c := range r.classes {
		if m, ok := c.members[last]; ok && strings.EqualFold(c.name, owner) {
			return []Page{m.page()}
		}
	}
	if found := matching(func(p Page) bool { return lastName(p.Name) == last || strings.EqualFold(p.Name, name) }); len(found) > 0 {
		return found
	}
	var options []Page
	for _, p := range pages {
		for _, s := range p.Sections {
			for _, option := range s.Rows {
				if s.Title == "Options" && lastName(option.Name) == last {
					options = append(options, Page{Name: p.Name, Heading: option.Name + ", an option of " + p.Name, Doc: option.Doc})
				}
			}
		}
	}
	return options
}

// HelpOn describes a declared function or namespace, the class of an object, or what a string names.
func (r *Registry) HelpOn(value glua.LValue) (string, error) {
	if c, object := r.object(value); c != nil {
		p := c.page(c.names())
		if c.keys != nil {
			p.Doc += "\n\nThis one has: " + strings.Join(c.keys(object), ", ") + "."
		}
		return p.text(), nil
	}
	switch v := value.(type) {
	case glua.LString:
		return r.Help(string(v))
	case *glua.LFunction:
		if f := r.functions[v]; f != nil {
			return f.page().text(), nil
		}
		if v.IsG {
			return "A function of Lua's own library; see https://www.lua.org/manual/5.1/manual.html#5\n", nil
		}
		return fmt.Sprintf("A function of the script, defined at %s:%d.\n", v.Proto.SourceName, v.Proto.LineDefined), nil
	}
	if n := r.namespaceOf(value); n != nil {
		return n.page().text(), nil
	}
	return fmt.Sprintf("A plain Lua %s: %s\n", value.Type(), r.Format(nil, value)), nil
}

func (r *Registry) overview() Page {
	p := r.namespaces[0].page()
	var classes, groups []Row
	for _, c := range r.classes {
		classes = append(classes, Row{c.name, summary(c.doc)})
	}
	for _, group := range r.topicGroups() {
		var names []string
		for _, topic := range r.groupPage(group).Sections[0].Rows {
			names = append(names, topic.Name)
		}
		groups = append(groups, Row{group, strings.Join(names, ", ")})
	}
	p.add("Objects", classes)
	p.add("Topics", groups)
	return p
}

func (p Page) text() string {
	var blocks []string
	switch doc := strings.ReplaceAll(p.Doc, "`", ""); {
	case p.Heading == "":
		blocks = append(blocks, wrap(doc, ""))
	case doc == "":
		blocks = append(blocks, p.Heading)
	default:
		blocks = append(blocks, p.Heading+"\n"+wrap(doc, "  "))
	}
	for _, s := range p.Sections {
		blocks = append(blocks, s.text())
	}
	if p.Example != "" {
		blocks = append(blocks, "Example\n  "+strings.ReplaceAll(p.Example, "\n", "\n  "))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func (s Section) text() string {
	width := 0
	for _, r := range s.Rows {
		if length := utf8.RuneCountInString(r.Name); length <= maxNameWidth {
			width = max(width, length)
		}
	}
	indent := strings.Repeat(" ", width+4)
	lines := []string{s.Title}
	for _, r := range s.Rows {
		doc := wrap(strings.Join(strings.Fields(strings.ReplaceAll(r.Doc, "`", "")), " "), indent)
		if utf8.RuneCountInString(r.Name) > width {
			lines = append(lines, "  "+r.Name, doc)
		} else {
			lines = append(lines, fmt.Sprintf("  %-*s  %s", width, r.Name, strings.TrimPrefix(doc, indent)))
		}
	}
	return strings.Join(lines, "\n")
}
