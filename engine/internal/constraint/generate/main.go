// Command generate writes the AVX2 form of the kernels in bundle.go, with the same operations in the same order.
// It is a module of its own, so that simsh does not depend on avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const lanes, vectorBytes, motionBytes = 4, 32, 48

type triple [3]Op

type side struct {
	lever       triple
	inverseMass Op
	compliance  [6]Op
	nodes       Mem
}

// kernel has the operands of one bundle, in the order of its fields, and of the sums over all.
type kernel struct {
	axes                       [3]triple
	a, b                       side
	diagonal, target           triple
	mass, slipMass             Op
	coupling                   [2]Op
	friction                   Op
	lambda, step, search       triple
	change                     Register
	beta, energy, largest, one Op
}

func main() {
	ConstraintExpr("!purego")
	define("warmStartAVX2", (*kernel).warmStart)
	define("sweepAVX2", (*kernel).sweep)
	define("sweepNormalsAVX2", (*kernel).sweepNormals)
	define("measureAVX2", (*kernel).measure)
	Generate()
}

func define(name string, body func(*kernel)) {
	TEXT(name, NOSPLIT, "func(first *float64, count int, change *float64, sums *float64)")
	Pragma("noescape")
	at, count, sums := Mem{Base: Load(Param("first"), GP64())}, Load(Param("count"), GP64()), Mem{Base: Load(Param("sums"), GP64())}
	k := &kernel{change: Load(Param("change"), GP64())}
	k.beta, k.one, k.energy, k.largest = sums, sums.Offset(vectorBytes), sums.Offset(2*vectorBytes), sums.Offset(3*vectorBytes)
	next := func() Op {
		at = at.Offset(vectorBytes)
		return at.Offset(-vectorBytes)
	}
	three := func() triple { return triple{next(), next(), next()} }
	k.axes = [3]triple{three(), three(), three()}
	for _, s := range []*side{&k.a, &k.b} {
		s.lever, s.inverseMass, s.compliance = three(), next(), [6]Op{next(), next(), next(), next(), next(), next()}
	}
	k.diagonal, k.target, k.mass, k.slipMass, k.coupling, k.friction = three(), three(), next(), next(), [2]Op{next(), next()}, next()
	k.lambda, k.step, k.search = three(), three(), three()
	k.a.nodes = next().(Mem)
	k.b.nodes = k.a.nodes.Offset(vectorBytes / 2)

	Label("loop")
	body(k)
	ADDQ(U32(at.Disp), at.Base)
	DECQ(count)
	JNZ(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

func (k *kernel) warmStart() {
	linear := add(k.a.inverseMass, k.b.inverseMass)
	var spins [2]triple
	for i, axis := range k.axes {
		diagonal, coupling := linear, Op(nil)
		for j, s := range []*side{&k.a, &k.b} {
			turn := cross(s.lever, axis)
			if i == 0 {
				spins[j] = k.spill(s.spin(turn), [...]triple{k.search, k.diagonal}[j])
				diagonal = add(diagonal, dot(turn, spins[j]))
				continue
			}
			diagonal = add(diagonal, dot(turn, s.spin(turn)))
			if j == 0 {
				coupling = dot(turn, spins[j])
			} else {
				store(add(coupling, dot(turn, spins[j])), k.coupling[i-1])
			}
		}
		store(diagonal, [...]Op{k.mass, k.slipMass, k.diagonal[2]}[i])
	}
	store(k.mass, k.diagonal[0])
	store(k.slipMass, k.diagonal[1])
	used := compare(k.diagonal[0], zero())
	store(apply(VANDPD, used, div(k.one, k.diagonal[0])), k.mass)
	store(apply(VANDPD, used, div(k.one, most(k.diagonal[1], k.diagonal[2]))), k.slipMass)
	store(most(most(k.target[0], mul(k.lambda[0], k.diagonal[0])), k.largest), k.largest)
	k.push(k.impulse(k.step))
	nothing := zero()
	for i := range 3 {
		store(nothing, k.step[i])
		store(nothing, k.search[i])
	}
}

// spill keeps a vector in fields that are not needed yet, for want of registers.
func (k *kernel) spill(v, room triple) triple {
	for i := range v {
		store(v[i], room[i])
	}
	return room
}

// extrapolate gives an axis's λ its extrapolation along the search direction.
func (k *kernel) extrapolate(i int) Op {
	ahead := mul(k.beta, k.search[i])
	store(add(ahead, k.step[i]), k.search[i])
	return add(ahead, k.lambda[i])
}

// set changes an axis's λ, and returns the step and how far that moves the axis.
func (k *kernel) set(i int, from, to Op) (step, moved Op) {
	step = sub(to, from)
	store(to, k.lambda[i])
	store(step, k.step[i])
	moved = mul(step, k.diagonal[i])
	store(add(mul(step, moved), k.energy), k.energy)
	return step, most(moved, sub(zero(), moved))
}

func (k *kernel) solveNormal(v triple) (normal, step Op) {
	from := k.extrapolate(0)
	normal = most(add(from, mul(sub(k.target[0], dot(v, k.axes[0])), k.mass)), zero())
	step, moved := k.set(0, from, normal)
	store(most(moved, k.largest), k.largest)
	return normal, step
}

func (k *kernel) sweepNormals() {
	_, step := k.solveNormal(k.relative())
	k.push(scale(step, k.axes[0]))
}

func (k *kernel) sweep() {
	v := k.relative()
	normal, step := k.solveNormal(v)
	var from, to [2]Op
	for i := range 2 {
		from[i] = k.extrapolate(i + 1)
		to[i] = add(from[i], mul(sub(sub(k.target[i+1], dot(v, k.axes[i+1])), mul(step, k.coupling[i])), k.slipMass))
	}
	bound, square := mul(normal, k.friction), add(mul(to[0], to[0]), mul(to[1], to[1]))
	length, share := YMM(), YMM()
	VSQRTPD(square, length)
	VBLENDVPD(compare(length, bound), div(bound, length), register(k.one), share)
	first, movedFirst := k.set(1, from[0], mul(to[0], share))
	second, movedSecond := k.set(2, from[1], mul(to[1], share))
	store(most(add(movedFirst, movedSecond), k.largest), k.largest)
	k.push(k.impulse(triple{step, first, second}))
}

func (k *kernel) measure() {
	v := k.relative()
	for i, axis := range k.axes {
		store(dot(v, axis), k.step[i])
	}
}

func (k *kernel) impulse(along triple) (sum triple) {
	for i := range sum {
		sum[i] = dot(along, triple{k.axes[0][i], k.axes[1][i], k.axes[2][i]})
	}
	return sum
}

func (k *kernel) relative() triple {
	var at [2]triple
	for i, s := range []*side{&k.a, &k.b} {
		m := k.gather(s)
		at[i] = each(add, triple{m[0], m[1], m[2]}, cross(triple{m[3], m[4], m[5]}, s.lever))
	}
	return each(sub, at[0], at[1])
}

func (k *kernel) push(impulse triple) {
	for i, s := range []*side{&k.a, &k.b} {
		angular := s.spin(cross(s.lever, impulse))
		linear := scale(s.inverseMass, impulse)
		k.scatter(s, [6]Op{linear[0], linear[1], linear[2], angular[0], angular[1], angular[2]}, i == 1)
	}
}

func (s *side) spin(turn triple) triple {
	c := s.compliance
	return triple{dot(turn, triple{c[0], c[3], c[4]}), dot(turn, triple{c[3], c[1], c[5]}), dot(turn, triple{c[4], c[5], c[2]})}
}

func (k *kernel) motions(s *side) (motions [lanes]Mem) {
	for lane := range motions {
		node := GP64()
		MOVLQZX(s.nodes.Offset(4*lane), node)
		IMUL3Q(U32(motionBytes), node, node)
		motions[lane] = Mem{Base: k.change, Index: node, Scale: 1}
	}
	return motions
}

// gather reads the six numbers of four motions, two at a time.
func (k *kernel) gather(s *side) (values [6]Op) {
	motions := k.motions(s)
	for i := 0; i < len(values); i += 2 {
		halves := [2]VecVirtual{YMM(), YMM()}
		for lane, half := range halves {
			VBROADCASTF128(motions[lane].Offset(8*i), half)
			VINSERTF128(Imm(1), motions[lane+2].Offset(8*i), half, half)
		}
		values[i], values[i+1] = apply(VUNPCKLPD, halves[0], halves[1]), apply(VUNPCKHPD, halves[0], halves[1])
	}
	return values
}

// scatter adds to four motions, or takes from them.
func (k *kernel) scatter(s *side, values [6]Op, take bool) {
	motions := k.motions(s)
	for i := 0; i < len(values); i += 2 {
		for lane, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
			both, high := apply(unpack, values[i], values[i+1]).(VecVirtual), XMM()
			VEXTRACTF128(Imm(1), both, high)
			for half, pair := range []Op{both.AsX(), high} {
				at, sum := motions[lane+2*half].Offset(8*i), XMM()
				VMOVUPD(at, sum)
				if take {
					VSUBPD(pair, sum, sum)
				} else {
					VADDPD(pair, sum, sum)
				}
				VMOVUPD(sum, at)
			}
		}
	}
}

func register(a Op) Op {
	if !IsMem(a) {
		return a
	}
	loaded := YMM()
	VMOVUPD(a, loaded)
	return loaded
}

func store(a, to Op) { VMOVUPD(register(a), to) }

func apply(instruction func(...Op), a, b Op) Op {
	result := YMM()
	instruction(b, register(a), result)
	return result
}

func add(a, b Op) Op { return apply(VADDPD, a, b) }
func sub(a, b Op) Op { return apply(VSUBPD, a, b) }
func mul(a, b Op) Op { return apply(VMULPD, a, b) }
func div(a, b Op) Op { return apply(VDIVPD, a, b) }

// most is a if a > b, and else b.
func most(a, b Op) Op { return apply(VMAXPD, a, b) }

// compare is the mask of a > b.
func compare(a, b Op) Op {
	const greater = 0x1e
	mask := YMM()
	VCMPPD(Imm(greater), b, register(a), mask)
	return mask
}

func zero() Op {
	z := YMM()
	VXORPD(z, z, z)
	return z
}

func each(op func(a, b Op) Op, a, b triple) triple {
	return triple{op(a[0], b[0]), op(a[1], b[1]), op(a[2], b[2])}
}

func scale(s Op, v triple) triple {
	s = register(s)
	return each(mul, triple{s, s, s}, v)
}

func dot(a, b triple) Op { return add(add(mul(a[0], b[0]), mul(a[1], b[1])), mul(a[2], b[2])) }

func cross(a, b triple) triple {
	return triple{sub(mul(a[1], b[2]), mul(a[2], b[1])), sub(mul(a[2], b[0]), mul(a[0], b[2])), sub(mul(a[0], b[1]), mul(a[1], b[0]))}
}
