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
