package lower

import (
	"math"
	"unsafe"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/number"
	"github.com/simsh/simsh/lua/internal/vm"
)

// clearNegativeZero makes −0 into 0, as the interpreter does with the result of each operator on two numbers.
func clearNegativeZero(x float64) float64 { return float64(x) + 0 }

var modulo = number.Operator("%")

// interpret is the portable form of the machine. It goes from pc to an instruction that it cannot pass, or with once only to the next.
func (m *Machine) interpret(code []instruction, pc int32, once bool) (at int32, stopped bool) {
	// The translator gives out the registers and the jumps, so bounds checks could never fail, and they would take a third of the time.
	base, first := unsafe.Pointer(unsafe.SliceData(m.numbers)), unsafe.Pointer(unsafe.SliceData(code))
	n := func(r int32) *float64 { return (*float64)(unsafe.Add(base, 8*int(r))) }
	v := func(r int32) *Vector { return (*Vector)(unsafe.Add(base, 8*int(r))) }
	for {
		in := (*instruction)(unsafe.Add(first, uintptr(pc)*unsafe.Sizeof(instruction{})))
		pc++
		switch in.op {
		case opMove:
			*n(in.a) = *n(in.b)
		case opAdd:
			*n(in.a) = clearNegativeZero(*n(in.b) + *n(in.c))
		case opSubtract:
			*n(in.a) = clearNegativeZero(*n(in.b) - *n(in.c))
		case opMultiply:
			*n(in.a) = clearNegativeZero(*n(in.b) * *n(in.c))
		case opDivide:
			*n(in.a) = clearNegativeZero(*n(in.b) / *n(in.c))
		case opModulo:
			*n(in.a) = clearNegativeZero(modulo(*n(in.b), *n(in.c)))
		case opMax:
			*n(in.a) = either(*n(in.b) > *n(in.c), *n(in.b), *n(in.c))
		case opMin:
			*n(in.a) = either(*n(in.b) < *n(in.c), *n(in.b), *n(in.c))
		case opNegate:
			*n(in.a) = -*n(in.b)
		case opAbs:
			*n(in.a) = math.Abs(*n(in.b))
		case opSqrt:
			*n(in.a) = math.Sqrt(*n(in.b))
		case opFloor:
			*n(in.a) = math.Floor(*n(in.b))
		case opCeil:
			*n(in.a) = math.Ceil(*n(in.b))
		case opMoveVec:
			a, b := v(in.a), v(in.b)
			a.X, a.Y, a.Z = b.X, b.Y, b.Z
		case opAddVec:
			a, b, c := v(in.a), v(in.b), v(in.c)
			a.X, a.Y, a.Z = b.X+c.X, b.Y+c.Y, b.Z+c.Z
		case opSubtractVec:
			a, b, c := v(in.a), v(in.b), v(in.c)
			a.X, a.Y, a.Z = b.X-c.X, b.Y-c.Y, b.Z-c.Z
		case opMultiplyVec:
			a, b, c := v(in.a), v(in.b), *n(in.c)
			a.X, a.Y, a.Z = b.X*c, b.Y*c, b.Z*c
		case opDivideVec:
			a, b, c := v(in.a), v(in.b), *n(in.c)
			a.X, a.Y, a.Z = b.X/c, b.Y/c, b.Z/c
		case opNegateVec:
			a, b := v(in.a), v(in.b)
			a.X, a.Y, a.Z = -b.X, -b.Y, -b.Z
		case opDot:
			b, c := v(in.b), v(in.c)
			*n(in.a) = float64(b.X*c.X) + float64(b.Y*c.Y) + float64(b.Z*c.Z)
		case opRandom:
			*n(in.a) = float64(m.stream.Uint64()<<11>>11) * *n(in.b) // as rand.Rand.Float64
		case opPack:
			a := v(in.a)
			a.X, a.Y, a.Z = *n(in.b), *n(in.c), *n(in.yes)
		case opLoadColumn:
			*n(in.a) = *m.inColumn(in)
		case opStoreColumn:
			*m.inColumn(in) = *n(in.a)

		case opMoveRef:
			m.refs[in.a] = m.refs[in.b]
		case opEnvironment:
			m.refs[in.a] = m.function(in.b).Env
		case opLength:
			*n(in.a) = float64(m.length(m.table(in.b)))
		case opObjectVec:
			*v(in.a) = *(*Vector)(unsafe.Add(m.object(in.b), in.c))

		case opElement:
			array, i := vm.Array(m.table(in.b)), int(*n(in.c))
			if uint(i-1) < uint(len(array)) && float64(i) == *n(in.c) {
				m.slot = &array[i-1]
			} else {
				m.pointOutsideArray(m.table(in.b), *n(in.c))
			}
		case opField:
			if found, isAbsent := m.pointAtField(m.table(in.b), in.field); isAbsent {
				m.slot = &someNil
			} else if !found {
				m.point(m.table(in.b).RawGetString(in.field.Key))
			}
		case opMetatable:
			m.slot = &m.table(in.b).Metatable
		case opUpvalue:
			m.slot = vm.UpvalueSlot(m.function(in.b).Upvalues[in.c])
		case opRegister:
			m.slot = (*glua.LValue)(unsafe.Add(unsafe.Pointer(m.registers), in.c*valueSize))
		case opStack:
			m.slot = m.stackSlot(in.c)
		case opFetched:
			m.slot = &m.fetched[in.c]

		case opStoreNumber:
			m.boxes.store(m.slot, *n(in.b))
		case opStoreRef:
			*wordsOf(m.slot) = words{wordsOf(&in.constant).kind, wordsOf(&m.refs[in.b]).data}
		case opStoreConstant:
			*m.slot = in.constant

		case opLoadNumber:
			x, isNumber := (*m.slot).(glua.LNumber)
			*n(in.a) = float64(x)
			pc = either(isNumber, in.yes, in.no)
		case opLoadRef:
			m.refs[in.a] = *m.slot
			pc = either(wordsOf(m.slot).kind == wordsOf(&in.constant).kind, in.yes, in.no)
		case opLoadFunction:
			fn, isFunction := (*m.slot).(*glua.LFunction)
			m.refs[in.a] = fn
			pc = either(isFunction && fn.Proto == in.constant.(*glua.LFunction).Proto, in.yes, in.no)
		case opLoadVec:
			pc = either(m.loadVec(in), in.yes, in.no)
		case opIs:
			pc = either(*m.slot == in.constant, in.yes, in.no)

		case opNextRow:
			pc = either(m.nextRow(in), in.yes, in.no)
		case opSame:
			pc = either(wordsOf(&m.refs[in.a]).data == wordsOf(&m.refs[in.b]).data, in.yes, in.no)
		case opLess:
			pc = either(*n(in.a) < *n(in.b), in.yes, in.no)
		case opAtMost:
			pc = either(*n(in.a) <= *n(in.b), in.yes, in.no)
		case opEqual:
			pc = either(*n(in.a) == *n(in.b), in.yes, in.no)
		case opWithin:
			i, limit, step := *n(in.a), *n(in.b), *n(in.c)
			pc = either(step > 0 && i <= limit || step <= 0 && i >= limit, in.yes, in.no)
		case opTest:
			pc = either(in.step(m), in.yes, in.no)

		case opInRange, opFinite, opHasByte, opHasNil, opPush, opElementToSet, opFieldToSet:
			if m.isFastCase(in) {
				break
			}
			if !in.step(m) {
				return pc - 1, true
			}
			pc = in.no
		case opPop:
			m.calls.top -= int(in.c)
		case opJump:
			pc = in.yes
		case opPoll:
			m.countdown--
			if m.countdown <= 0 {
				return pc - 1, true
			}
		case opNextItem:
			if m.Item < m.last {
				m.Item++
				m.index++
				pc = 0
			}
		case opStep:
			if !in.step(m) {
				return pc - 1, true
			}
		case opRequireSerial:
			if m.Shared {
				return pc - 1, true
			}
		default:
			return pc - 1, true
		}
		if once {
			return pc, false
		}
	}
}

const valueSize = int32(unsafe.Sizeof(glua.LValue(nil)))

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (m *Machine) isFastCase(in *instruction) bool {
	switch in.op {
	case opInRange:
		return m.numbers[in.b] < m.numbers[in.a] && m.numbers[in.a] < m.numbers[in.c]
	case opFinite:
		return math.Abs(m.numbers[in.a]) <= math.MaxFloat64
	case opHasByte, opHasNil:
		return m.meetsCondition(in)
	case opPush:
		fits := m.calls.top+int(in.c) <= m.calls.limit
		if fits {
			m.calls.top += int(in.c)
		}
		return fits
	case opElementToSet:
		key := m.numbers[in.c]
		if key >= 1 && float64(int(key)) == key {
			m.slot = vm.SlotToSet(m.table(in.b), int(key))
		} else {
			m.slot, _ = vm.FindNumber(m.table(in.b), key)
		}
		return m.slot != nil
	}
	found, _ := m.pointAtField(m.table(in.b), in.field)
	return found
}

func (m *Machine) pointOutsideArray(t *glua.LTable, key float64) {
	switch slot, isAbsent := vm.FindNumber(t, key); {
	case isAbsent:
		m.slot = &someNil
	case slot != nil:
		m.slot = slot
	default:
		m.point(t.RawGet(glua.LNumber(key)))
	}
}

func (m *Machine) pointAtField(t *glua.LTable, field *vm.Field) (found, isAbsent bool) {
	finding, place := field.Finding, field.Slot
	m.slot, isAbsent = field.Find(t, !m.Shared)
	if field.Finding != finding || field.Slot != place {
		m.cacheChanged = true
	}
	return m.slot != nil, isAbsent
}

func (m *Machine) length(t *glua.LTable) int {
	if m.Shared {
		return t.Len()
	}
	return vm.Len(t)
}

func (m *Machine) loadVec(in *instruction) bool {
	wrapper, isObject := (*m.slot).(*glua.LUserData)
	if !isObject || wordsOf(&wrapper.Value).kind != wordsOf(&in.constant.(*glua.LUserData).Value).kind {
		return false
	}
	*m.Vec(Vec(in.a)) = *(*Vector)(wordsOf(&wrapper.Value).data)
	if in.c != noRegister {
		m.refs[in.c] = wrapper
	}
	return true
}
