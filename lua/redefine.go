package lua

import (
	"maps"
	"regexp"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/vm"
)

// An entry of the prompt can redefine a name while earlier code keeps the old definition, because it holds the old function
// itself or has captured the old local. This file records those definitions, and finds the functions that still use them.

// redefinitions is a host's record of them.
type redefinitions struct {
	notify  func(names []string)
	entries int
	before  map[string]meaning   // of the names that the entry in progress may assign
	earlier map[string][]meaning // by name
}

// A meaning is what a name stood for.
type meaning struct {
	local *glua.Upvalue // nil for a global
	value glua.LValue
}

func (h *Host) meaningOf(name string) meaning {
	local, _ := h.local(name)
	return meaning{local, h.Lookup(name)}
}

// OnRedefine has notify called after each entry, with those of the names that it changed whose earlier meanings code may still have.
func (h *Host) OnRedefine(notify func(names []string)) { h.redefinitions.notify = notify }

// Entries counts the entries that Eval has begun to run.
func (h *Host) Entries() int { return h.redefinitions.entries }

// MayPrompt reports whether entries have been run, or may follow the script.
func (h *Host) MayPrompt() bool { return h.debugger.inspects || h.Entries() > 0 }

// Variables lists the names of the locals and globals that an entry can use, sorted.
func (h *Host) Variables() []string {
	names := slices.Concat(h.Locals(), h.keys(h.main.G.Global))
	slices.Sort(names)
	return slices.Compact(names)
}

var (
	anyName   = regexp.MustCompile(`[A-Za-z_]\w*`)
	loadsCode = regexp.MustCompile(`\b(dofile|require|loadfile|loadstring)\b`)
)

// watchRedefinitions notes the present meanings of the names that an entry may assign. Call finish after the entry has run.
func (h *Host) watchRedefinitions(text string) (finish func()) {
	r := &h.redefinitions
	r.entries++
	names := anyName.FindAllString(text, -1)
	if loadsCode.MatchString(text) {
		names = append(names, h.Variables()...)
	}
	outer := r.before
	r.before = map[string]meaning{}
	for _, name := range names {
		r.before[name] = h.meaningOf(name)
	}
	return func() {
		changed := h.NoteRedefinitions()
		r.before = outer
		if len(changed) > 0 && r.notify != nil {
			r.notify(changed)
		}
	}
}

// NoteRedefinitions brings Earlier up to date in the middle of an entry. It gives the names for OnRedefine.
func (h *Host) NoteRedefinitions() (changed []string) {
	r := &h.redefinitions
	if r.earlier == nil {
		r.earlier = map[string][]meaning{}
	}
	for _, name := range slices.Sorted(maps.Keys(r.before)) {
		before, now := r.before[name], h.meaningOf(name)
		if before == now {
			continue
		}
		r.before[name] = now
		if before.local == now.local {
			before.local = nil
		}
		if !h.isSuperseded(before.value, now.value) {
			before.value = glua.LNil
		}
		if before.local != nil || before.value != glua.LNil {
			r.earlier[name] = append(r.earlier[name], before)
		}
		if now.local != nil || r.earlier[name] != nil {
			changed = append(changed, name)
		}
	}
	return changed
}

// isSuperseded reports whether one function has taken another's name. One that has a name still was kept on purpose.
func (h *Host) isSuperseded(before, now glua.LValue) bool {
	fn, isFunction := before.(*glua.LFunction)
	return isFunction && !fn.IsG && now.Type() == glua.LTFunction &&
		!slices.ContainsFunc(h.Variables(), func(name string) bool { return h.Lookup(name) == before })
}

// Earlier finds the earlier meanings of one name in functions.
type Earlier struct {
	host     *Host
	name     string
	now      meaning
	meanings []meaning
}

// Earlier compares the present meaning of a name with its earlier ones.
func (h *Host) Earlier(name string) Earlier {
	return Earlier{h, name, h.meaningOf(name), h.redefinitions.earlier[name]}
}

// Is reports whether a value is a function that the name has had, and lost to another.
func (e Earlier) Is(value glua.LValue) bool {
	return value.Type() == glua.LTFunction && e.now.value.Type() == glua.LTFunction && value != e.now.value &&
		slices.ContainsFunc(e.meanings, func(m meaning) bool { return m.value == value })
}

// Uses finds the variables through which a function, or one that it calls, gets an earlier meaning. Each result gives one the present meaning.
func (e Earlier) Uses(fn *glua.LFunction) (updates []func()) {
	// The present function may be built on an earlier one, as in drag = doubled(drag).
	seen := map[glua.LValue]bool{e.now.value: true}
	for waiting := []glua.LValue{fn}; len(waiting) > 0; waiting = waiting[1:] {
		user, isFunction := waiting[0].(*glua.LFunction)
		if !isFunction || user.IsG || seen[user] {
			continue
		}
		seen[user] = true
		for i, variable := range user.Upvalues {
			switch isHidden := slices.ContainsFunc(e.meanings, func(m meaning) bool { return m.local == variable }); {
			case isHidden && e.now.local != nil && variable.Value() != e.now.value:
				updates = append(updates, func() { user.Upvalues[i] = e.now.local })
			case e.Is(variable.Value()):
				updates = append(updates, func() { variable.SetValue(e.now.value) })
			default:
				waiting = append(waiting, variable.Value())
			}
		}
		for _, name := range slices.Sorted(maps.Keys(globalsOf(user.Proto))) {
			value := user.Env.RawGetString(name)
			if name == e.name && e.now.local != nil && value != e.now.value && e.host.builtins[name] == nil {
				updates = append(updates, func() { vm.RawSet(e.host.main, user.Env, glua.LString(name), e.now.value) })
			} else {
				waiting = append(waiting, value)
			}
		}
	}
	return updates
}
