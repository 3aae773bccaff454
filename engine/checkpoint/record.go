package checkpoint

import (
	"bytes"
	"fmt"
	"slices"
)

// Record is a set of named fields. Its methods "exchange" a variable with a field: in saving they read the variable, and in
// restoring they write it, so that one function describes both. A field that is left out is zero.
// After a failure they go on harmlessly, and Err has the first.
//
// A restore must change nothing until all is known to be well, so it fills copies and leaves the rest to Later.
type Record struct {
	*file
	text    string // the JSON object that is being restored
	members []member
	// A list that is being saved has the JSON of its finished items here, each with its comma, and the others in members.
	finished *bytes.Buffer
}

// file is what all the records of one checkpoint share.
type file struct {
	// Shared is free for what one part of a model must tell another, such as how its bodies are numbered.
	Shared any

	restoring bool
	starting  bool
	err       error
	changes   []func()
	spare     []*Record // that have been turned into text, to be used again
}

// Restoring reports whether the checkpoint is being read.
func (f *file) Restoring() bool { return f.restoring }

// Err is the first failure.
func (f *file) Err() error { return f.err }

// Fail notes a failure, unless err is nil.
func (f *file) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Require fails a restore if a field does not hold what it could have been saved with.
func (f *file) Require(valid bool, name string) {
	if !valid && f.restoring && f.err == nil {
		f.err = damaged(fmt.Sprintf("its field %q holds something impossible", name))
	}
}

// Later keeps a change for Commit. It does nothing in saving.
func (f *file) Later(change func()) {
	if f.restoring {
		f.changes = append(f.changes, change)
	}
}

// Commit makes the changes in order, unless there has been a failure.
func (f *file) Commit() error {
	if f.err == nil {
		for _, change := range f.changes {
			change()
		}
	}
	return f.err
}

// Staged exchanges a copy of a variable, which a restore puts in its place Later.
func Staged[T any](r *Record, variable *T, exchange func(*T)) {
	value := *variable
	exchange(&value)
	r.Later(func() { *variable = value })
}

// Has reports whether a field is there.
func (r *Record) Has(name string) bool {
	m := r.find(name)
	return m.nested != nil || m.text != "" && m.text != "null"
}

// find gives the zero member for a field that is not there.
func (r *Record) find(name string) member {
	const maxScannedBytes = 128 // A shorter object is quicker to read again for each field than to index.
	if len(r.text) > maxScannedBytes {
		r.members = slices.Collect(membersOf(r.text))
		r.text = ""
	}
	for m := range membersOf(r.text) {
		if m.name == name {
			return m
		}
	}
	for _, m := range r.members {
		if m.name == name {
			return m
		}
	}
	return member{}
}

func (r *Record) set(field member) {
	r.members = append(slices.DeleteFunc(r.members, func(m member) bool { return m.name == field.name }), field)
}

// Child is the record in a field.
func (r *Record) Child(name string) *Record {
	if r.restoring {
		return r.child(name, r.find(name).text)
	}
	child := r.newRecord()
	r.set(member{name: name, nested: child})
	return child
}

func (r *Record) child(name, text string) *Record {
	if !isObject(text) {
		r.Require(text == "" || text == "null", name)
		text = ""
	}
	return &Record{file: r.file, text: text}
}

// Append adds a record to the list in a field, for saving. The earlier ones become text, and must not be used again.
func (r *Record) Append(name string) *Record {
	list := r.list(name)
	for _, item := range list.members {
		item.nested.writeJSON(list.finished)
		list.finished.WriteByte(',')
		item.nested.recycle()
	}
	list.members = list.members[:0]
	return list.addItem()
}

func (r *Record) list(name string) *Record {
	list := r.find(name).nested
	if list == nil {
		list = r.Child(name)
		list.finished = new(bytes.Buffer)
	}
	return list
}

func (r *Record) addItem() *Record {
	item := r.newRecord()
	r.members = append(r.members, member{nested: item})
	return item
}

func (f *file) newRecord() *Record {
	if len(f.spare) == 0 {
		return &Record{file: f}
	}
	r := f.spare[len(f.spare)-1]
	f.spare = f.spare[:len(f.spare)-1]
	return r
}

func (r *Record) recycle() {
	for _, m := range r.members {
		if m.nested != nil {
			m.nested.recycle()
		}
	}
	*r = Record{file: r.file, members: r.members[:0]}
	r.spare = append(r.spare, r)
}

// Children is the list of records in a field: count new ones in saving, and in restoring as many as there are.
func (r *Record) Children(name string, count int) (items []*Record) {
	if !r.restoring {
		for range count {
			items = append(items, r.list(name).addItem())
		}
		return items
	}
	list := r.find(name).text
	if !isList(list) {
		r.Require(!r.Has(name), name)
		return nil
	}
	for item := range membersOf(list) {
		items = append(items, r.child(name, item.text))
	}
	return items
}

// List exchanges a slice, with a record for each item. A restore makes a new slice.
func List[T any](r *Record, name string, items *[]T, exchange func(*Record, *T)) {
	records := r.Children(name, len(*items))
	if r.restoring {
		*items = make([]T, len(records))
	}
	for i, record := range records {
		exchange(record, &(*items)[i])
	}
}

// Optional exchanges what a pointer, which may be nil, points to. A restore makes a new variable.
func Optional[T any](r *Record, name string, pointer **T, exchange func(*Record, *T)) {
	if r.restoring {
		*pointer = nil
		if r.Has(name) {
			*pointer = new(T)
		}
	}
	if *pointer != nil {
		exchange(r.Child(name), *pointer)
	}
}
