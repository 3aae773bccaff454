package declare

import (
	"fmt"
	"strings"
)

// Reference is every declaration as Markdown, with second-level headings and a list of them.
func (r *Registry) Reference() string {
	var body strings.Builder
	var contents []string
	chapter := func(p Page) {
		anchor := strings.NewReplacer(".", "", " ", "-").Replace(strings.ToLower(p.Heading))
		contents = append(contents, fmt.Sprintf("[%s](#%s)", p.Heading, anchor))
		body.WriteString(p.markdown("## " + p.Heading))
	}
	entry := func(p Page) { body.WriteString(p.markdown("### `" + p.Heading + "`")) }

	for _, n := range r.namespaces {
		p := Page{Heading: n.path, Doc: n.doc, Example: n.example}
		if n.path == "" {
			p = Page{Heading: "Globals"}
		}
		p.add("Constants", n.constantRows())
		chapter(p)
		for _, f := range n.allFunctions() {
			entry(f.page())
		}
	}
	for _, c := range r.classes {
		var fields []string
		for _, name := range c.own {
			if c.members[name].field != nil {
				fields = append(fields, name)
			}
		}
		p := c.page(fields)
		p.Heading += " objects"
		for _, parent := range c.parents {
			p.Doc += fmt.Sprintf(" It has all the members of [%s](#%s-objects).", parent.name, strings.ToLower(parent.name))
		}
		chapter(p)
		for _, f := range c.methods() {
			entry(f.page())
		}
	}
	for _, group := range r.topicGroups() {
		chapter(Page{Heading: group})
		for _, t := range r.topics {
			if t.group == group {
				entry(t.page())
			}
		}
	}
	return strings.Join(contents, " ·\n") + "\n" + body.String()
}

func (p Page) markdown(heading string) string {
	text := "\n" + heading + "\n"
	if p.Doc != "" {
		text += "\n" + p.Doc + "\n"
	}
	for _, s := range p.Sections {
		text += "\n| " + s.Title + " | |\n|---|---|\n"
		for _, r := range s.Rows {
			text += "| `" + r.Name + "` | " + strings.ReplaceAll(strings.Join(strings.Fields(r.Doc), " "), "|", `\|`) + " |\n"
		}
	}
	if p.Example != "" {
		text += "\n```lua\n" + p.Example + "\n```\n"
	}
	return text
}
