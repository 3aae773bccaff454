package bindings

import (
	"math"

	"github.com/simsh/simsh/bindings/internal/luadata"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// template is an emitter's field `body`. Assigning it passes the Template, and reading it passes the emitter.
type template struct {
	world.Template
	emitter *world.Emitter
}

func (t template) traits() any {
	return nestedDef[world.Traits]{
		get: func() world.Traits { return t.emitter.Def().Body.Traits },
		set: func(traits world.Traits) error {
			changed := t.emitter.Def()
			changed.Body.Traits = traits
			return t.emitter.SetDef(changed)
		},
	}
}

func declareEmitter(w *Workbench, body bodyOptions) {
	type def = world.EmitterDef
	d := defineHandle(w, "Emitter", "A source of bodies.", world.DefaultEmitter(), (*world.Emitter).Def, (*world.Emitter).SetDef)
	defaulted(d, "pos", vecType, "Where the bodies start.", func(e *def) *vec.Vec3 { return &e.Pos }).Unit("m")
	defaulted(d, "vel", vecType, "Their velocity, before it is turned by `spread`.", func(e *def) *vec.Vec3 { return &e.Vel }).Unit("m/s")
	defaulted(d, "spread", declare.Between(0, math.Pi).Described("an angle in radians from 0 to π"),
		"Each velocity is turned at random by up to this angle: within a cone, or a fan if `dims` is 2.",
		func(e *def) *float64 { return &e.Spread }).Unit("rad")
	defaulted(d, "rate", declare.NonNegative, "Bodies a second, at evenly spaced times.", func(e *def) *float64 { return &e.Rate }).Unit("1/s")
	property(d, "lifetime", positiveOrInf, "How long each lasts.",
		func(e *def) *float64 { return &e.Lifetime }).Unit("s").DefaultText("until `max` is reached")
	defaulted(d, "max", declare.Count, "The most bodies that it keeps. Beyond that, each new body replaces the oldest.",
		func(e *def) *int { return &e.Max })

	particles := declare.Map(body.traits.options(body.data), func(given *declare.Given) (template, error) {
		traits, err := body.read(given)
		made := template{Template: world.Template{Traits: traits}}
		if data, ok := body.data.Lookup(given); ok {
			made.NewData = func() engine.Rewinder { return &luadata.Data{Root: luadata.Copy(w.host.State(), data)} }
		}
		return made, err
	}).Back(template.traits)
	include(d, declare.Field(d.class, "body", particles,
		"What the bodies are: the options of `body`, except `pos` and `vel`. Each gets its own copy of `data`. It reads as a `Template`.",
		func(e *world.Emitter) template { return template{emitter: e} },
		func(e *world.Emitter, given template) error {
			changed := e.Def()
			changed.Body = given.Template
			return e.SetDef(changed)
		}).DefaultText("points"), func(e *def, given template) { e.Body = given.Template })

	addedBy(w, d, "emitter", "Adds a source that emits bodies at a steady rate, and keeps at most `max` of them.", (*world.World).AddEmitter).Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:emitter{ rate = 100, lifetime = 1, vel = vec(0, 5), spread = 0.2, body = { color = "skyblue" } }
		world:run(3)
		print(#world:bodies())`)
}
