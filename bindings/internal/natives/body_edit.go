package natives

import (
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/lower"
	"github.com/simsh/simsh/plots"
)

// editNatives add bodies and set their motion, for a script's loops.
func (c *Compiler) editNatives() nativeTable {
	all := nativeTable{"World:body": c.addNative}
	for i, name := range motionParts {
		get, set := (*world.Body).Pos, (*world.Body).TrySetPos
		if name[0] == 'v' {
			get, set = (*world.Body).Vel, (*world.Body).TrySetVel
		}
		axis := i%4 - 1
		all["Body."+name+"="] = func(b *lower.Builder, arguments []lower.Value) []lower.Value {
			switch to, v := arguments[0].Ref(), arguments[1]; {
			case axis < 0 && v.IsVec():
				r := b.Vec(v)
				b.Do(func(m *lower.Machine) bool { return set(bodyIn(m, to), vecIn(m, r)) })
			case axis >= 0 && v.Type() == glua.LTNumber:
				r := b.Number(v)
				b.Do(func(m *lower.Machine) bool {
					body := bodyIn(m, to)
					return body.Alive() && set(body, get(body).With(axis, *m.Number(r)))
				})
			default:
				b.Refuse("it assigns %v to a body's %s", v, name)
			}
			return nil
		}
	}
	return all
}

// A bodyOption stores one option of World:body. It returns false, which leaves the call to the interpreter,
// for a value that the declaration might refuse or needs to record, such as a new group.
type bodyOption func(*lower.Machine, *world.BodyDef) bool

// These need not repeat the checks that World.TryAddBody makes.
var (
	numberOptions = map[string]func(*world.BodyDef, float64) bool{
		"mass":        func(d *world.BodyDef, x float64) bool { d.Mass = x; return x > 0 },
		"radius":      func(d *world.BodyDef, x float64) bool { d.Radius = x; return x > 0 },
		"charge":      func(d *world.BodyDef, x float64) bool { d.Charge = x; return true },
		"restitution": func(d *world.BodyDef, x float64) bool { d.Restitution = x; return true },
		"friction":    func(d *world.BodyDef, x float64) bool { d.Friction = x; return true },
	}
	vecOptions = map[string]func(*world.BodyDef, vec.Vec3) bool{
		"pos":  func(d *world.BodyDef, v vec.Vec3) bool { d.Pos = v; return true },
		"vel":  func(d *world.BodyDef, v vec.Vec3) bool { d.Vel = v; return true },
		"size": func(d *world.BodyDef, v vec.Vec3) bool { d.Size = v; return v != vec.Vec3{} },
	}
	flagOptions = map[string]func(*world.BodyDef, bool){
		"fixed":   func(d *world.BodyDef, on bool) { d.Fixed = on },
		"collide": func(d *world.BodyDef, on bool) { d.Ghost = !on },
	}
)

func (c *Compiler) textOption(name string) func(*world.BodyDef, string) bool {
	switch name {
	case "name":
		return func(d *world.BodyDef, text string) bool { d.Name = text; return true }
	case "group":
		return func(d *world.BodyDef, text string) bool { d.Group = text; return c.HasAssignedGroup(text) }
	case "color":
		return func(d *world.BodyDef, text string) bool {
			d.Color = text
			_, err := plots.ParseColor(text)
			return err == nil
		}
	}
	return nil
}

func (c *Compiler) optionNative(b *lower.Builder, name string, v lower.Value) bodyOption {
	switch number, vector, flag, text := numberOptions[name], vecOptions[name], flagOptions[name], c.textOption(name); {
	case number != nil && v.Type() == glua.LTNumber:
		r := b.Number(v)
		return func(m *lower.Machine, d *world.BodyDef) bool {
			return math.Abs(*m.Number(r)) <= math.MaxFloat64 && number(d, *m.Number(r))
		}
	case vector != nil && v.IsVec():
		r := b.Vec(v)
		return func(m *lower.Machine, d *world.BodyDef) bool { return vecIn(m, r).Finite() && vector(d, vecIn(m, r)) }
	case flag != nil && v.Type() == glua.LTBool:
		return func(_ *lower.Machine, d *world.BodyDef) bool { flag(d, v.Truthy()); return true }
	case text != nil && v.Type() == glua.LTString:
		read := b.Primitive(v)
		return func(m *lower.Machine, d *world.BodyDef) bool { return text(d, string(read(m).(glua.LString))) }
	case name == "data" && v.Type() == glua.LTTable:
		read := b.Box(v)
		return func(m *lower.Machine, d *world.BodyDef) bool {
			d.Data = &luadata.Data{Root: read(m).(*glua.LTable)}
			return true
		}
	}
	b.Refuse("it calls World:body with %v as its %s, which is not compiled", v, name)
	return nil
}

// addNative makes no table of the options, which would take longer than adding the body.
func (c *Compiler) addNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	b.RequireScript("World:body")
	b.Expect(arguments, 2, 2)
	given, isPlain := b.Named(arguments[1])
	if !isPlain || !arguments[0].Is("World") {
		b.Refuse("it calls World:body, which is compiled only with its options written in the call")
	}
	var options []bodyOption
	for _, entry := range given {
		options = append(options, c.optionNative(b, entry.Name, entry.Value))
	}
	owner, r := arguments[0].Ref(), b.NewRef()
	def := new(world.BodyDef)
	b.Do(func(m *lower.Machine) bool {
		*def = world.DefaultBody()
		for _, put := range options {
			if !put(m, def) {
				return false
			}
		}
		body := (*m.Ref(owner)).(*world.World).TryAddBody(def)
		*m.Ref(r) = body
		return body != nil
	})
	return one(c.bodyValue(r))
}
