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
	joined map[string]bool
	wanted map[string]string // the place of the first mention
}

var groupName = declare.String.Where("a group's name", func(name string) bool { return name != "" })

// joinedGroup is the type of a body's group.
func (w *Workbench) joinedGroup() declare.Type[string] {
	return declare.Map(declare.String, func(name string) (string, error) {
		w.groups.joined[name] = true
		return name, nil
	})
}

// wantedGroup is the type of a name that some body is expected to have as its group.
func (w *Workbench) wantedGroup() declare.Type[string] {
	return declare.Map(groupName, func(name string) (string, error) {
		if _, noted := w.groups.wanted[name]; !noted {
			w.groups.wanted[name] = w.host.Where(w.host.State())
		}
		return name, nil
	})
}

// selection is the type of `on`.
func (w *Workbench) selection() declare.Type[world.Selection] { return selectionBy(w.wantedGroup()) }

func (w *Workbench) warnOfEmptyGroups() {
	joined := slices.Sorted(maps.Keys(w.groups.joined))
	for _, name := range slices.Sorted(maps.Keys(w.groups.wanted)) {
		if !w.groups.joined[name] {
			w.warn("%s: no body was ever in the group %q, so this applied to none%s", w.groups.wanted[name], name, declare.Hint(name, joined))
		}
	}
}
