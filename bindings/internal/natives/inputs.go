package natives

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/lower"
)

// ownFields are the fields of a body that change only when the world reports the body as changed.
var ownFields = slices.Concat(motionParts, []string{"speed", "mass", "charge", "radius", "size", "id", "alive", "spin"})

var watchedFields = append([]string{"data"}, ownFields...)

// inputCollector gathers what a script's function depends on.
type inputCollector struct {
	state  *glua.LState
	model  *engine.Model
	inputs *engine.Inputs
	fields []string // that it may read of a body which it names
}

// TraceWatcher is the engine.Watcher.Trace of fn(self).
func (c *Compiler) TraceWatcher(m *engine.Model, self glua.LValue, fn *glua.LFunction) func(*engine.Inputs) bool {
	return func(inputs *engine.Inputs) bool {
		return c.Reads(inputCollector{c.host.State(), m, inputs, watchedFields}, fn, self)
	}
}

// anyBody stands for the body that a force function is given.
type anyBody struct{}

// TraceForce is the world.Custom.Trace of fn(body, t). The world itself notes whose motion a force reads.
func (c *Compiler) TraceForce(m *engine.Model, fn *glua.LFunction) func(*engine.Inputs) bool {
	body := &glua.LUserData{Value: anyBody{}}
	return func(inputs *engine.Inputs) bool {
		return c.Reads(inputCollector{c.host.State(), m, inputs, motionParts}, fn, body, nil)
	}
}

// Variable implements lower.Reader.
func (c inputCollector) Variable(v lower.Variable) {
	c.inputs.Variables = append(c.inputs.Variables, v)
}

// Field implements lower.Reader.
func (c inputCollector) Field(object any, name string) (glua.LValue, bool) {
	switch object := object.(type) {
	case *world.World:
		return nil, object.Core() == c.model && name == "t"
	case anyBody:
		return nil, slices.Contains(ownFields, name)
	case *world.Body:
		if object.World().Core() != c.model || !slices.Contains(c.fields, name) {
			return nil, false
		}
		c.inputs.Parts = append(c.inputs.Parts, object.Core())
		if name == "data" {
			return luadata.OfBody(object).Table(c.state), true
		}
		return nil, true
	}
	return nil, false
}
