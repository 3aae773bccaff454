package bindings

import (
	"fmt"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

// forceCaller is a script's function as a force or a torque.
type forceCaller struct {
	*Workbench
	world    *world.World
	kind     string
	fn       *glua.LFunction
	compiled *lower.Rule
	batch    *world.Batch
	pos, vel lower.Vec
}

func (w *Workbench) newForceCaller(m *world.World, kind string, fn *glua.LFunction) *forceCaller {
	f := &forceCaller{Workbench: w, world: m, kind: kind, fn: fn}
	f.compiled = w.compiler.Rule(fn, lower.Signature{Arguments: f.arguments, Result: f.result, Special: f.motion})
	return f
}

// arguments loads the body's motion too, into the first registers, which is quicker than asking the body.
func (f *forceCaller) arguments(b *lower.Builder) []lower.Value {
	pos, vel, body, t := b.NewVec(), b.NewVec(), b.NewRef(), b.NewNumber()
	f.pos, f.vel = pos, vel // The same in every program, since they are the first.
	b.Do(func(m *lower.Machine) bool {
		batch := f.batch
		own := batch.Bodies[m.Item]
		*m.Ref(body), *m.Number(t) = own, batch.Time
		setVec(m, pos, batch.Pos[m.Item])
		setVec(m, vel, batch.Vel[m.Item])
		if !m.Shared {
			batch.Focus(own)
		}
		return true
	})
	return []lower.Value{f.bodyValue(body), t.Value()}
}

// motion gives the motion of the force's own body. A look at any other keeps it to one thread, because the world notes who reads whom.
func (f *forceCaller) motion(b *lower.Builder, title string, arguments []lower.Value) []lower.Value {
	ofBody := len(arguments) > 0 && arguments[0].Is("Body")
	if title == "World:near" || ofBody && !arguments[0].IsArgument() {
		b.Alone()
	} else if ofBody {
		return motionPart(strings.TrimPrefix(title, "Body."), f.pos, f.vel)
	}
	return nil
}

func (f *forceCaller) result(b *lower.Builder, result lower.Value) {
	force := b.Vec(result)
	b.Do(func(m *lower.Machine) bool {
		if f.batch.Forces[m.Item] = vecIn(m, force); !m.Shared {
			f.batch.Focus(nil)
		}
		return true
	})
}

func (f *forceCaller) apply(batch *world.Batch) error {
	f.batch = batch
	if done := f.compiled.Run(len(batch.Bodies), f.world.Core().Random(), f.world.Core()); done < len(batch.Bodies) {
		return f.interpret(batch, done)
	}
	return nil
}

func (f *forceCaller) interpret(batch *world.Batch, first int) (refusal error) {
	bodies := declare.ClassOf[*world.Body](f.registry)
	err := f.within(f.world, func(L *glua.LState) {
		t := glua.LValue(glua.LNumber(batch.Time))
		for i := first; i < len(batch.Bodies) && refusal == nil; i++ {
			b := batch.Bodies[i]
			batch.Focus(b)
			value := callOnce(L, f.fn, bodies.Wrap(b), t)
			force, ok := asVec(value)
			if !ok {
				result := anyVec.Described("a vec (return vec(0, 0) for no " + f.kind + ")")
				force, refusal = result.Convert(f.registry, fmt.Sprintf("what the %s function returns for %v", f.kind, b), value)
				refusal = missingReturn(value, refusal)
			}
			batch.Forces[i] = force
		}
	})
	if err == nil && refusal != nil {
		return f.host.Blame(f.fn, refusal)
	}
	return err
}

// callOnce gives a function's first result. It is for use inside Protect.
func callOnce(L *glua.LState, fn *glua.LFunction, first, second glua.LValue) glua.LValue {
	L.Push(fn)
	L.Push(first)
	L.Push(second)
	L.Call(2, 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

// pairForce joins a script's function to a world.PairForce. interpret calls it for one pair.
func (w *Workbench) pairForce(owner *world.World, fn *glua.LFunction, interpret func(float64, *world.Body, *world.Body) (float64, error)) func([]world.Pair) error {
	var batch []world.Pair
	compiled := w.compiler.Rule(fn, lower.Signature{
		Arguments: func(b *lower.Builder) []lower.Value {
			r, older, younger := b.NewNumber(), b.NewRef(), b.NewRef()
			b.Do(func(m *lower.Machine) bool {
				pair := &batch[m.Item]
				*m.Number(r), *m.Ref(older), *m.Ref(younger) = pair.Distance, pair.A, pair.B
				if !m.Shared {
					pair.Focus()
				}
				return true
			})
			return []lower.Value{r.Value(), w.bodyValue(older), w.bodyValue(younger)}
		},
		Result: func(b *lower.Builder, result lower.Value) {
			size := b.Number(result)
			b.Do(func(m *lower.Machine) bool { batch[m.Item].Size = *m.Number(size); return true })
		},
	})
	return func(pairs []world.Pair) (err error) {
		batch = pairs
		for i := compiled.Run(len(pairs), owner.Core().Random(), owner.Core()); i < len(pairs) && err == nil; i++ {
			pairs[i].Focus()
			pairs[i].Size, err = interpret(pairs[i].Distance, pairs[i].A, pairs[i].B)
		}
		return err
	}
}
