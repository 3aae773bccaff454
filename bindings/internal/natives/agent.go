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
}

// BodyRule compiles a rule of a world. store takes any result that is more than a new pos and vel.
func (c *Compiler) BodyRule(model *engine.Model, fn *glua.LFunction, store func(*agent.Batch, int, glua.LValue) error) *BodyRule {
	r := &BodyRule{compiler: c, model: model, store: store}
	r.rule = c.Rule(fn, lower.Signature{Arguments: r.arguments, Result: r.result})
	return r
}

// Run returns the number of bodies that it has done.
func (r *BodyRule) Run(batch *agent.Batch) int {
	r.batch = batch
	return r.rule.Run(len(batch.Bodies), r.model.Random(), r.model)
}

func (r *BodyRule) arguments(b *lower.Builder) []lower.Value {
	body, dt := b.NewRef(), b.NewNumber()
	b.Do(func(m *lower.Machine) bool {
		*m.Ref(body) = r.batch.Bodies[m.Item]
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
				set(r.batch, m.Item, vecIn(m, v))
				return vecIn(m, v).Finite() && !r.batch.Bodies[m.Item].Fixed()
			})
		}
		return
	}
	boxed := b.Box(result)
	b.Do(func(m *lower.Machine) bool {
		return r.store(r.batch, m.Item, boxed(m)) == nil
	})
}

// MotionSetters store the fields that a rule most often returns.
var MotionSetters = map[string]func(*agent.Batch, int, vec.Vec3){"pos": (*agent.Batch).SetPos, "vel": (*agent.Batch).SetVel}
