package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/engine/checkpoint"
)

// maker is who made a part. The script and the opening phases make theirs again in a model that is to be restored.
type maker uint8

const (
	byScript maker = iota
	byOpening
	byCallback
)

func (h *Handle) maker() maker {
	switch {
	case !h.transient:
		return byScript
	case h.opening:
		return byOpening
	}
	return byCallback
}

func mismatchError(difference string) error {
	return fmt.Errorf("the checkpoint is of another model: %s; restore it into a model built by the script that saved it, "+
		"with the same parts added and removed", difference)
}

// Outline describes a model's structure, so that a restore into a different model is refused. Its words are stored,
// so they must never change.
type Outline struct {
	record *checkpoint.Record
	maker  maker
}

// List saves a description of each thing of one sort, or fails a restore if the saved ones differ.
func (o *Outline) List(sort string, items ...string) {
	saved := items
	checkpoint.List(o.record, sort, &saved, func(r *checkpoint.Record, item *string) { r.Text("is", item) })
	if len(saved) != len(items) {
		o.record.Fail(mismatchError(fmt.Sprintf("its number of %s is %d, and this model's is %d", sort, len(saved), len(items))))
		return
	}
	for i, item := range items {
		if saved[i] != item {
			o.record.Fail(mismatchError(fmt.Sprintf("among its %s it has %s where this model has %s", sort, saved[i], item)))
			return
		}
	}
}

// OutlineRoster lists the parts that a restore expects to find.
func OutlineRoster[T Part](o *Outline, sort string, roster *Roster[T], describe func(T) string) {
	var items []string
	for _, part := range roster.madeBy(o.maker) {
		items = append(items, describe(part))
	}
	o.List(sort, items...)
}

func (r *Roster[T]) madeBy(maker maker) (parts []T) {
	for _, part := range r.all {
		if h := part.Core(); h.presence != removedForGood && h.maker() == maker {
			parts = append(parts, part)
		}
	}
	return parts
}

func (m *Model) exchangeOutline(r *checkpoint.Record, system Storable, maker maker) {
	name := "outline"
	if maker == byOpening {
		name = "opening_outline"
	}
	o := &Outline{r.Child(name), maker}
	system.Outline(o)
	OutlineRoster(o, "hooks", &m.lifecycle.modules, func(module *Module) string {
		words := []string{"a hook"}
		if module.name != "" {
			words[0] = module.name
		}
		if module.Stored != nil {
			words = append(words, "with settings")
		}
		for phase, hook := range module.hooks {
			if hook != nil {
				words = append(words, Phase(phase).String())
			}
		}
		return strings.Join(words, ", ")
	})
	OutlineRoster(o, "timers", &m.timers, func(t *Timer) string { return map[bool]string{false: "at()", true: "every()"}[t.repeats] })
	OutlineRoster(o, "attached models", &m.attachments.parts, func(a *Attachment) string {
		if system, err := a.other.storable(); err == nil {
			return system.Kind()
		}
		return "a model"
	})
	OutlineRoster(o, "watchers", &m.watchers, func(*Watcher) string { return "when()" })
	OutlineRoster(o, "recordings", &m.samplers, func(s *Sampler) string {
		text := "samples"
		for _, column := range s.columns {
			text += fmt.Sprintf(" %q", column.Name)
		}
		if s.interval != 0 {
			text += fmt.Sprintf(" every %g", s.interval)
		}
		if s.eachStep {
			text += " every step"
		}
		return text
	})
}

// Unstorable is the error of saving a part, such as "a timer", that a callback made and that holds a function.
func Unstorable(part string) error {
	return fmt.Errorf("a callback has made %s, and a checkpoint cannot hold its function; save when it has gone, or make it in the script "+
		"or in an init or initialize_simulation hook, and let it act by a value in the model's data", part)
}

// ExchangeRoster exchanges which parts there are, and returns them with a record each. It includes those that callbacks have removed.
// blank makes a part in place of one that a callback made. If it is nil such a part, called by the noun, cannot be saved.
func ExchangeRoster[T Part](
	m *Model, r *checkpoint.Record, name, noun string, roster *Roster[T], blank func() T,
) (parts []T, records []*checkpoint.Record) {
	roster.Live()
	var waiting [byCallback + 1][]T
	for _, part := range roster.all {
		waiting[part.Core().maker()] = append(waiting[part.Core().maker()], part)
	}
	if blank == nil && !r.Restoring() && waiting[byCallback] != nil {
		r.Fail(Unstorable(noun))
	}
	records = r.Children(name, len(roster.all))
	removed := make([]bool, len(records))
	for i, record := range records {
		var maker maker
		if !r.Restoring() {
			maker = roster.all[i].Core().maker()
			removed[i] = !roster.all[i].Core().Alive()
		}
		checkpoint.Choice(record, "made_by", &maker, "", "opening", "callback")
		record.Bool("removed", &removed[i])
		switch {
		case r.Restoring() && maker == byCallback && blank != nil:
			part := blank()
			roster.model = m
			*part.Core() = Handle{membership: &roster.membership, transient: true}
			parts = append(parts, part)
		case len(waiting[maker]) > 0 && (maker != byCallback || !r.Restoring()):
			parts = append(parts, waiting[maker][0])
			waiting[maker] = waiting[maker][1:]
		default:
			r.Require(false, name)
			return nil, nil
		}
	}
	r.Require(len(waiting[byScript])+len(waiting[byOpening]) == 0, name)
	r.Later(func() {
		for _, part := range roster.all {
			part.Core().presence = removedForGood
		}
		for i, part := range parts {
			part.Core().presence = inModel
			if removed[i] {
				part.Core().presence = removedUntilReset
			}
		}
		roster.all = slices.Clone(parts)
		roster.changed = true
	})
	return parts, records
}

// CreatedByCallback reports whether a callback made the part after the opening phases, so that a restore must make it again.
func (h *Handle) CreatedByCallback() bool { return h.maker() == byCallback }
