package declare

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// FunctionField is a field of an object that holds a script's function.
type FunctionField struct {
	Name     string
	Function *glua.LFunction
	// Set assigns to the field as a script would.
	Set func(*glua.LFunction) error
}

// FunctionFields lists those of a Go object of any class. It runs no script code.
func (r *Registry) FunctionFields(object any) (fields []FunctionField) {
	c := r.classFor(object)
	if c == nil {
		return nil
	}
	for _, name := range c.fieldNames() {
		if field := c.members[name].field; field.set == nil || !strings.Contains(field.lua, "fun(") {
			continue
		}
		value, _ := c.get(object, glua.LString(name)) // A field that cannot be read holds nothing.
		if fn, isFunction := value.(*glua.LFunction); isFunction {
			fields = append(fields, FunctionField{name, fn, func(next *glua.LFunction) error { return c.set(object, glua.LString(name), next) }})
		}
	}
	return fields
}
