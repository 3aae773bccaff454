package bindings

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// handle is a hook, a timer, a force, a body or anything else that can be removed from its model.
type handle interface {
	engine.Part
	Alive() bool
	Remove()
}

// inheritHandle gives a kind of handle `remove`, `alive` and one identity.
func inheritHandle[T handle](w *Workbench, class *declare.Class[T]) *declare.Class[T] {
	declare.Inherit(class, declare.ClassOf[handle](w.registry), func(h T) handle { return h })
	return class
}

// definition binds a class whose objects are made from a struct D, and changed by handing them another.
// Each property is declared once, and is both an option of the constructor and a field.
type definition[T, D any] struct {
	class   *declare.Class[T]
	name    string // the class's, for addedBy
	base    D      // the defaults
	get     func(T) D
	set     func(T, D) error
	entries []declare.Entry
	readers []func(*D, *declare.Given)
	nested  *declare.Class[nestedDef[D]] // if not nil, it has the properties as fields too
}

// nestedDef is a definition that another object keeps, such as an emitter's body. Changing a field changes that object.
type nestedDef[D any] struct {
	get func() D
	set func(D) error
}

// defineHandle begins the class of something that is added to a model and can be removed.
func defineHandle[T handle, D any](w *Workbench, name, doc string, base D, get func(T) D, set func(T, D) error) *definition[T, D] {
	class := inheritHandle(w, declare.NewClass[T](w.registry, name, doc)).Alive(T.Alive)
	return &definition[T, D]{class: class, name: name, base: base, get: get, set: set}
}

// addedBy declares the world's method that takes the properties as options, and calls add with them.
func addedBy[T, D any](w *Workbench, d *definition[T, D], method, doc string, add func(*world.World, D) (T, error)) *declare.Func {
	return declare.Method1(w.worldClass(), method, doc, d.options().Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) { return add(m, d.read(given)) }).Returns(d.name)
}

// property declares the field of the struct that place points to.
func property[T, D, V any](d *definition[T, D], name string, t declare.Type[V], doc string, place func(*D) *V) *declare.Setting[V] {
	if d.nested != nil {
		propertyField(d.nested, name, t, doc, place,
			func(n nestedDef[D]) D { return n.get() }, func(n nestedDef[D], def D) error { return n.set(def) })
	}
	setting := propertyField(d.class, name, t, doc, place, d.get, d.set)
	include(d, setting, func(def *D, value V) { *place(def) = value })
	return setting
}

func propertyField[T, D, V any](class *declare.Class[T], name string, t declare.Type[V], doc string, place func(*D) *V,
	get func(T) D, set func(T, D) error,
) *declare.Setting[V] {
	return declare.Field(class, name, t, doc,
		func(object T) V {
			def := get(object)
			return *place(&def)
		},
		func(object T, value V) error {
			def := get(object)
			*place(&def) = value
			return set(object, def)
		})
}

// include makes a field an option of the constructor, which put stores in the struct.
func include[T, D, V any](d *definition[T, D], setting *declare.Setting[V], put func(*D, V)) {
	d.entries = append(d.entries, setting)
	d.readers = append(d.readers, func(def *D, given *declare.Given) {
		if value, ok := setting.Lookup(given); ok {
			put(def, value)
		}
	})
}

// defaulted is property, with help showing its default.
func defaulted[T, D, V any](d *definition[T, D], name string, t declare.Type[V], doc string, place func(*D) *V) *declare.Setting[V] {
	return property(d, name, t, doc, place).Default(*place(&d.base))
}

// options is the constructor's options: first any given here, then the properties.
func (d *definition[T, D]) options(first ...declare.Entry) declare.Type[*declare.Given] {
	return declare.Options(append(first, d.entries...)...)
}

// read is the defaults, overridden by the given options.
func (d *definition[T, D]) read(given *declare.Given) D {
	def := d.base
	d.readInto(&def, given)
	return def
}

// readInto stores the given options in a struct.
func (d *definition[T, D]) readInto(def *D, given *declare.Given) {
	for _, read := range d.readers {
		read(def, given)
	}
}
