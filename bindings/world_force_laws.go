package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// declareForceLaws lists the built-in laws. A new one needs a line here, and a function like declareDrag.
func declareForceLaws(w *Workbench) {
	declareDrag(w)
	declareLangevin(w)
	declareLorentz(w)
	declareThrust(w)
	declareGravitation(w)
	declareCoulomb(w)
	declareLennardJones(w)
	declarePairForce(w)
}

func declareDrag(w *Workbench) {
	type law = world.Drag
	d := defineLaw(w, "Drag", "Resistance to motion through a fluid.", law{})
	defaulted(d.definition, "linear", declare.NonNegative, "The force per unit of speed.", func(l *law) *float64 { return &l.Linear }).Unit("kg/s")
	defaulted(d.definition, "quadratic", declare.NonNegative, "The force per unit of speed squared: ½·density·Cd·area.",
		func(l *law) *float64 { return &l.Quadratic }).Unit("kg/m")
	defaulted(d.definition, "wind", vecType, "The fluid's velocity.", func(l *law) *vec.Vec3 { return &l.Wind }).Unit("m/s")
	actsOn(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "drag", "Adds drag: F = −(linear + quadratic·|u|)·u, where u is the velocity relative to the wind.").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local diver = world:body{ mass = 80 }
		world:drag{ quadratic = 0.25 }
		world:run(30)
		print("terminal speed", diver.speed)`)
}

func declareLangevin(w *Workbench) {
	type law = world.Langevin
	d := defineLaw(w, "Langevin", "A heat bath: drag, and the random force that goes with it.", law{})
	property(d.definition, "kT", declare.NonNegative, "The temperature, times Boltzmann's constant.", func(l *law) *float64 { return &l.KT }).
		Unit("J").Required()
	property(d.definition, "linear", declare.NonNegative, "The drag force per unit of speed: 6π·viscosity·radius for a sphere.",
		func(l *law) *float64 { return &l.Linear }).Unit("kg/s").Required()
	actsOn(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "langevin", "Puts bodies in a heat bath. The mean kinetic energy of translation settles at kT/2 for each direction, "+
		"and a free body diffuses with D = kT/linear, under any integrator and `dt`.").Example(`
		local world = sim.world{ dims = 2 }
		for _ = 1, 1000 do world:body{} end
		world:langevin{ kT = 3, linear = 5 }
		world:run(2)
		print("energy of each body", world:kinetic_energy() / 1000)`)
}

func declareLorentz(w *Workbench) {
	type law = world.Lorentz
	d := defineLaw(w, "Lorentz", "Uniform electric and magnetic fields.", law{})
	defaulted(d.definition, "E", vecType, "The electric field.", func(l *law) *vec.Vec3 { return &l.E }).Unit("V/m")
	defaulted(d.definition, "B", vecType, "The magnetic field.", func(l *law) *vec.Vec3 { return &l.B }).Unit("T")
	actsOn(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "lorentz", "Adds the force F = charge·(E + vel × B). For a field that varies, use `force`.").Example(`
		local world = sim.world{ integrator = "rk4" }
		local ion = world:body{ charge = 1, vel = vec(1, 0) }
		world:lorentz{ B = vec(0, 0, 1) }
		world:run(math.pi)
		print(ion.pos)`)
}

func declareThrust(w *Workbench) {
	type law = world.Thrust
	point := vecType.Described("a vec, the target's position")
	target := declare.OneOf(
		declare.Map(bodyType, func(b *world.Body) (world.Target, error) { return world.Target{Body: b}, nil }),
		declare.Map(vecType, func(p vec.Vec3) (world.Target, error) { return world.Target{Point: p}, nil }),
		declare.Map(declare.Callback("fun(t: number): Vec"), func(fn *glua.LFunction) (world.Target, error) {
			return world.Target{Source: fn, Moving: func(m *world.World, t float64) (vec.Vec3, error) {
				return callInModel(w, m, point, "what thrust's toward function returns", fn, glua.LNumber(t))
			}}, nil
		}),
		pointerTarget,
	).Described("a point, a body, a function of time or sim.pointer").Back(func(t world.Target) any {
		switch {
		case t.Body != nil:
			return t.Body
		case t.Moving != nil:
			return t.Source
		}
		return t.Point
	})
	d := defineLaw(w, "Thrust", "A push of constant size towards a target.", law{})
	property(d.definition, "force", declare.Number, "The size of the push; a negative one is away from the target.", func(l *law) *float64 { return &l.Force }).Unit("N").
		Required()
	property(d.definition, "toward", target, "What to face and push towards.", func(l *law) *world.Target { return &l.Toward }).
		Unit("m").Required()
	actsOn(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "thrust", "Pushes bodies towards a target. Each is drawn as an arrowhead that faces it; its `rotation` does not change.").
		Example(`
		local world = sim.world{}
		local rocket = world:body{ mass = 2 }
		world:thrust{ force = 4, toward = function(t) return vec.polar(10, t) end }
		world:run(1)
		print(rocket.vel)`)
}

const softeningDoc = "Blurs each body over this length, as √(r² + softening²), so that close passes stay gentle."

func declareGravitation(w *Workbench) {
	type law = world.Gravitation
	method := declare.Map(declare.Choice("direct", "tree"), func(name string) (bool, error) { return name == "tree", nil }).
		Back(func(tree bool) any {
			if tree {
				return "tree"
			}
			return "direct"
		})
	d := defineLaw(w, "Gravitation", "Newton's attraction between every pair of bodies.", law{G: world.NewtonG, Theta: 0.5})
	defaulted(d.definition, "G", declare.Number, "The gravitational constant.", func(l *law) *float64 { return &l.G }).Unit("N·m²/kg²")
	defaulted(d.definition, "softening", declare.NonNegative, softeningDoc, func(l *law) *float64 { return &l.Softening }).Unit("m")
	defaulted(d.definition, "method", method,
		"`direct` is exact and takes n² time. `tree` (Barnes-Hut) takes n log n, and is approximate in the energy too.",
		func(l *law) *bool { return &l.Tree })
	defaulted(d.definition, "theta", declare.Fraction, "For the tree: a cell narrower than this share of its distance acts as one mass.",
		func(l *law) *float64 { return &l.Theta })
	actsBetween(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "gravitation", "Makes every pair of bodies attract.").Example(`
		local world = sim.world{}
		world:body{ fixed = true }
		local planet = world:body{ pos = vec(1, 0), vel = vec(0, 1) }
		world:gravitation{ G = 1 }
		world:run(2 * math.pi)
		print(planet.pos)`)
}

func declareCoulomb(w *Workbench) {
	type law = world.Coulomb
	d := defineLaw(w, "Coulomb", "The electric force between every pair of charged bodies.", law{K: world.CoulombK})
	defaulted(d.definition, "k", declare.Number, "Coulomb's constant.", func(l *law) *float64 { return &l.K }).Unit("N·m²/C²")
	defaulted(d.definition, "softening", declare.NonNegative, softeningDoc, func(l *law) *float64 { return &l.Softening }).Unit("m")
	actsBetween(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "coulomb", "Makes like charges repel and unlike ones attract.")
}

const cutoffDoc = "There is no force beyond this distance, which makes many bodies much faster. The potential is shifted to be zero there."

func declareLennardJones(w *Workbench) {
	type law = world.LennardJones
	d := defineLaw(w, "LennardJones", "The force between neutral atoms.", law{Epsilon: 1, Sigma: 1})
	defaulted(d.definition, "epsilon", declare.NonNegative, "The depth of the well.", func(l *law) *float64 { return &l.Epsilon }).Unit("J")
	defaulted(d.definition, "sigma", declare.Positive, "The distance at which the potential is zero.", func(l *law) *float64 { return &l.Sigma }).
		Unit("m")
	property(d.definition, "cutoff", unlessZero(declare.Positive), cutoffDoc, func(l *law) *float64 { return &l.Cutoff }).Unit("m").DefaultText("none")
	actsBetween(w, d, func(l *law) *world.Selection { return &l.On })
	d.addedBy(w, "lennard_jones", "Adds the pair potential 4·epsilon·((sigma/r)¹² − (sigma/r)⁶).")
}
