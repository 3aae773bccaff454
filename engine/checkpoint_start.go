package engine

import (
	"fmt"

	"github.com/simsh/simsh/engine/checkpoint"
)

// runStart is what a checkpoint needs, beyond what Reset keeps, to describe how the open run began.
type runStart struct {
	settings  map[any]any // the first value of each setting that has been changed between runs
	inherited checkpoint.Inherited
}

// keepStart is called before a setting is changed from outside.
func keepStart[T comparable](m *Model, setting *T) {
	if _, kept := m.start.settings[setting]; kept || !m.lifecycle.open {
		return
	}
	if m.start.settings == nil {
		m.start.settings = map[any]any{}
	}
	m.start.settings[setting] = Original(m, setting)
}

// startingValue is a setting as it was when the run opened.
func startingValue[T comparable](m *Model, setting *T) T {
	if value, kept := m.start.settings[setting].(T); kept {
		return value
	}
	return Original(m, setting)
}

// ScriptParts lists the parts that the script made, with those that callbacks have removed.
func ScriptParts[T Part](roster *Roster[T]) []T { return roster.madeBy(byScript) }

func (m *Model) describeStart(system Storable, extras Extras) *checkpoint.Start {
	start := checkpoint.NewStart()
	start.Add("", func(r *checkpoint.Record) { m.exchangeSettings(r, nil) })
	system.DescribeStart(start)
	for i, module := range ScriptParts(&m.lifecycle.modules) {
		if module.Stored != nil {
			start.Add(fmt.Sprint("rule ", i+1), module.Stored.Exchange)
		}
	}
	for i, timer := range ScriptParts(&m.timers) {
		start.Add(fmt.Sprint("timer ", i+1), timer.exchangeTime)
	}
	for i, watcher := range ScriptParts(&m.watchers) {
		start.Add(fmt.Sprint("when() event ", i+1), watcher.exchangeDirection)
	}
	if extras.DescribeStart != nil {
		extras.DescribeStart(start)
	}
	return start
}

func (m *Model) compareStart(root *checkpoint.Record, system Storable, extras Extras) {
	changes, inherited := m.describeStart(system, extras).Compare(root, "start")
	root.Later(func() {
		m.start.inherited = inherited
		if extras.Changed != nil {
			extras.Changed(changes)
		}
	})
}
