package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/internal/numeric"
)

// Archive numbers a world's parts while it is saved or restored. It is the checkpoint's Shared.
type Archive struct {
	world    *World
	bodies   checkpoint.Index[Body]
	removed  map[int]*Body // removed for good, but still referred to
	numbers  map[*Body]int // of those
	forces   checkpoint.Index[Force]
	planes   checkpoint.Index[Plane] // the walls first
	contacts checkpoint.Index[constraintState]
}

// Bodies lists the bodies in the checkpoint, with those that a reset would bring back.
func (a *Archive) Bodies() []*Body { return a.bodies.Items }

// Kind implements engine.Storable.
func (flow) Kind() string { return "a world" }

// Stores implements engine.Storable.
func (f flow) Stores(setting any) bool {
	switch setting.(type) {
	case **forceSetting, *PlaneDef, **EmitterDef:
		return true
	}
	return setting == &f.gravity || setting == &f.bounds || setting == &f.ignored
}

// Outline implements engine.Storable.
func (f flow) Outline(o *engine.Outline) {
	o.List("dimensions", fmt.Sprint("dims = ", f.Dims()))
	engine.OutlineRoster(o, "bodies", &f.bodies, (*Body).outline)
	engine.OutlineRoster(o, "forces", &f.forces, func(force *Force) string { return forceName(force.def) })
	engine.OutlineRoster(o, "planes", &f.planes, (*Plane).kind)
	engine.OutlineRoster(o, "emitters", &f.emitters.roster, func(*Emitter) string { return "emitter" })
	engine.OutlineRoster(o, "listeners", &f.listeners, func(l *Listener) string {
		return [...]string{Collision: "collision", Enter: "enter", Leave: "leave"}[l.event]
	})
}

// Exchange implements engine.Storable.
func (f flow) Exchange(r *checkpoint.Record) {
	w := f.World
	a := &Archive{world: w, removed: map[int]*Body{}, numbers: map[*Body]int{}}
	r.Shared = a
	if !r.Restoring() {
		w.layout.update()
	}
	a.exchangeSpace(r)
	a.exchangePlanes(r)
	bodies := a.exchangeBodies(r)
	forces := a.exchangeForces(r)
	a.exchangeEmitters(r)
	engine.ExchangeRoster(w.model, r, "listeners", "a callback for collisions or sensors", &w.listeners, nil)

	// Updating the layout disturbs the constraints and the angular states, so they are restored after it.
	r.Later(func() {
		w.contacts.all, w.groups = nil, nil
		w.seams.current = false
		w.noteMoved()
		w.layout.invalidate()
		w.layout.update()
	})
	a.exchangeConstraints(r, forces)
	for i, b := range a.bodies.Items {
		b.exchangeAngular(bodies[i])
		a.exchangeExtra(bodies[i], b)
	}
	a.migrateHalvings(r)
	checkpoint.Staged(r, &w.layout.spheresTurn, func(turn *bool) { r.Bool("spheres_turn", turn) })
	checkpoint.Staged(r, &w.solver.needsFit, func(refit *bool) { r.Bool("refit", refit) })
	checkpoint.Staged(r, &w.solver.anyPile, func(anyPile *bool) { r.Bool("any_pile", anyPile) })
	checkpoint.Staged(r, &w.lastID, func(id *int) { r.Count("last_id", id) })
	checkpoint.Staged(r, &w.removals, func(count *int) { r.Count("removals", count) })
	checkpoint.Staged(r, &w.placed, func(placed *[]*Body) { a.referToLiving(r, "placed", placed) })
	var startFault error
	if !r.Restoring() {
		startFault = w.account.finishStart(w)
	}
	checkpoint.Staged(r, &w.account, func(account *energyAccount) {
		account.pending = nil
		account.fault = cmp.Or(account.fault, startFault)
		account.exchange(r.Child("ledger"))
		account.exchangeWork(r, &w.channels)
	})
	w.model.ExchangeStepper(r, w.main.stepper, w.step.useStepper)
}

// migrateHalvings reads the first release's one count for the whole world, and gives it to each constrained body.
func (a *Archive) migrateHalvings(r *checkpoint.Record) {
	if !r.Restoring() || !r.Has("halvings") {
		return
	}
	var all substeps
	r.Count("halvings", &all.halvings)
	r.Count("calm_steps", &all.calm)
	r.Require(all.halvings <= mostHalvings, "halvings")
	r.Later(func() {
		for _, b := range a.bodies.Items {
			if len(b.constraints()) > 0 {
				b.extra.substeps = all
			}
		}
	})
}

func (a *Archive) exchangeSpace(r *checkpoint.Record) {
	w := a.world
	engine.ExchangeSetting(w.model, r, &w.gravity, vecField(r, "gravity"))
	engine.ExchangeSetting(w.model, r, &w.ignored, func(ignored **[][2]string) {
		*ignored = new(**ignored)
		checkpoint.List(r, "ignored", *ignored, func(r *checkpoint.Record, groups *[2]string) {
			r.Text("group", &groups[0])
			r.Text("other", &groups[1])
		})
	})
	engine.ExchangeSetting(w.model, r, &w.bounds, func(setting **boundary) {
		r, bounds := r.Child("bounds"), (*setting).def
		r.Vec("min", &bounds.Min)
		r.Vec("max", &bounds.Max)
		checkpoint.Choice(r, "mode", &bounds.Mode, "bounce", "wrap", "clamp")
		r.Number("restitution", &bounds.Restitution)
		exchangeFriction(r, &bounds.Friction)
		bounds.exchange(r)
		if r.Restoring() {
			*setting = newBoundary(w, bounds)
		}
		a.planes.Items = slices.Clone((*setting).walls)
	})
}

func (a *Archive) exchangePlanes(r *checkpoint.Record) {
	w := a.world
	planes, records := engine.ExchangeRoster(w.model, r, "planes", "", &w.planes, func() *Plane { return &Plane{world: w} })
	for i, r := range records {
		planes[i].exchange(r)
	}
	a.planes.Items = append(a.planes.Items, planes...)
}

func (p *Plane) exchange(r *checkpoint.Record) {
	engine.ExchangeSetting(p.world.model, r, &p.def, func(def *PlaneDef) {
		r.Text("name", &def.Name)
		r.Vec("point", &def.Point)
		r.Vec("normal", &def.Normal)
		r.Number("restitution", &def.Restitution)
		exchangeFriction(r, &def.Friction)
		def.exchange(r)
		curve.Exchange(r, "curve", &def.Curve)
	})
}

func (a *Archive) exchangeEmitters(r *checkpoint.Record) {
	w := a.world
	blank := func() *Emitter { return &Emitter{world: w} }
	emitters, records := engine.ExchangeRoster(w.model, r, "emitters", "", &w.emitters.roster, blank)
	for i, e := range emitters {
		a.exchangeEmitter(records[i], e)
	}
	index := checkpoint.Index[Emitter]{Items: emitters}
	checkpoint.Staged(r, &w.emitters.active, func(emitting *[]*Emitter) {
		checkpoint.List(r, "emitting", emitting, func(r *checkpoint.Record, e **Emitter) {
			index.Refer(r, "emitter", e)
			if r.Has("emitter") {
				return
			}
			if r.Restoring() { // it was removed for good, and its bodies live on
				*e = asRemoved(w, blank())
			}
			a.exchangeEmitter(r, *e)
		})
	})
}

func (a *Archive) exchangeEmitterDef(r *checkpoint.Record, e *Emitter) {
	w := a.world
	engine.ExchangeSetting(w.model, r, &e.def, func(setting **EmitterDef) {
		def := &EmitterDef{}
		if *setting != nil {
			*def = **setting
		}
		if !r.Restoring() && e.Alive() && def.Body.NewData != nil &&
			(e.CreatedByCallback() || !sameFunction(def.Body.NewData, engine.Original(w.model, &e.def).Body.NewData)) {
			r.Fail(errors.New("a callback has given an emitter a body with data, which a checkpoint cannot hold; " +
				"make the emitter in the script, with rate = 0, and let the callback set its rate"))
		}
		hasData := def.Body.NewData != nil
		r.Bool("has_data", &hasData)
		if !hasData {
			def.Body.NewData = nil
		} else if def.Body.NewData == nil && e.def != nil {
			r.Fail(errors.New("the checkpoint is of another model: its emitter's bodies have data, and this model's do not; " +
				"give the emitter that body first"))
		}
		r.Vec("pos", &def.Pos)
		r.Vec("vel", &def.Vel)
		r.Number("spread", &def.Spread)
		r.Number("rate", &def.Rate)
		r.Number("lifetime", &def.Lifetime)
		r.Count("max", &def.Max)
		def.Body.exchange(r.Child("body"))
		r.Require(def.check(w) == nil, "emitters")
		*setting = def
		if e.def == nil {
			e.def = def
		}
	})
}

func (a *Archive) exchangeEmitter(r *checkpoint.Record, e *Emitter) {
	a.exchangeEmitterDef(r, e)
	since, due, made, removals, pool := e.since, e.due, e.made, e.removals, e.pool
	r.Number("since", &since)
	r.Number("due", &due)
	r.Count("made", &made)
	r.Count("removals", &removals)
	checkpoint.List(r, "pool", &pool, func(r *checkpoint.Record, p *particle) {
		a.referToSome(r, &p.Body)
		r.Number("born", &p.born)
	})
	r.Later(func() { e.since, e.due, e.made, e.removals, e.pool = since, due, made, removals, pool })
}

// asRemoved makes a part one that has been removed for good.
func asRemoved[T engine.Part](w *World, part T) T {
	new(engine.Roster[T]).Add(w.model, part)
	part.Core().Remove()
	return part
}

// exchangeWork gives the work in a checkpoint that has no names to the name "unnamed".
func (a *energyAccount) exchangeWork(r *checkpoint.Record, names *channels) {
	type entry struct {
		name string
		sum  numeric.Sum
	}
	var entries []entry
	for c, sum := range a.work {
		if sum != (numeric.Sum{}) {
			entries = append(entries, entry{names.names[c], sum})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	checkpoint.List(r, "work", &entries, func(r *checkpoint.Record, e *entry) {
		r.Text("name", &e.name)
		r.Number("work", &e.sum.Rounded)
		r.Number("round_off", &e.sum.Lost)
	})
	if !r.Restoring() {
		return
	}
	if len(entries) == 0 && a.forces.Value() != 0 {
		entries = []entry{{"unnamed", a.forces}}
	}
	a.work = nil
	for _, e := range entries {
		*a.workIn(names.number(e.name)) = e.sum
	}
}

func (a *energyAccount) exchange(r *checkpoint.Record) {
	r.Number("start", &a.start)
	totals := map[string]*numeric.Sum{"forces": &a.forces, "impacts": &a.impacts, "friction": &a.friction, "script": &a.script}
	for name, total := range totals {
		r.Number(name, &total.Rounded)
		r.Number(name+"_round_off", &total.Lost)
	}
	r.Number("lost_in_impacts", &a.lostInImpacts)
	r.Number("lost_to_friction", &a.lostToFriction)
	var fault string
	if a.fault != nil {
		fault = a.fault.Error()
	}
	r.Text("fault", &fault)
	if fault == "" {
		a.fault = nil
	} else {
		a.fault = errors.New(fault)
	}
}
