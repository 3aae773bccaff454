package natives

import (
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/lua/lower"
)

func vecIn(m *lower.Machine, r lower.Vec) vec.Vec3 {
	v := m.Vec(r)
	return vec.XYZ(v.X, v.Y, v.Z)
}

func setVec(m *lower.Machine, r lower.Vec, v vec.Vec3) {
	to := m.Vec(r)
	to.X, to.Y, to.Z = v.X, v.Y, v.Z
}

// receiver checks the arguments of a method of vecs, which are counted without it.
func receiver(b *lower.Builder, arguments []lower.Value, fewest, most int) lower.Vec {
	b.Expect(arguments, 1+fewest, 1+most)
	if !arguments[0].IsVec() {
		b.Fail("it calls a method of vecs on %v", arguments[0])
	}
	return b.Vec(arguments[0])
}

// withLength emits the fast path of [vec.Vec3.Len], and passes the length to usual. The fallback runs if the square is near overflow or underflow.
func withLength(b *lower.Builder, v lower.Vec, usual func(length lower.Number), fallback func(*lower.Machine)) {
	square := b.Dot(v, v)
	b.Within(square, 1e-290, 1e290, fallback, func() { usual(b.Sqrt(square)) })
}

func vecNatives() nativeTable {
	type values = []lower.Value
	return nativeTable{
		"vec": func(b *lower.Builder, arguments values) values {
			b.Expect(arguments, 3, 4) // The first is vec itself.
			return one(b.Pack(arguments[1:]).Value())
		},
		"vec.polar": func(b *lower.Builder, arguments values) values {
			b.Expect(arguments, 2, 2)
			length, angle, r := b.Number(arguments[0]), b.Number(arguments[1]), b.NewVec()
			mayWarn := b.MayWarn()
			b.Do(func(m *lower.Machine) bool {
				setVec(m, r, vec.Polar(*m.Number(length), *m.Number(angle)))
				return !mayWarn(*m.Number(angle))
			})
			return one(r.Value())
		},
		"Vec:len": func(b *lower.Builder, arguments values) values {
			var r lower.Number
			v := receiver(b, arguments, 0, 0)
			withLength(b, v, func(length lower.Number) { r = length }, func(m *lower.Machine) { *m.Number(r) = vecIn(m, v).Len() })
			return one(r.Value())
		},
		"Vec:len2": func(b *lower.Builder, arguments values) values {
			v := receiver(b, arguments, 0, 0)
			return one(b.Dot(v, v).Value())
		},
		"Vec:angle": func(b *lower.Builder, arguments values) values {
			v, r := receiver(b, arguments, 0, 0), b.NewNumber()
			b.Do(func(m *lower.Machine) bool { *m.Number(r) = vecIn(m, v).Angle(); return true })
			return one(r.Value())
		},
		"Vec:unit": func(b *lower.Builder, arguments values) values {
			var r lower.Vec
			v := receiver(b, arguments, 0, 0)
			withLength(b, v, func(length lower.Number) { r = b.Divide(v, length) }, func(m *lower.Machine) { setVec(m, r, vecIn(m, v).Unit()) })
			return one(r.Value())
		},
		"Vec:dot": func(b *lower.Builder, arguments values) values {
			return one(b.Dot(receiver(b, arguments, 1, 1), b.Vec(arguments[1])).Value())
		},
		"Vec:angle_to": func(b *lower.Builder, arguments values) values {
			v, other, r := receiver(b, arguments, 1, 1), b.Vec(arguments[1]), b.NewNumber()
			b.Do(func(m *lower.Machine) bool { *m.Number(r) = vecIn(m, v).AngleTo(vecIn(m, other)); return true })
			return one(r.Value())
		},
		"Vec:cross": func(b *lower.Builder, arguments values) values {
			v, other, r := receiver(b, arguments, 1, 1), b.Vec(arguments[1]), b.NewVec()
			b.Do(func(m *lower.Machine) bool { setVec(m, r, vecIn(m, v).Cross(vecIn(m, other))); return true })
			return one(r.Value())
		},
		"Vec:limit": func(b *lower.Builder, arguments values) values {
			v, most, r := receiver(b, arguments, 1, 1), b.Number(arguments[1]), b.NewVec()
			b.Do(func(m *lower.Machine) bool {
				setVec(m, r, vecIn(m, v).Limit(*m.Number(most)))
				return *m.Number(most) >= 0
			})
			return one(r.Value())
		},
		"Vec:rotate": rotateNative,
		"Vec:unpack": func(b *lower.Builder, arguments values) values {
			v := receiver(b, arguments, 0, 0)
			return values{v.Component(0).Value(), v.Component(1).Value(), v.Component(2).Value()}
		},
	}
}

func rotateNative(b *lower.Builder, arguments []lower.Value) []lower.Value {
	v, angle, r := receiver(b, arguments, 1, 2), b.Number(arguments[1]), b.NewVec()
	mayWarn := b.MayWarn()
	given := len(arguments) == 3
	var axis lower.Vec
	if given {
		axis = b.Vec(arguments[2])
	}
	b.Do(func(m *lower.Machine) bool {
		about := vec.XYZ(0, 0, 1)
		if given {
			about = vecIn(m, axis)
		}
		setVec(m, r, vecIn(m, v).Rotate(*m.Number(angle), about))
		return about.Finite() && about != vec.Vec3{} && !mayWarn(*m.Number(angle))
	})
	return one(r.Value())
}
