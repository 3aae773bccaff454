package bindings

import (
	"fmt"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/bindings/internal/natives"
	"github.com/simsh/simsh/engine/agent"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
)

func declareRule(w *Workbench) {
	class := inheritHandle(w, declare.NewClass[*agent.Rule](w.registry, "Rule", "A rule of the script's own, added by `rule`.")).
		Alive((*agent.Rule).Alive)
	on := declare.Field(class, "on", w.selection(), "The bodies that it is for.", (*agent.Rule).On, (*agent.Rule).SetOn).DefaultText("all")
	bodies := declare.ClassOf[*world.Body](w.registry)
	fields := declare.Options(bodies)
	declare.Method2(w.worldClass(), "rule",
		"Calls `fn(b, dt)` once a frame for each body, in `update`. All the calls see the same old state, so they must not "+
			"change the world: each returns the body's new fields, or nothing, and these are then applied. "+
			"Returned `data` is merged into the body's.",
		declare.Callback("fun(b: Body, dt: number): table?").Arg("fn"), declare.Options(on).Arg("options"),
		func(m *world.World, fn *glua.LFunction, given *declare.Given) (any, error) {
			if lower.HasNoEffect(fn) {
				w.warnAt(w.host.State(), "this rule returns nothing, so it changes nothing; end it with the new fields, as in return { vel = v }")
			}
			r := &bodyRule{Workbench: w, world: m, fn: fn, bodies: bodies, fields: fields}
			rule, err := agent.AddRule(m, on.Of(given), r.decide, func() { r.data.Apply(w.host.State()) })
			if err != nil {
				return nil, err
			}
			w.hold(m, rule, heldFunction{fn: &r.fn, role: "a rule", install: r.compile, purpose: w.purposeOf("a rule", on.Of(given))})
			return rule, r.compile()
		}).Returns("Rule").Example(`
		local world = sim.world{}
		local moth = world:body{ pos = vec(5, 0), vel = vec(0, 1) }
		world:rule(function(b, dt) return { vel = (b.vel - dt * b.pos:unit()):unit() } end)
		world:run(10)
		print(moth.pos)`)
}

// bodyRule is a Lua function as an agent.Rule.
type bodyRule struct {
	*Workbench
	world    *world.World
	fn       *glua.LFunction
	bodies   *declare.Class[*world.Body]
	fields   declare.Type[*declare.Given]
	data     luadata.Changes
	compiled *natives.BodyRule
}

func (r *bodyRule) compile() error {
	r.compiled = r.compiler.BodyRule(r.world.Core(), r.fn, func(batch *agent.Batch, i int, result glua.LValue) error {
		return r.storeResult(batch, i, result, luadata.TableIfAny(batch.Bodies[i]))
	})
	return nil
}

func (r *bodyRule) decide(batch *agent.Batch) error {
	r.data.Clear()
	if done := r.compiled.Run(batch); done < len(batch.Bodies) {
		batch.Forget(done)
		return r.interpret(batch, done)
	}
	return nil
}

func (r *bodyRule) interpret(batch *agent.Batch, first int) error {
	var badResult error
	r.data.Begin(r.world)
	err := r.runInModel(r.world, func(L *glua.LState) {
		dt := glua.LValue(glua.LNumber(batch.DT))
		for i := first; i < len(batch.Bodies) && badResult == nil; i++ {
			b := batch.Bodies[i]
			r.data.RestoreOne(b)
			result := callOnce(L, r.fn, r.bodies.Wrap(b), dt)
			badResult = r.storeResult(batch, i, result, r.data.Defer(b))
		}
	})
	if written := r.data.Restore(r.world); badResult == nil && written != nil {
		badResult = fmt.Errorf("the rule changed the data of %v while deciding for another body, but "+
			"every body decides from the same old state; "+
			`let each return its own changes, or make this one in world:on("update", …)`, written)
	}
	if err == nil && badResult != nil {
		err = r.host.Blame(r.fn, badResult)
	}
	return err
}

// storeResult notes what the function returned for one body. It copies all that it keeps, since a script may reuse the table.
func (r *bodyRule) storeResult(batch *agent.Batch, index int, result glua.LValue, own *glua.LTable) error {
	b := batch.Bodies[index]
	table, isTable := result.(*glua.LTable)
	if glua.LVIsFalse(result) || isTable && r.storeMotion(batch, index, table) {
		return nil
	}
	if !isTable {
		return fmt.Errorf("the rule returned %s for %v; return a table of its new fields, such as { vel = v }, or nothing",
			r.registry.Describe(result), b)
	}
	if _, err := r.fields.Convert(r.registry, "", result); err != nil {
		return fmt.Errorf("what the rule returns for %v is refused: %w", b, err)
	}
	var fields [][2]glua.LValue
	for _, field := range luadata.Entries(table) {
		if field[0] != glua.LString("data") {
			fields = append(fields, field)
		} else if data := field[1].(*glua.LTable); data != own {
			r.data.Merge(b, data)
		}
	}
	slices.SortStableFunc(fields, func(a, b [2]glua.LValue) int { return fieldRank(a[0]) - fieldRank(b[0]) })
	if len(fields) > 0 {
		batch.Edit(index, func(b *world.Body) error { return r.assign(b, fields) })
	}
	return nil
}

// firstFields are set before any others, in this order, so that the order in the returned table does not matter.
// A body needs its shape before it can spin or have its mass changed, and vel before speed or vx changes that.
// A polygon, a hull and parts are measured from the new pos, as they are in a new body.
var firstFields = []string{"fixed", "sensor", "radius", "size", "capsule", "cylinder", "vel", "pos", "polygon", "hull", "parts"}

// fieldRank is lower for a field that is set earlier.
func fieldRank(name glua.LValue) int {
	if i := slices.Index(firstFields, name.String()); i >= 0 {
		return i
	}
	return len(firstFields)
}

// storeMotion is the fast path for the usual result, which has only a finite pos and vel.
func (r *bodyRule) storeMotion(batch *agent.Batch, index int, table *glua.LTable) bool {
	if batch.Bodies[index].Fixed() {
		return false
	}
	for key, value := range declare.Pairs(table) {
		v, isVec := asVec(value)
		name, _ := key.(glua.LString)
		set := natives.MotionSetters[string(name)]
		if set == nil || !isVec || !v.Finite() {
			return false
		}
		set(batch, index, v)
	}
	return true
}

// assign sets fields as a script would.
func (r *bodyRule) assign(b *world.Body, fields [][2]glua.LValue) error {
	err := r.host.Protect(func(L *glua.LState) {
		for _, field := range fields {
			L.SetTable(r.bodies.Wrap(b), field[0], field[1])
		}
	})
	if failure := scriptError(err); failure != nil {
		advice := ""
		if b.Fixed() {
			advice = "; to leave it out of the rule, choose the others with { on = group }"
		}
		return r.host.Blame(r.fn, fmt.Errorf("what the rule returns for %v is refused: %s%s", b, failure.Message, advice))
	}
	return err
}
