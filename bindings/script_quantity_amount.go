package bindings

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/internal/quantity"
	"github.com/simsh/simsh/lua/declare"
)

// amount is a number, or a quantity for which the unit wanted is not yet known.
type amount struct {
	number   float64
	quantity *quantity.Quantity
}

// amountType takes what number takes, or a quantity with a dimension.
func amountType(number declare.Type[float64], want string) declare.Type[amount] {
	return declare.NewType("number", want, func(r *declare.Registry, value glua.LValue) (amount, error) {
		if value.Type() == glua.LTNumber {
			x, err := number.Convert(r, "", value)
			return amount{number: x}, err
		}
		q, err := declare.QuantityOf(value)
		if err == nil && (q.IsPure() || q.IsVector()) {
			err = declare.ErrMismatch
		}
		return amount{quantity: new(q)}, err
	}).Back(func(a amount) any { return a.number })
}

func (a amount) asQuantity() quantity.Quantity {
	if a.quantity == nil {
		return quantity.Pure(a.number)
	}
	return *a.quantity
}

// in is the amount in a unit. subject names it in the error.
func (a amount) in(unit, subject string) (float64, error) {
	if a.quantity == nil {
		return a.number, nil
	}
	x, err := numberIn(*a.quantity, unit)
	if err != nil {
		return x, declare.Errorf("%s must be in %s or a unit like it, not %v: %v", subject, unit, a.quantity, err)
	}
	return x, nil
}

// vecOfAmounts is a vec, or a quantity if any component is one.
func vecOfAmounts(x, y, z amount) (any, error) {
	if x.quantity == nil && y.quantity == nil && z.quantity == nil {
		return vec.XYZ(x.number, y.number, z.number), nil
	}
	q, err := quantity.Vector([3]quantity.Quantity{x.asQuantity(), y.asQuantity(), z.asQuantity()})
	return q, prefixed(err)
}

// polarOfAmount is vec.Polar, or a quantity if the length is one.
func polarOfAmount(length amount, angle float64) (any, error) {
	if length.quantity == nil {
		return vec.Polar(length.number, angle), nil
	}
	direction := vec.Polar(1, angle)
	q, err := length.quantity.Mul(quantity.Pure(direction.X, direction.Y, direction.Z))
	return q, prefixed(err)
}
