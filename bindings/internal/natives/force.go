package natives

import (
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/lower"
)

// Force is the compiled form of a script's force or torque, fn(b, t).
type Force struct {
	compiler *Compiler
	model    *engine.Model
	rule     *lower.Rule
	batch    *world.Batch
	time     [1]float64
	forces   lower.Column
	pos, vel lower.Vec // These registers are the same in every compiled version, since they are allocated first.
}

// Force compiles a force of a world.
func (c *Compiler) Force(model *engine.Model, fn *glua.LFunction) *Force {
	f := &Force{compiler: c, model: model}
	f.forces = lower.Column{Stride: 3, From: func(i int) []float64 { return lower.Vecs(f.batch.Forces[i:]) }}
	f.rule = c.Rule(fn, lower.Signature{Arguments: f.arguments, Result: f.result, Special: f.motion})
	return f
}

// Run returns the number of bodies that it has done.
func (f *Force) Run(batch *world.Batch) int {
	f.batch = batch
	f.time[0] = batch.Time
	done := f.rule.Run(len(batch.Bodies), f.model.Random(), f.model)
	batch.Focus(nil)
	return done
}

// arguments loads the body's motion too, into the first registers, which is quicker than asking the body.
func (f *Force) arguments(b *lower.Builder) []lower.Value {
	f.pos = b.LoadVec(&lower.Column{Stride: 3, From: func(i int) []float64 { return lower.Vecs(f.batch.Pos[i:]) }})
	f.vel = b.LoadVec(&lower.Column{Stride: 3, From: func(i int) []float64 { return lower.Vecs(f.batch.Vel[i:]) }})
	t := b.Load(&lower.Column{From: func(int) []float64 { return f.time[:] }})
	body := b.NewRef()
	b.Prologue(func(m *lower.Machine) {
		own := f.batch.Bodies[m.Item]
		*m.Ref(body) = own
		if !m.Shared {
			f.batch.Focus(own)
		}
	})
	return []lower.Value{f.compiler.bodyValue(body), t.Value()}
}

// motion serves the fields of the force's own body from registers. Reading another body confines the rule to one thread,
// because the world records which bodies a force reads.
func (f *Force) motion(b *lower.Builder, title string, arguments []lower.Value) []lower.Value {
	ofBody := len(arguments) > 0 && arguments[0].Is("Body")
	if title == "World:near" || ofBody && !arguments[0].IsArgument() {
		b.RequireSerial()
	} else if ofBody {
		return motionPart(strings.TrimPrefix(title, "Body."), f.pos, f.vel)
	}
	return nil
}

func (f *Force) result(b *lower.Builder, result lower.Value) { b.StoreVec(&f.forces, b.Vec(result)) }

// PairForce compiles fn(r, a, b). The result returns the number of pairs that it has done.
func (c *Compiler) PairForce(model *engine.Model, fn *glua.LFunction) func([]world.Pair) int {
	var batch []world.Pair
	rule := c.Rule(fn, lower.Signature{
		Arguments: func(b *lower.Builder) []lower.Value {
			r, older, younger := b.NewNumber(), b.NewRef(), b.NewRef()
			b.Do(func(m *lower.Machine) bool {
				pair := &batch[m.Item]
				*m.Number(r) = pair.Distance
				*m.Ref(older), *m.Ref(younger) = pair.A, pair.B
				if !m.Shared {
					pair.Focus()
				}
				return true
			})
			return []lower.Value{r.Value(), c.bodyValue(older), c.bodyValue(younger)}
		},
		Result: func(b *lower.Builder, result lower.Value) {
			size := b.Number(result)
			b.Do(func(m *lower.Machine) bool { batch[m.Item].Size = *m.Number(size); return true })
		},
	})
	return func(pairs []world.Pair) int {
		batch = pairs
		return rule.Run(len(pairs), model.Random(), model)
	}
}
