package bindings

import (
	"maps"
	"slices"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// groups notes the names that a script gives to groups and those that it refers to. A misspelt one selects nothing, and
// that is known only at the end, since a body may join a group at any time.
type groups struct {
	assigned   map[string]bool
	referenced map[string]string // the place of the first mention
}

func (g *groups) knows(name string) bool {
	_, referenced := g.referenced[name]
	return name != "" && (referenced || g.assigned[name])
}

var groupName = declare.String.Where("a group's name", func(name string) bool { return name != "" })

// assignedGroup is the type of a body's group.
func (w *Workbench) assignedGroup() declare.Type[string] {
	return declare.Map(declare.String, func(name string) (string, error) {
		w.groups.assigned[name] = true
		return name, nil
	})
}

// referencedGroup is the type of a name that some body is expected to have as its group.
func (w *Workbench) referencedGroup() declare.Type[string] {
	return declare.Map(groupName, func(name string) (string, error) {
		if _, noted := w.groups.referenced[name]; !noted {
			w.groups.referenced[name] = w.where()
		}
		return name, nil
	})
}

// selection is the type of `on`.
func (w *Workbench) selection() declare.Type[world.Selection] {
	return declare.OneOf(
		declare.Map(w.referencedGroup(), func(name string) (world.Selection, error) { return world.Group(name), nil }),
		declare.Map(bodyType, func(b *world.Body) (world.Selection, error) { return world.Only(b), nil }),
		declare.Map(declare.ListOf(bodyType), func(bodies []*world.Body) (world.Selection, error) { return world.Only(bodies...), nil }),
	).Described("a body, a list of bodies or a group's name").Back(selectionValue)
}

func (w *Workbench) warnOfEmptyGroups() {
	assigned := slices.Sorted(maps.Keys(w.groups.assigned))
	for _, name := range slices.Sorted(maps.Keys(w.groups.referenced)) {
		if !w.groups.assigned[name] {
			w.warnIn(w.groups.referenced[name], "no body was ever in the group %q, so this applied to none%s", name, declare.Hint(name, assigned))
		}
	}
}

func selectionValue(s world.Selection) any {
	switch bodies, listed := s.Bodies(); {
	case len(bodies) == 1:
		return bodies[0]
	case listed:
		return declare.List(bodies)
	case s.Group() != "":
		return s.Group()
	}
	return nil
}
