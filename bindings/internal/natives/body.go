package natives

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/lower"
)

func bodyIn(m *lower.Machine, r lower.Ref) *world.Body { return (*m.Ref(r)).(*world.Body) }

func (c *Compiler) bodyValue(r lower.Ref) lower.Value {
	return r.Object(c.bodies.Kind())
}

func (c *Compiler) bodyNatives() nativeTable {
	all := nativeTable{"Body.data": c.dataNative, "World:near": c.nearNative()}
	for name, get := range map[string]func(*world.Body) float64{
		"mass":   func(b *world.Body) float64 { return b.Traits().Mass },
		"charge": func(b *world.Body) float64 { return b.Traits().Charge },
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
			from, r, isVel := arguments[0].Ref(), b.NewVec(), name[0] == 'v'
			b.Do(func(m *lower.Machine) bool {
				switch body := bodyIn(m, from); {
				case !body.Alive():
					return false
				case isVel:
					setVec(m, r, body.Vel())
				default:
					setVec(m, r, body.Pos())
				}
				return true
			})
			return motionPart(name, r, r)
		}
	}
	return all
}

var motionParts = []string{"pos", "x", "y", "z", "vel", "vx", "vy", "vz"}

// motionPart is the field with a name, if it is among motionParts.
func motionPart(name string, pos, vel lower.Vec) []lower.Value {
	i, whole := slices.Index(motionParts, name), pos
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

// nearLoop is a loop over neighbours in progress.
type nearLoop struct {
	world.Search
	found []world.Neighbor
	next  int
}

func (c *Compiler) nextNeighbor(b *lower.Builder, arguments []lower.Value) []lower.Value {
	from, other, offset := arguments[0].Ref(), b.NewRef(), b.NewVec()
	return b.Maybe(func(m *lower.Machine) bool {
		loop := (*m.Ref(from)).(*nearLoop)
		if loop.next == len(loop.found) {
			return false
		}
		neighbor := &loop.found[loop.next]
		loop.next++
		*m.Ref(other) = neighbor.Body
		setVec(m, offset, neighbor.Offset)
		return true
	}, c.bodyValue(other), offset.Value())
}

func (c *Compiler) nearNative() lower.Native {
	iterator := &lower.Special{Call: c.nextNeighbor}
	return func(b *lower.Builder, arguments []lower.Value) []lower.Value {
		b.Expect(arguments, 3, 3)
		if !arguments[0].Is("World") {
			b.Fail("it calls near on %v", arguments[0])
		}
		owner, place, radius, r := arguments[0].Ref(), placeNative(b, arguments[1]), b.Number(arguments[2]), b.NewRef()
		b.Do(func(m *lower.Machine) (answered bool) {
			loop := lower.Scratch[nearLoop](m)
			asked := (*m.Ref(owner)).(*world.World)
			*m.Ref(r) = loop
			loop.next = 0
			if m.Shared {
				loop.found, answered = loop.Near(asked, place(m), *m.Number(radius), loop.found[:0])
				return answered
			}
			var err error
			loop.found, err = asked.Near(place(m), *m.Number(radius), loop.found[:0])
			return err == nil && *m.Number(radius) >= 0
		})
		return one(r.Special(iterator))
	}
}

func placeNative(b *lower.Builder, v lower.Value) func(*lower.Machine) world.Place {
	if v.Is("Body") {
		body := v.Ref()
		return func(m *lower.Machine) world.Place { return world.Place{Body: bodyIn(m, body)} }
	}
	point := b.Vec(v)
	b.Do(func(m *lower.Machine) bool { return vecIn(m, point).Finite() })
	return func(m *lower.Machine) world.Place { return world.Place{Point: vecIn(m, point)} }
}
