package bindings

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/quantity"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

var (
	quantityType = declare.NewType("Quantity|string", `a quantity or its text, such as "30 mph"`,
		func(_ *declare.Registry, value glua.LValue) (quantity.Quantity, error) {
			return declare.QuantityOf(value)
		})
	// pureType is a number or a vec, as a quantity with no dimension.
	pureType = declare.OneOf(
		declare.Map(declare.Number, func(x float64) (quantity.Quantity, error) { return quantity.Pure(x), nil }),
		declare.Map(vecType, func(v vec.Vec3) (quantity.Quantity, error) { return quantity.Pure(v.X, v.Y, v.Z), nil }))
	operandType = declare.OneOf(quantityType, pureType).Described("a quantity, a finite number or a vec")
)

func declareQuantity(w *Workbench) {
	declare.Func2(w.namespace("sim"), "quantity", "A number or a vec with a dimension, from its text or from a value and a unit. "+
		"Units are SI symbols with prefixes, `min`, `h` and the names in `sim.units`, joined as in `km/h`, `kg m^2` or `J/(kg K)`. "+
		"Any option, argument or field that has a unit takes a quantity, or just its text.",
		declare.Any.Arg("value"), declare.OrNil(declare.String.Described(`a unit, such as "km/h"`)).Arg("unit").Optional(), w.newQuantity,
	).Pure().Returns("Quantity").Example(`
		local distance = sim.quantity("30 mph") * sim.quantity(2, "h")
		print(distance, distance:to("km"))
		print(sim.world{}:body{ mass = "5 g", vel = { "36 km/h", 0 } }.vel)`)

	class := declare.NewClass[quantity.Quantity](w.registry, "Quantity", "A number or a vec with a dimension, made by `sim.quantity`. "+
		"`+ - * / ^ < <=` check the dimensions, and a result that has none is a plain number. "+
		"`math.sqrt` and `math.abs` take a quantity, and `math.sin`, `math.cos` and `math.tan` an angle.").
		Print(quantity.Quantity.String).
		NotANumber(`take its number in some unit, as in q:to("m/s"), or compare it with another quantity`).
		AsNumber(`no unit is known here, so take its number with :to() for SI, or as in :to("km/h")`).
		NotAList(`take its number or its vec in some unit, as in q:to("m/s")`).
		ReadOnly("a quantity never changes, so make a new one").
		Example(`print(sim.quantity("2 kg") * sim.quantity("3 m/s") ^ 2 / 2)`)
	declare.Getter(class, "unit", declare.String, "The unit in which it prints: as it was written, or for a product in SI units.",
		quantity.Quantity.Unit)
	declare.Method1(class, "to", "Its number, or its vec, in a unit of the same dimension. With no unit, in SI units.",
		declare.OrNil(declare.String.Described(`a unit, such as "km/h"`)).Arg("unit").Optional(),
		func(q quantity.Quantity, unit *string) (any, error) {
			if unit == nil {
				return numberOrVec(q.SI()), nil
			}
			parts, err := q.To(*unit)
			if err != nil {
				return nil, declare.Errorf("cannot give %v in %s: %v", q, w.describe(*unit), err)
			}
			return numberOrVec(parts), nil
		}).Pure().Returns("any").Example(`print(sim.quantity("30 mph"):to("km/h"))`)
	declare.Method0(class, "abs", "Its size, or the length of a vec.", func(q quantity.Quantity) (any, error) { return plainIfPure(q.Abs()) }).
		Pure().Returns("Quantity")
	declareQuantityOperators(w, class)
	declareQuantityMath(w)
}

func (w *Workbench) newQuantity(value glua.LValue, unit *string) (any, error) {
	text, isText := value.(glua.LString)
	number, notPure := pureType.Convert(w.registry, "", value)
	var q quantity.Quantity
	var err error
	switch {
	case isText && unit == nil:
		q, err = quantity.Parse(string(text))
	case notPure == nil && unit != nil:
		q, err = quantity.New(*unit, number.SI()...)
		value = glua.LString(*unit)
	case holds[quantity.Quantity](value) && unit == nil:
		return value, nil
	default:
		return nil, declare.Errorf(`give text, as in sim.quantity("30 mph"), or a finite number or a vec and its unit, `+
			`as in sim.quantity(30, "mph"); got %s`, w.registry.Describe(value))
	}
	if err != nil {
		return nil, declare.Errorf("in %s, %v", w.registry.Describe(value), err)
	}
	return q, nil
}

func numberOrVec(parts []float64) any {
	if len(parts) == 1 {
		return parts[0]
	}
	return vec.XYZ(parts[0], parts[1], parts[2])
}

// plainIfPure turns a result that has no dimension into a plain number or vec.
func plainIfPure(q quantity.Quantity, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	if q.IsPure() {
		return numberOrVec(q.SI()), nil
	}
	return q, nil
}

// withQuantities applies an operator, either of whose operands may also be a number, a vec or a quantity's text.
func (w *Workbench) withQuantities(symbol string, a, b glua.LValue) (any, error) {
	left, leftErr := operandType.Convert(w.registry, "each side", a)
	right, rightErr := operandType.Convert(w.registry, "each side", b)
	var result any
	err := cmp.Or(leftErr, rightErr)
	if err == nil {
		result, err = operate(symbol, left, right)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot compute %s %s %s: %w", w.describeOperand(a), symbol, w.describeOperand(b), err)
	}
	return result, nil
}

func (w *Workbench) describeOperand(value glua.LValue) string {
	if holds[quantity.Quantity](value) {
		return "(" + w.registry.Describe(value) + ")"
	}
	return w.registry.Describe(value)
}

func operate(symbol string, a, b quantity.Quantity) (any, error) {
	switch symbol {
	case "+":
		return plainIfPure(a.Add(b))
	case "-":
		return plainIfPure(a.Sub(b))
	case "*":
		return plainIfPure(a.Mul(b))
	case "/":
		return plainIfPure(a.Div(b))
	case "<":
		return a.Less(b)
	case "<=":
		less, err := a.Less(b)
		return less || a.Equal(b), err
	}
	if !b.IsPure() || b.IsVector() {
		return nil, errors.New("an exponent must be a pure number")
	}
	return plainIfPure(a.Pow(b.SI()[0]))
}

func declareQuantityOperators(w *Workbench, class *declare.Class[quantity.Quantity]) {
	for _, symbol := range []string{"+", "-", "*", "/", "^", "<", "<="} {
		class.Operator(symbol, func(a, b glua.LValue) (any, error) { return w.withQuantities(symbol, a, b) })
	}
	class.Operator("unary -", func(a, _ glua.LValue) (any, error) {
		q, err := declare.QuantityOf(a)
		return q.Neg(), err
	})
	class.Operator("==", func(a, b glua.LValue) (any, error) {
		left, leftErr := declare.QuantityOf(a)
		right, rightErr := declare.QuantityOf(b)
		return leftErr == nil && rightErr == nil && left.Equal(right), nil
	})
}

// declareQuantityMath extends the functions of math whose results do not depend on the choice of unit.
func declareQuantityMath(w *Workbench) {
	extend := func(name string, apply func(quantity.Quantity) (any, error)) {
		extendMath[quantity.Quantity](w, name, func(L *glua.LState) (declare.Results, error) {
			q, err := operandType.Convert(w.registry, "the argument of math."+name, L.Get(1))
			if err != nil {
				return nil, err
			}
			result, err := apply(q)
			if err != nil {
				return nil, fmt.Errorf("cannot compute math.%s(%v): %w", name, q, err)
			}
			return declare.Results{result}, nil
		})
	}
	extend("abs", func(q quantity.Quantity) (any, error) { return plainIfPure(q.Abs()) })
	extend("sqrt", func(q quantity.Quantity) (any, error) { return plainIfPure(q.Pow(0.5)) })
	for _, name := range []string{"sin", "cos", "tan"} {
		ofRadians := lua.Formulas()[name].One
		extend(name, func(q quantity.Quantity) (any, error) {
			radians, err := numberIn(q, "rad")
			return ofRadians(radians), err
		})
	}
}

func numberIn(q quantity.Quantity, unit string) (float64, error) {
	if q.IsVector() {
		return math.NaN(), errors.New("a vec is not one number")
	}
	parts, err := q.To(unit)
	if err != nil {
		return math.NaN(), err
	}
	return parts[0], nil
}
