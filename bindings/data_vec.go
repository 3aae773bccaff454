package bindings

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"
	"gonum.org/v1/gonum/mat"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/quantity"
	"github.com/simsh/simsh/lua/declare"
)

var (
	// anyVec takes a vec or a list of two or three numbers. It lets NaN and infinity through, as a callback's
	// result must, so that the model can report the blow-up.
	anyVec = declare.NewType("Vec|number[]", "a vec, such as vec(1, 2)", func(r *declare.Registry, value glua.LValue) (vec.Vec3, error) {
		if v, ok := asVec(value); ok {
			return v, nil
		}
		if _, ok := value.(*glua.LTable); ok {
			if parts, err := numberList.Convert(r, "", value); err == nil && len(parts) == 2 {
				return vec.XY(parts[0], parts[1]), nil
			} else if err == nil && len(parts) == 3 {
				return vec.XYZ(parts[0], parts[1], parts[2]), nil
			}
		}
		return vec.Vec3{}, declare.ErrMismatch
	})
	// vecType is a vec with finite components.
	vecType = anyVec.Where("a vec of finite numbers, such as vec(1, 2)", vec.Vec3.Finite)
	// directionType is a finite vec other than zero.
	directionType = vecType.Where("a vec that is not zero, such as vec(0, 1)", func(v vec.Vec3) bool { return v != vec.Vec3{} })
)

func asVec(value glua.LValue) (v vec.Vec3, ok bool) {
	if wrapper, isObject := value.(*glua.LUserData); isObject {
		v, ok = wrapper.Value.(vec.Vec3)
	}
	return v, ok
}

func declareVec(w *Workbench) {
	number := declare.AnyNumber
	other := anyVec.Arg("other")
	component := amountType(number, "a number")
	vecs := w.namespace("vec").Doc("Makes vectors.")
	declare.Func3(vecs, "", "The vector with these components. Wherever a vec is taken, a list such as `{1, 2, 3}` is too. "+
		"With a quantity among them, as in `vec(\"30 mph\", 0)`, the result is a `Quantity`.",
		component.Arg("x").AnyUnit(), component.Arg("y").AnyUnit(), component.Arg("z").AnyUnit().Default(amount{}), vecOfAmounts,
	).Returns("Vec").Example(`print(vec(3, 4):len())`)
	declare.Func2(vecs, "polar", "The vector in the x-y plane with this length, at an angle in radians anticlockwise from the x axis.",
		component.Arg("length").AnyUnit(), w.angle(number).Arg("angle").Unit("rad"), polarOfAmount,
	).Returns("Vec").Example(`print(vec.polar(20, math.rad(45)))`)

	class := declare.NewClass[vec.Vec3](w.registry, "Vec", "A vector in three dimensions, made by `vec(x, y [, z])`. "+
		"Vectors add and subtract, and are multiplied or divided by numbers. They never change: each operation makes a new one.").
		Print(vec.Vec3.String).
		NotANumber("take a component, such as v.y, or the length, v:len()").
		NotAList("its components are v.x, v.y and v.z").
		ReadOnly("a vec never changes, so make a new one, as in ball.pos = vec(1, ball.pos.y), or set ball.x").
		Example(`print(2 * vec(1, 0) + vec(0, 1) / 4)`)
	declare.Getter(class, "x", number, "The component to the right.", func(v vec.Vec3) float64 { return v.X })
	declare.Getter(class, "y", number, "The component upwards.", func(v vec.Vec3) float64 { return v.Y })
	declare.Getter(class, "z", number, "The component towards the viewer.", func(v vec.Vec3) float64 { return v.Z })
	declare.Query0(class, "len", "The length.", vec.Vec3.Len).Returns("number")
	declare.Query0(class, "len2", "The square of the length.", vec.Vec3.Len2).Returns("number")
	declare.Query0(class, "unit", "The vector of length 1 in the same direction. The zero vector stays zero.", vec.Vec3.Unit).Returns("Vec")
	declare.Query1(class, "dot", "The scalar product.", other, vec.Vec3.Dot).Returns("number")
	declare.Query1(class, "cross", "The vector product.", other, vec.Vec3.Cross).Returns("Vec").
		Example(`print(vec(1, 0):cross(vec(0, 1)))`)
	declare.Query0(class, "angle", "The direction in the x-y plane, in radians anticlockwise from the x axis, from −π to π.",
		vec.Vec3.Angle).Returns("number")
	declare.Query1(class, "angle_to", "The angle between this vector and another, in radians from 0 to π. It is 0 if either is zero.",
		other, vec.Vec3.AngleTo).Returns("number").Example(`print(math.deg(vec(1, 0):angle_to(vec(1, 1))))`)
	declare.Method2(class, "rotate", "The vector turned by an angle in radians about an axis, by the right-hand rule.",
		w.angle(number).Arg("angle").Unit("rad"), directionType.Arg("axis").Default(vec.XYZ(0, 0, 1)),
		func(v vec.Vec3, angle float64, axis vec.Vec3) (any, error) { return v.Rotate(angle, axis), nil },
	).Returns("Vec").Example(`print(vec(1, 0):rotate(math.pi / 4))`)
	declare.Query1(class, "limit", "The vector, shortened to the length `max` if it is longer.",
		nonNegativeOrInf.Arg("max"), vec.Vec3.Limit).Returns("Vec")
	declare.Query0(class, "unpack", "The three components.",
		func(v vec.Vec3) declare.Results { return declare.Results{v.X, v.Y, v.Z} }).Returns("number", "number", "number")
	declareVecOperators(w, class)
}

func declareVecOperators(w *Workbench, class *declare.Class[vec.Vec3]) {
	refuse := func(symbol string, a, b glua.LValue, advice string) error {
		return fmt.Errorf("cannot compute %s %s %s: %s", w.registry.Describe(a), symbol, w.registry.Describe(b), advice)
	}
	pairwise := func(symbol string, apply func(a, b vec.Vec3) vec.Vec3) {
		class.Operator(symbol, func(a, b glua.LValue) (any, error) {
			left, leftErr := anyVec.Convert(w.registry, "", a)
			right, rightErr := anyVec.Convert(w.registry, "", b)
			if leftErr != nil || rightErr != nil {
				return nil, refuse(symbol, a, b, "both sides must be vecs; write a number as vec(x, y), or take a component such as v.y")
			}
			return apply(left, right), nil
		})
	}
	pairwise("+", vec.Vec3.Add)
	pairwise("-", vec.Vec3.Sub)
	class.Operator("*", func(a, b glua.LValue) (any, error) {
		v, isVec := asVec(a)
		factor, isNumber := b.(glua.LNumber)
		if !isVec {
			v, isVec = asVec(b)
			factor, isNumber = a.(glua.LNumber)
		}
		switch {
		case isVec && isNumber:
			return v.Scale(float64(factor)), nil
		case holds[quantity.Quantity](b):
			return w.withQuantities("*", a, b)
		case holds[*mat.Dense](b):
			return w.matrixOperator("*", a, b)
		}
		return nil, refuse("*", a, b, "a vec is multiplied by a number; for two vecs use a:dot(b) or a:cross(b)")
	})
	class.Operator("/", func(a, b glua.LValue) (any, error) {
		v, isVec := asVec(a)
		divisor, isNumber := b.(glua.LNumber)
		if holds[quantity.Quantity](b) {
			return w.withQuantities("/", a, b)
		}
		if !isVec || !isNumber {
			return nil, refuse("/", a, b, "a vec can only be divided by a number, and nothing by a vec; its length is v:len()")
		}
		return v.Div(float64(divisor)), nil
	})
	class.Operator("unary -", func(a, _ glua.LValue) (any, error) {
		v, _ := asVec(a)
		return v.Neg(), nil
	})
	class.Operator("==", func(a, b glua.LValue) (any, error) {
		left, _ := asVec(a)
		right, _ := asVec(b)
		return left == right, nil
	})
	class.Refuse("^", errors.New("a vec has no powers: its length is v:len(), and the square of that v:len2()"))
	class.Refuse("#", errors.New("# does not apply to a vec: its length is v:len()"))
	unordered := errors.New("vecs have no order: compare their lengths, v:len(), or a component such as v.y")
	class.Refuse("<", unordered).Refuse("<=", unordered)
}
