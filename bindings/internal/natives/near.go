package natives

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/lower"
)

// nearLoop is a loop over neighbours in progress.
type nearLoop struct {
	lower.Cursor
	world.Search
	found   []world.Neighbor
	options [2]glua.LValue
}

func (c *Compiler) nextNeighbor(b *lower.Builder, arguments []lower.Value) []lower.Value {
	return b.NextRow(arguments[0].Ref(), c.bodyValue(b.NewRef()), (*world.Body)(nil))
}

func (c *Compiler) nearNative() lower.Native {
	iterator := &lower.Special{Call: c.nextNeighbor}
	return func(b *lower.Builder, arguments []lower.Value) []lower.Value {
		b.Expect(arguments, 3, 4)
		if !arguments[0].Is("World") {
			b.Fail("it calls near on %v", arguments[0])
		}
		owner := arguments[0].Ref()
		place := placeNative(b, arguments[1])
		radius := b.Number(arguments[2])
		r := b.NewRef()
		b.Do(func(m *lower.Machine) (ok bool) {
			loop := lower.Scratch[nearLoop](m)
			w := (*m.Ref(owner)).(*world.World)
			*m.Ref(r) = loop
			if m.Shared {
				loop.found, ok = loop.Near(w, place(m), *m.Number(radius), loop.found[:0])
			} else {
				var err error
				loop.found, err = w.Near(place(m), *m.Number(radius), loop.found[:0])
				ok = err == nil && *m.Number(radius) >= 0
			}
			lower.Rewind(&loop.Cursor, loop.found)
			return ok
		})
		if len(arguments) == 4 {
			c.filterNative(b, arguments[3], place, r)
		}
		return one(r.Special(iterator))
	}
}

// filterNative applies the options of near to the loop in a register.
func (c *Compiler) filterNative(b *lower.Builder, options lower.Value, place func(*lower.Machine) world.Place, r lower.Ref) {
	read := b.Options(options, "group", "cone")
	b.Do(func(m *lower.Machine) bool {
		loop := (*m.Ref(r)).(*nearLoop)
		if !read(m, loop.options[:]) {
			return false
		}
		group, cone := loop.options[0], loop.options[1]
		name, _ := group.(glua.LString)
		angle, _ := cone.(glua.LNumber)
		if group != glua.LNil && !c.KnowsGroup(string(name)) || cone != glua.LNil && angle == 0 {
			return false
		}
		var err error
		loop.found, err = world.Filter{Group: string(name), Cone: float64(angle)}.Apply(place(m), loop.found)
		lower.Rewind(&loop.Cursor, loop.found)
		return err == nil
	})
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
