package lower

import (
	"maps"
	"math"
	"slices"
)

// Stage is one call of an Equation in a Runge-Kutta step: that at the time t + Time·h, and in the state
// y + (Step·h)·Σ Weights[j]·slopes[j], summed from left to right without the zero weights.
type Stage = struct {
	Time, Step float64
	Weights    []float64
}

// stagedProgram has a copy of an Equation's code for each stage, with the arithmetic that comes between them.
// It never translates: a path that is new to it is left to plain calls, after which it is made again.
type stagedProgram struct {
	*program // nil if the code does not suit
	source   *program
	length   int    // of the source's code
	stages   *Stage // the first
	// The registers of the arguments. The state has size of them, and so has each slope after it.
	t, h, y Number
	size    int
}

// Stages makes the calls of a step, in order, for the last so many slopes, and leaves the last one's state in end.
// It reports whether it has, which is only if they do nothing but compute, and every state and slope is finite.
func (e *Equation) Stages(stages []Stage, t, h float64, y []float64, slopes [][]float64, end []float64) bool {
	p, s := e.latest, &e.staged
	if p == nil || p.isStale {
		return false
	}
	known := len(slopes) - len(stages)
	if s.source != p || s.length != len(p.code) || s.stages != &stages[0] {
		*s = stagedProgram{source: p, length: len(p.code), stages: &stages[0], size: len(y)}
		s.build(stages, known)
	}
	if s.program == nil || !s.load(t, h, y, slopes[:known]) || !s.finish() {
		return false
	}
	n := len(y)
	from := s.numbers[s.slope(known):]
	for _, slope := range slopes[known:] {
		copyFew(slope, from)
		from = from[n:]
	}
	copyFew(end, s.numbers[1:])
	return true
}

// copyFew fills a slice that is too short for copy to pay.
func copyFew(to, from []float64) {
	for i, x := range from[:len(to)] {
		to[i] = x
	}
}

func (s *stagedProgram) slope(j int) Number { return s.y + Number((1+j)*s.size) }

// load declines a state with −0 in it. Only that could give a stage −0, which the instructions would make into 0.
func (s *stagedProgram) load(t, h float64, y []float64, slopes [][]float64) bool {
	numbers := s.numbers
	numbers[s.t], numbers[s.h] = t, h
	for i, x := range y {
		if x == 0 && math.Signbit(x) {
			return false
		}
		numbers[int(s.y)+i] = x
	}
	for j, slope := range slopes {
		copyFew(numbers[s.slope(j):][:s.size], slope)
	}
	return true
}

// finish runs the code, and reports whether it got to the end.
func (s *stagedProgram) finish() bool {
	if s.cacheChanged || s.isStale {
		s.warm(len(s.code))
	}
	s.beginItem()
	pc := s.run(s.program, 0)
	for s.code[pc].op == opPoll && !s.compiler.interrupted() {
		s.countdown = pollInterval
		pc = s.run(s.program, pc+1)
	}
	return s.code[pc].op == opFinish
}

// onlyComputes is false for what may draw a random number, or ask the model for its time or state.
func onlyComputes(in *instruction) bool {
	switch in.op {
	case opStep:
		return in.a == pureStep
	case opFinish:
		return in.b > 0
	case opRandom, opTest:
		return false
	case opInRange, opFinite, opJump, opPoll, opStub, opStop:
		return true
	}
	return in.op <= opUpvalue || in.op.branches()
}

func (s *stagedProgram) build(stages []Stage, known int) {
	// Beyond these the processor's cache of instructions would lose more than is gained.
	const mostVariables, mostInstructions = 16, 4000
	p := s.source
	if s.size > mostVariables || len(p.code)*len(stages) > mostInstructions {
		return
	}
	for i := range p.code {
		if !onlyComputes(&p.code[i]) {
			return
		}
	}
	s.program = &program{compiler: p.compiler, rule: p.rule, constants: maps.Clone(p.constants), roots: []int32{0}}
	s.numbers, s.refs = slices.Clone(p.numbers), slices.Clone(p.refs)
	s.isTransient = map[int32]bool{}
	b := &Builder{program: s.program, state: &state{}}
	s.t, s.h = b.NewNumber(), b.NewNumber()
	s.y = Number(b.newNumbers((1 + known + len(stages)) * s.size))
	for i, stage := range stages {
		s.emitArguments(b, stage)
		j := known + i
		s.emitCall(b, s.slope(j))
		if showsInNext := i+1 < len(stages) && j < len(stages[i+1].Weights) && stages[i+1].Weights[j] != 0; !showsInNext {
			s.requireFinite(b, s.slope(j))
		}
	}
	b.emit(instruction{op: opFinish})
}

// emitArguments fills the first registers, as Equation.Call does.
func (s *stagedProgram) emitArguments(b *Builder, stage Stage) {
	b.emit(instruction{op: opAdd, a: 0, b: int32(s.t), c: int32(s.transient(b, opMultiply, b.constant(stage.Time), s.h))})
	step := s.h
	if stage.Step != 1 {
		step = b.compute(opMultiply, b.constant(stage.Step), s.h)
	}
	for i := range Number(s.size) {
		change := s.transient(b, opMultiply, step, s.emitSum(b, stage.Weights, i))
		b.emit(instruction{op: opAdd, a: int32(1 + i), b: int32(s.y + i), c: int32(change)})
	}
	s.requireFinite(b, 1)
}

// emitSum weighs the slopes of one variable.
func (s *stagedProgram) emitSum(b *Builder, weights []float64, variable Number) Number {
	zero := b.constant(0)
	sum := zero
	for j, weight := range weights {
		if weight == 0 {
			continue
		}
		term := s.slope(j) + variable
		if weight != 1 {
			term = s.transient(b, opMultiply, b.constant(weight), term)
		}
		if sum != zero {
			term = s.transient(b, opAdd, sum, term)
		}
		sum = term
	}
	return sum
}

func (s *stagedProgram) transient(b *Builder, op opcode, x, y Number) Number {
	r := b.compute(op, x, y)
	s.isTransient[int32(r)] = true
	return r
}

// requireFinite tests a state or a slope by its sum. If that overflows, the step is only slower.
func (s *stagedProgram) requireFinite(b *Builder, first Number) {
	sum := first
	for i := range Number(s.size - 1) {
		sum = s.transient(b, opAdd, sum, first+1+i)
	}
	delete(s.isTransient, int32(sum))
	b.RequireFinite(sum)
}

// emitCall copies the source's code, and has each of its ends move the results to a slope.
func (s *stagedProgram) emitCall(b *Builder, slope Number) {
	first := b.next()
	for _, in := range s.source.code {
		if in.op.branches() || in.op == opJump {
			in.yes += first
		}
		if in.op.branches() || in.op.hasFallback() {
			in.no += first
		}
		b.emit(in)
	}
	var jumps []int32
	for pc, in := range s.source.code {
		if in.op != opFinish {
			continue
		}
		b.code[first+int32(pc)] = instruction{op: opJump, yes: b.next()}
		for i, result := range s.source.outputs[in.a:][:s.size] {
			b.emit(instruction{op: opMove, a: int32(slope) + int32(i), b: int32(result)})
		}
		jumps = append(jumps, b.emit(instruction{op: opJump}))
	}
	for _, jump := range jumps {
		b.code[jump].yes = b.next()
	}
}
