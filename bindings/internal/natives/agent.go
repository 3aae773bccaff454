package natives

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua/lower"
)

// BodyRule is the compiled form of an agent's rule, fn(b, dt).
type BodyRule struct {
	compiler *Compiler
	model    *engine.Model
	rule     *lower.Rule
	batch    *agent.Batch
	store    func(batch *agent.Batch, index int, result glua.LValue) error

	usesNear   bool
	needsOrder bool    // it draws random numbers, returns more than a motion, or has needed the interpreter
	order      []int32 // the body of each call, or nil for oldest first
}

// BodyRule compiles a rule of a world. store takes any result that is more than a new pos and vel.
func (c *Compiler) BodyRule(model *engine.Model, fn *glua.LFunction, store func(*agent.Batch, int, glua.LValue) error) *BodyRule {
	r := &BodyRule{compiler: c, model: model, store: store}
	r.rule = c.Rule(fn, lower.Signature{Arguments: r.arguments, Result: r.result, Special: r.noteCall})
	return r
}

// Run returns the number of bodies that it has done.
func (r *BodyRule) Run(batch *agent.Batch) int {
	r.batch = batch
	n := len(batch.Bodies)
	stream := r.model.Random()
	if r.usesNear && !r.needsOrder && n >= minSortedBodies {
		// The order of the calls matters only if they draw random numbers or fail. If they do, they are made again, oldest first.
		before := *stream
		r.order = batch.ByPlace()
		done := r.rule.Run(n, stream, r.model)
		r.order = nil
		if done == n && *stream == before {
			return n
		}
		r.needsOrder = true
		*stream = before
		batch.Forget(0)
	}
	return r.rule.Run(n, stream, r.model)
}

// minSortedBodies is where visiting bodies in spatial order begins to pay: about as many as one core's cache holds, with their index.
const minSortedBodies = 2000

func (r *BodyRule) noteCall(_ *lower.Builder, title string, _ []lower.Value) []lower.Value {
	r.usesNear = r.usesNear || title == "World:near"
	return nil
}

// index is that of the call's body in the batch.
func (r *BodyRule) index(m *lower.Machine) int {
	if r.order == nil {
		return m.Item
	}
	return int(r.order[m.Item])
}

func (r *BodyRule) arguments(b *lower.Builder) []lower.Value {
	body, dt := b.NewRef(), b.NewNumber()
	b.Do(func(m *lower.Machine) bool {
		if r.order != nil {
			r.batch.Prefetch(m.Item)
		}
		*m.Ref(body) = r.batch.Bodies[r.index(m)]
		*m.Number(dt) = r.batch.DT
		return true
	})
	return []lower.Value{r.compiler.bodyValue(body), dt.Value()}
}

func (r *BodyRule) result(b *lower.Builder, result lower.Value) {
	if !result.Truthy() {
		return
	}
	for _, names := range [][]string{{"vel"}, {"pos"}, {"pos", "vel"}} {
		values, ok := b.Entries(result, lower.Keys(names...))
		if !ok || !values[0].IsVec() || !values[len(values)-1].IsVec() {
			continue
		}
		for i, name := range names {
			v, set := b.Vec(values[i]), MotionSetters[name]
			b.Do(func(m *lower.Machine) bool {
				set(r.batch, r.index(m), vecIn(m, v))
				return vecIn(m, v).Finite() && !r.batch.Bodies[r.index(m)].Fixed()
			})
		}
		return
	}
	r.needsOrder = true // store keeps changes of data in the order of the calls.
	boxed := b.Box(result)
	b.Do(func(m *lower.Machine) bool {
		return r.order == nil && r.store(r.batch, m.Item, boxed(m)) == nil
	})
}

// MotionSetters store the fields that a rule most often returns.
var MotionSetters = map[string]func(*agent.Batch, int, vec.Vec3){"pos": (*agent.Batch).SetPos, "vel": (*agent.Batch).SetVel}
