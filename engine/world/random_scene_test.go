package world_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine/curve"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// sceneDef is a scene as plain data, so that it can be moved, turned, rescaled and shrunk.
type sceneDef struct {
	kind    string
	flat    bool
	method  *integrate.Method
	dt      float64
	frames  int
	gravity vec.Vec3
	planes  []world.PlaneDef // the floor first
	bodies  []world.BodyDef
	links   []linkDef
	wall    *wallDef
}

// wallDef is a closed curve, from 0 to 2π, or so many sides with their corners on it.
type wallDef struct {
	curve func(s float64) vec.Vec3
	sides int
}

// pulleyDef is a body or, if that is −1, a point.
type pulleyDef struct {
	body  int
	point vec.Vec3
}

// linkDef is a constraint between two of the bodies. b is −1 for the world. A gear joins the two links before it.
type linkDef struct {
	kind     string
	a, b     int
	at, axis vec.Vec3
	limits   *world.Limits
	motor    *world.Motor
	curve    func(s float64) vec.Vec3 // from −1 to 1
	over     []pulleyDef
	ratio    float64
}

var jointKinds = map[string]world.JointKind{"ball": world.Ball, "hinge": world.Hinge, "slider": world.Slider, "weld": world.Weld}

func (d *sceneDef) String() string {
	return fmt.Sprintf("%s of %d bodies and %d links, flat = %v, %s, dt = %.3g", d.kind, len(d.bodies), len(d.links), d.flat, d.method.Name, d.dt)
}

func (d *sceneDef) listing() (text string) {
	for i, b := range d.bodies {
		text += fmt.Sprintf("\nBody %d: %v, mass %.4g, pos %.4g, vel %.4g, spin %.4g, radius %.4g, length %.4g, size %.4g",
			i+1, new(must(b.Build(d.flat))).Kind(), b.Mass, [3]float64{b.Pos.X, b.Pos.Y, b.Pos.Z}, b.Vel.Len(), b.Spin.Len(), b.Radius, b.Length, [3]float64{b.Size.X, b.Size.Y, b.Size.Z})
	}
	for _, l := range d.links {
		text += fmt.Sprintf("\nLink of %d to %d: %s, axis %v, limits %v, motor %v", l.a+1, l.b+1, l.kind, l.axis, l.limits, l.motor)
	}
	return text
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fitted(f func(float64) vec.Vec3, from, to float64) *curve.Curve {
	return must(curve.FromFunction(func(s float64) (vec.Vec3, error) { return f(s), nil }, from, to))
}

func (d *wallDef) build() *curve.Curve {
	if d.sides == 0 {
		return fitted(d.curve, 0, 2*math.Pi)
	}
	points := make([]vec.Vec3, d.sides+1)
	for i := range points {
		points[i] = d.curve(2 * math.Pi * float64(i%d.sides) / float64(d.sides))
	}
	return must(curve.FromPoints(points))
}

func (d *sceneDef) build() (w *world.World, err error) {
	keep := func(_ any, e error) {
		if err == nil {
			err = e
		}
	}
	w = world.New()
	if d.flat {
		keep(nil, w.SetDims(2))
	}
	keep(nil, w.SetThreads(1))
	keep(nil, w.SetGravity(d.gravity))
	keep(nil, w.SetDT(d.dt))
	keep(nil, w.SetIntegrator(d.method))
	for _, plane := range d.planes {
		keep(w.AddPlane(plane))
	}
	if d.wall != nil {
		wall := d.planes[0]
		wall.Curve = d.wall.build()
		keep(w.AddPlane(wall))
	}
	for _, body := range d.bodies {
		keep(w.AddBody(body))
	}
	for _, link := range d.links {
		if err != nil {
			break
		}
		ends := world.Ends{A: w.Bodies()[link.a], Point: link.at}
		if link.b >= 0 {
			ends.B = w.Bodies()[link.b]
		}
		switch link.kind {
		case "rod":
			keep(w.AddForce(world.Rod{Ends: ends, Length: ends.Distance()}))
		case "rope":
			keep(w.AddForce(world.Rope{Ends: ends, Length: 1.1 * ends.Distance(), Restitution: 0.3}))
		case "track":
			keep(w.AddForce(world.Track{Ends: world.Ends{A: ends.A}, Curve: fitted(link.curve, -1, 1)}))
		case "pulleys":
			rope := world.Rope{Ends: ends, Restitution: d.planes[0].Restitution}
			for _, pulley := range link.over {
				rope.Over = append(rope.Over, world.Pulley{Point: pulley.point})
				if pulley.body >= 0 {
					rope.Over[len(rope.Over)-1].Body = w.Bodies()[pulley.body]
				}
			}
			rope.Length = must(rope.Thread(w))
			keep(w.AddForce(rope))
		case "gear":
			keep(w.AddForce(world.Gear{First: w.Forces()[0], Second: w.Forces()[1], Ratio: link.ratio}))
		default:
			joint := world.Joint{Ends: ends, Kind: jointKinds[link.kind], Limits: link.limits, Motor: link.motor}
			keep(nil, joint.Anchor(link.at, link.axis))
			keep(w.AddForce(joint))
		}
	}
	return w, err
}

// transformed is the scene turned, scaled and then moved. Gravity keeps its size, so time goes as the root of the scale.
func (d *sceneDef) transformed(turn vec.Rotation, scale float64, shift vec.Vec3) *sceneDef {
	axes, time := turn.Matrix(), math.Sqrt(scale)
	place := func(p vec.Vec3) vec.Vec3 { return shift.AddScaled(scale, axes.Apply(p)) }
	next := *d
	next.planes, next.bodies, next.links = slices.Clone(d.planes), slices.Clone(d.bodies), slices.Clone(d.links)
	next.gravity = axes.Apply(d.gravity)
	next.dt *= time
	for i := range next.planes {
		p := &next.planes[i]
		p.Point, p.Normal = place(p.Point), axes.Apply(p.Normal)
	}
	for i := range next.bodies {
		b := &next.bodies[i]
		b.Pos, b.Vel, b.Spin = place(b.Pos), axes.Apply(b.Vel).Scale(time), axes.Apply(b.Spin).Div(time)
		b.Def, b.SurfaceVelocity = scaledShape(b.Def, scale, vec.Vec3{}), axes.Apply(b.SurfaceVelocity).Scale(time)
		b.Rotation = b.Rotation.Then(turn)
		if motion := b.Motion; motion != nil {
			b.Motion = &world.Motion{At: func(t float64) (vec.Vec3, vec.Rotation, error) {
				pos, rotation, err := motion.At(t / time)
				return place(pos), rotation.Then(turn), err
			}}
		}
	}
	placed := func(f func(float64) vec.Vec3) func(float64) vec.Vec3 {
		return func(s float64) vec.Vec3 { return place(f(s)) }
	}
	if d.wall != nil {
		next.wall = &wallDef{placed(d.wall.curve), d.wall.sides}
	}
	for i := range next.links {
		l := &next.links[i]
		l.at, l.axis = place(l.at), axes.Apply(l.axis)
		l.curve, l.over = placed(l.curve), slices.Clone(l.over)
		for k := range l.over {
			l.over[k].point = place(l.over[k].point)
		}
		unitOf := func(l *linkDef) float64 { return map[bool]float64{false: 1, true: scale}[l.kind == "slider"] }
		unit := unitOf(l)
		if l.kind == "gear" {
			l.ratio *= unitOf(&next.links[1]) / unitOf(&next.links[0])
		}
		if l.limits != nil {
			l.limits = &world.Limits{Low: unit * l.limits.Low, High: unit * l.limits.High}
		}
		if l.motor != nil {
			l.motor = &world.Motor{Speed: l.motor.Speed * unit / time, Effort: l.motor.Effort * scale / unit}
		}
	}
	return &next
}

// without is the scene less one body and its links.
func (d *sceneDef) without(index int) *sceneDef {
	next := *d
	next.bodies = slices.Delete(slices.Clone(d.bodies), index, index+1)
	next.links = nil
	for _, link := range d.links {
		if link.a == index || link.b == index || len(link.over) > 1 && index <= link.over[1].body {
			continue
		}
		if link.a > index {
			link.a--
		}
		if link.b > index {
			link.b--
		}
		next.links = append(next.links, link)
	}
	return &next
}

// generator makes one random scene, about a metre across.
type generator struct {
	*rand.Rand
	sceneDef
	halfWidth             float64
	restitution, friction float64
	massRatio             float64
	hasApparatus          bool
	grip                  world.Grip
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) between(low, high float64) float64 { return low + (high-low)*g.Float64() }

func (g *generator) vector(size float64) vec.Vec3 {
	v := vec.XYZ(g.between(-size, size), g.between(-size, size), g.between(-size, size))
	if g.flat {
		v.Z = 0
	}
	return v
}

func (g *generator) axial(size float64) vec.Vec3 {
	if g.flat {
		return vec.Vec3{Z: g.between(-size, size)}
	}
	return g.vector(size)
}

// randomScene has a scale from millimetres to kilometres. A small one may keep a frame that is long for it, as a user's would.
func randomScene(seed uint64) *sceneDef {
	g := newGenerator(seed)
	g.method = pick(g, integrate.Verlet(), integrate.Verlet(), integrate.Verlet(), integrate.Leapfrog(), integrate.RK4(), integrate.RK4(),
		integrate.Yoshida4(), integrate.Dopri5())
	kinds := []string{"drop", "drop", "drop", "bin", "bin", "bin", "stack", "stack", "linkage", "linkage", "linkage", "motors", "motors",
		"loop", "loop", "tiles", "tiles", "pile"}
	if seed >= firstAlignedSeed {
		kinds = []string{"aligned"}
	} else if g.hasApparatus {
		kinds = apparatusKinds
	}
	g.fill(pick(g, kinds...))
	scale := pick(g, 0.01, 0.1, 1, 1, 1, 30, 1e4)
	scene := g.transformed(vec.NoRotation(), scale, vec.Vec3{})
	if scale < 1 && g.IntN(2) == 0 {
		scene.frames = int(float64(scene.frames) * math.Sqrt(scale))
		scene.dt = g.dt
	}
	return scene
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 15))}
	g.flat = g.IntN(2) == 0
	g.dt = pick(g, 0.01, 0.01, 1.0/60, 0.005)
	g.frames = int(1.5 / g.dt)
	g.gravity = vec.XY(0, -9.8)
	g.restitution = pick(g, 0, 0, 0.3, 0.6, 0.9, 1)
	g.friction = pick(g, 0, 0.1, 0.5, 0.5, 1)
	g.massRatio = pick(g, 1, 1, 10, 10, 100, 1e4)
	g.hasApparatus = seed >= firstApparatusSeed
	if g.hasApparatus {
		g.chooseGrip()
	}
	return g
}

func (g *generator) fill(kind string) {
	g.kind = kind
	switch kind {
	case "drop":
		g.enclose(1)
		g.scatter(1+g.IntN(6), 0.08, 0.25)
	case "bin":
		g.fillBin()
	case "stack":
		g.fillStack()
	case "linkage", "motors":
		g.enclose(1.5)
		g.scatter(2+g.IntN(6), 0.06, 0.2)
		g.join(kind == "motors")
	case "loop":
		g.fillLoop()
	case "tiles":
		g.enclose(1.5)
		g.tile(pick(g, 0.2, 0.5, 1))
		g.scatter(1+g.IntN(3), 0.08, 0.25)
	case "aligned":
		g.fillAligned()
	case "pile":
		g.enclose(pick(g, 0.3, 0.45))
		g.scatter(25+g.IntN(25), 0.06, 0.1)
	default:
		g.flat = g.flat || kind == "wall"
		g.fillApparatus(kind)
	}
}

func (g *generator) enclose(halfWidth float64) {
	g.halfWidth = halfWidth
	normals := []vec.Vec3{vec.XY(0, 1), vec.XY(1, 0), vec.XY(-1, 0), {Z: 1}, {Z: -1}}
	if g.flat {
		normals = normals[:3]
	}
	for i, normal := range normals {
		point := normal.Scale(-halfWidth * float64(min(i, 1)))
		g.planes = append(g.planes, world.PlaneDef{Point: point, Normal: normal, Restitution: g.restitution, Friction: g.friction, Grip: g.grip})
	}
}

// tile lays a floor of fixed boxes with its top at y = 0, and lowers the plane out of the way.
func (g *generator) tile(side float64) {
	g.planes[0].Point.Y = -1
	count := int(math.Ceil(2 * g.halfWidth / side))
	for i := range count * count {
		tile := g.body()
		tile.Fixed, tile.Size = true, vec.XYZ(side, 0.3, side)
		tile.Pos = vec.XYZ(side*(float64(i%count)+0.5)-g.halfWidth, -0.15, side*(float64(i/count)+0.5)-g.halfWidth)
		if g.flat && i >= count {
			return
		} else if g.flat {
			tile.Pos.Z = 0
		}
		g.bodies = append(g.bodies, tile)
	}
}

func (g *generator) body() world.BodyDef {
	def := world.DefaultBody()
	def.Mass = math.Pow(g.massRatio, pick(g, 0, 1, g.Float64()))
	def.Restitution, def.Friction, def.Grip = g.restitution, g.friction, g.grip
	def.Rotation = vec.NoRotation()
	return def
}

// shaped is a body of any shape that fits in a sphere.
func (g *generator) shaped(radius float64) world.BodyDef {
	def := g.body()
	switch g.IntN(3) {
	case 0:
		def.Radius = radius
	case 1:
		def.Radius = radius * g.between(0.25, 0.7)
		def.Length = 2 * (radius - def.Radius)
	default:
		def.Size = vec.XYZ(g.between(0.25, 1), g.between(0.25, 1), g.between(0.25, 1)).Unit().Scale(2 * radius)
	}
	if g.hasApparatus && g.IntN(4) > 0 {
		def.Def = g.cornered(radius)
	}
	if g.IntN(4) > 0 {
		def.Rotation = vec.Turn(g.axial(3))
	}
	return def
}

func (g *generator) solid(def *world.BodyDef) *narrowphase.Solid {
	outline, _ := def.Build(g.flat)
	solid := &narrowphase.Solid{}
	solid.Place(&outline, def.Pos, new(def.Rotation.Matrix()))
	return solid
}

// place puts a body where it is clear of the others, going higher until it is.
func (g *generator) place(def world.BodyDef, radius float64) {
	for height := 1.0; ; height *= 1.02 {
		def.Pos = g.vector(max(g.halfWidth-radius, 0)).With(1, radius+g.between(0.01, height))
		solid := g.solid(&def)
		if !slices.ContainsFunc(g.bodies, func(other world.BodyDef) bool { return narrowphase.Separation(solid, g.solid(&other)) < 0.005 }) {
			g.bodies = append(g.bodies, def)
			return
		}
	}
}

func (g *generator) scatter(count int, least, most float64) {
	speed := pick(g, 0, 1.0, 3)
	for range count {
		radius := g.between(least, most)
		def := g.shaped(radius)
		def.Vel, def.Spin = g.vector(speed), g.axial(3*speed)
		g.place(def, radius)
	}
}

// fillBin drops like bodies into a bin that is a little more or less than a whole number of them wide.
func (g *generator) fillBin() {
	const radius = 0.1
	g.enclose(radius * pick(g, 1.05, 1.5, 1.9, 1.99, 2.02, 2.87, 2.99, 3.02))
	allRound := g.IntN(2) == 0
	for range 2 + g.IntN(7) {
		def := g.shaped(radius)
		if allRound {
			def = g.body()
			def.Radius = radius
		}
		g.place(def, radius)
	}
}

// fillStack stands boxes on each other, and may throw something at them.
func (g *generator) fillStack() {
	g.enclose(2)
	height := 0.0
	for range 1 + g.IntN(6) {
		def := g.body()
		def.Size = vec.XYZ(g.between(0.2, 0.5), g.between(0.05, 0.3), g.between(0.2, 0.5))
		def.Pos = g.vector(0.06).With(1, height+def.Size.Y/2)
		height += def.Size.Y
		if g.hasApparatus && !g.flat && g.IntN(3) > 0 {
			def.Def = shape.Def{Radius: def.Size.X / 2, Length: def.Size.Y, FlatEnds: true}
		}
		g.bodies = append(g.bodies, def)
	}
	if g.IntN(3) > 0 {
		def := g.shaped(0.1)
		def.Pos, def.Vel = g.vector(0.1).Add(vec.XY(-1, height+0.25)), vec.XY(g.between(2, 5), 0)
		g.bodies = append(g.bodies, def)
	}
}

// join links most bodies to an earlier one or to the world, which makes a forest.
func (g *generator) join(motors bool) {
	for i := range g.bodies {
		link := linkDef{kind: pick(g, "rod", "rope", "ball", "hinge", "hinge", "slider", "weld"), a: i, b: g.IntN(i+1) - 1}
		if motors {
			link.kind = pick(g, "hinge", "slider")
		}
		link.at = g.bodies[i].Pos.Add(g.vector(0.3))
		if link.b >= 0 {
			link.at = g.bodies[i].Pos.Add(g.bodies[link.b].Pos).Scale(0.5)
		}
		link.axis = g.axial(1).Unit()
		if link.kind == "slider" {
			link.axis = g.vector(1).Unit()
		}
		hasAxis := link.kind == "hinge" || link.kind == "slider"
		if hasAxis && g.IntN(3) == 0 {
			link.limits = &world.Limits{Low: -0.5, High: 0.5}
		}
		if motors && g.IntN(3) > 0 {
			link.motor = &world.Motor{Speed: g.between(-3, 3), Effort: g.bodies[i].Mass * g.between(1, 30)}
		}
		if g.IntN(6) > 0 {
			g.links = append(g.links, link)
		}
	}
}

// fillLoop hangs a bridge of planks or rods between two anchors, and may drop something on it. In three dimensions
// its hinges are redundant.
func (g *generator) fillLoop() {
	g.enclose(2)
	count, sag, kind := 2+g.IntN(7), pick(g, 0.03, 0.2, 0.6, -0.4), pick(g, "hinge", "hinge", "ball", "rod")
	at := func(i float64) vec.Vec3 {
		x := 2*i/float64(count) - 1
		return vec.XY(x, 1.5+sag*(x*x-1))
	}
	for i := range count {
		from, to := at(float64(i)), at(float64(i+1))
		plank := g.body()
		plank.Mass = 1
		plank.Pos, plank.Rotation = from.Add(to).Scale(0.5), vec.Turn(vec.Vec3{Z: to.Sub(from).Angle()})
		plank.Size = vec.XYZ(0.8*to.Sub(from).Len(), 0.05, 0.4)
		g.bodies = append(g.bodies, plank)
		g.links = append(g.links, linkDef{kind: kind, a: i, b: i - 1, at: from, axis: vec.Vec3{Z: 1}})
	}
	g.links = append(g.links, linkDef{kind: kind, a: count - 1, b: -1, at: at(float64(count)), axis: vec.Vec3{Z: 1}})
	if g.IntN(3) > 0 {
		def := g.shaped(0.15)
		def.Pos = vec.XY(g.between(-0.7, 0.7), 2.3)
		g.bodies = append(g.bodies, def)
	}
}
