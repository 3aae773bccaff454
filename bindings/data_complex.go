package bindings

import (
	"errors"
	"math"
	"math/cmplx"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/portable"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
)

// complexType takes a complex number or a real one.
var complexType = declare.OneOf(
	declare.Instance[complex128]("Complex"), declare.Map(declare.AnyNumber, func(x float64) (complex128, error) { return complex(x, 0), nil }),
).Described("a number or a complex number")

func declareComplex(w *Workbench) {
	number := declare.AnyNumber
	declare.Func2(w.namespace("data"), "complex", "The complex number re + i·im.", number.Arg("re"), number.Arg("im").Default(0),
		func(re, im float64) (any, error) { return complex(re, im), nil },
	).Returns("Complex").Example(`print(data.complex(3, 4) * data.complex(0, 1))`)

	class := declare.NewClass[complex128](w.registry, "Complex", "A complex number, which never changes. It has `+ - * / ^` with real "+
		"and complex numbers. It never equals a real number under `==`. Roots and powers give the principal value.").
		Print(formatComplex).
		NotANumber("take z.re, z.im or z:abs(), or use its own z:exp() and z:sqrt()").
		NotAList("its parts are z.re and z.im").
		ReadOnly("a complex number never changes, so make a new one with data.complex(re, im)")
	declare.Getter(class, "re", number, "The real part.", func(z complex128) float64 { return real(z) })
	declare.Getter(class, "im", number, "The imaginary part.", func(z complex128) float64 { return imag(z) })
	declare.Query0(class, "abs", "The modulus.", cmplx.Abs).Returns("number")
	declare.Query0(class, "arg", "The angle from the real axis in radians, from −π to π.", phase).Returns("number")
	declare.Query0(class, "conj", "The conjugate.", cmplx.Conj).Returns("Complex")
	declare.Query0(class, "exp", "The exponential.", func(z complex128) complex128 { return fromPolar(portable.Exp(real(z)), imag(z)) }).
		Returns("Complex")
	declare.Query0(class, "sqrt", "The square root whose real part is not negative.", complexRoot).Returns("Complex")

	operator := func(symbol string, apply func(a, b complex128) any) {
		class.Operator(symbol, func(a, b glua.LValue) (any, error) {
			left, right, err := operands(w, complexType, symbol, a, b)
			return apply(left, right), err
		})
	}
	operator("+", func(a, b complex128) any { return a + b })
	operator("-", func(a, b complex128) any { return a - b })
	operator("*", func(a, b complex128) any { return a * b })
	operator("/", func(a, b complex128) any { return a / b })
	operator("^", func(a, b complex128) any { return complexPower(a, b) })
	operator("==", func(a, b complex128) any { return a == b })
	class.Operator("unary -", func(a, _ glua.LValue) (any, error) { return -unwrap[complex128](a), nil })
	unordered := errors.New("complex numbers have no order: compare z:abs(), z.re or z.im")
	class.Refuse("<", unordered).Refuse("<=", unordered)
}

// withoutSignedZeros drops the sign that negation leaves on a zero, which does not print, but would put z on the other side of a branch cut.
func withoutSignedZeros(z complex128) complex128 { return complex(real(z)+0, imag(z)+0) }

func phase(z complex128) float64 {
	z = withoutSignedZeros(z)
	return portable.Atan2(imag(z), real(z))
}

func complexRoot(z complex128) complex128 { return cmplx.Sqrt(withoutSignedZeros(z)) }

func fromPolar(modulus, angle float64) complex128 {
	if angle == 0 || modulus == 0 {
		return complex(modulus, 0)
	}
	sin, cos := portable.Sincos(angle)
	return complex(modulus*cos, modulus*sin)
}

// complexPower multiplies out a whole power, so that i² is exactly −1.
func complexPower(z, power complex128) complex128 {
	const maxWholePower = 1 << 20
	p, q := real(power), imag(power)
	switch {
	case q == 0 && p == math.Trunc(p) && math.Abs(p) <= maxWholePower:
		if p < 0 {
			z = 1 / z
		}
		product := complex128(1)
		for n := int(math.Abs(p)); n > 0; n /= 2 {
			if n%2 == 1 {
				product *= z
			}
			z *= z
		}
		return product
	case power == 0.5:
		return complexRoot(z)
	case z == 0 && p > 0:
		return 0
	}
	modulus, angle := cmplx.Abs(z), phase(z)
	return fromPolar(portable.Pow(modulus, p)*portable.Exp(-q*angle), p*angle+q*portable.Log(modulus))
}

func formatComplex(z complex128) string {
	sign := " + "
	if imag(z) < 0 {
		sign = " - "
	}
	return lua.FormatNumber(real(z)+0) + sign + lua.FormatNumber(math.Abs(imag(z))) + "i"
}
