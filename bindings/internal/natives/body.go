package natives

import (
	"maps"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/lower"
)

func bodyIn(m *lower.Machine, r lower.Ref) *world.Body { return (*m.Ref(r)).(*world.Body) }

func (c *Compiler) bodyValue(r lower.Ref) lower.Value {
	return r.Object(c.bodies.Kind())
}

func (c *Compiler) bodyNatives() nativeTable {
	all := nativeTable{"Body.data": c.dataNative, "Body.heading": headingNative, "World:near": c.nearNative(), "World:count": c.countNative}
	maps.Copy(all, c.editNatives())
	for name, get := range map[string]func(*world.Body) float64{
		"mass":   (*world.Body).Mass,
		"charge": (*world.Body).Charge,
		"id":     func(b *world.Body) float64 { return float64(b.ID()) },
		"speed":  func(b *world.Body) float64 { return b.Vel().Len() },
	} {
		all["Body."+name] = func(b *lower.Builder, arguments []lower.Value) []lower.Value {
			from, r := arguments[0].Ref(), b.NewNumber()
			b.Do(func(m *lower.Machine) bool {
				body := bodyIn(m, from)
				if body.Alive() {
					*m.Number(r) = get(body)
				}
				return body.Alive()
			})
			return one(r.Value())
		}
	}
	for _, name := range motionParts {
		all["Body."+name] = func(b *lower.Builder, arguments []lower.Value) []lower.Value {
			r := motionNative(b, arguments[0].Ref(), name[0] == 'v')
			return motionPart(name, r, r)
		}
	}
	return all
}

// motionNative reads a body's pos or vel: from memory between steps, and otherwise by asking the body.
func motionNative(b *lower.Builder, from lower.Ref, isVel bool) lower.Vec {
	at := world.Offsets()
	offset, get := at.Pos, (*world.Body).Pos
	if isVel {
		offset, get = at.Vel, (*world.Body).Vel
	}
	conditions := []lower.Condition{
		{Offset: at.Presence, Value: at.Alive}, {Via: at.World, Offset: at.Stepping}, {Via: at.World, Offset: at.Evaluating, IsPointer: true},
	}
	return b.ReadVec(from, offset, conditions, func(m *lower.Machine, r lower.Vec) bool {
		body := bodyIn(m, from)
		if body.Alive() {
			setVec(m, r, get(body))
		}
		return body.Alive()
	})
}

var motionParts = []string{"pos", "x", "y", "z", "vel", "vx", "vy", "vz"}

// motionPart picks the field with this name out of pos and vel. It is nil if the name is not among motionParts.
func motionPart(name string, pos, vel lower.Vec) []lower.Value {
	i := slices.Index(motionParts, name)
	whole := pos
	if i >= 4 {
		i -= 4
		whole = vel
	}
	switch {
	case i < 0:
		return nil
	case i == 0:
		return one(whole.Value())
	}
	return one(whole.Component(i - 1).Value())
}

func (c *Compiler) dataNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	from := arguments[0].Ref()
	return one(b.Fetch(func(m *lower.Machine) glua.LValue {
		if body := bodyIn(m, from); body.Alive() && (!m.Shared || luadata.TableIfAny(body) != nil) {
			return luadata.OfBody(body).Table(c.host.State())
		}
		return nil
	}))
}

func (c *Compiler) countNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	b.Expect(arguments, 1, 2)
	if !arguments[0].Is("World") {
		b.Fail("it calls count on %v", arguments[0])
	}
	b.RequireSerial() // The world may have to index its groups.
	owner, r := arguments[0].Ref(), b.NewNumber()
	ofGroup := len(arguments) == 2
	group := b.Primitive(append(arguments, lower.Constant(glua.LNil))[1])
	b.Do(func(m *lower.Machine) bool {
		name, _ := group(m).(glua.LString)
		*m.Number(r) = float64((*m.Ref(owner)).(*world.World).Count(string(name)))
		return !ofGroup || c.KnowsGroup(string(name))
	})
	return one(r.Value())
}

func headingNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	from, r := arguments[0].Ref(), b.NewVec()
	b.Do(func(m *lower.Machine) bool { return bodyIn(m, from).Alive() })
	return b.Maybe(func(m *lower.Machine) bool {
		heading := bodyIn(m, from).Heading()
		setVec(m, r, heading)
		return heading != vec.Vec3{}
	}, r.Value())
}
