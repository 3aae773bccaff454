package number

import (
	"math"

	"github.com/simsh/simsh/internal/portable"
)

// Operator is what +, -, *, /, % or ^ does to two numbers, or nil for another symbol.
func Operator(symbol string) func(x, y float64) float64 {
	switch symbol {
	case "+":
		return func(x, y float64) float64 { return x + y }
	case "-":
		return func(x, y float64) float64 { return x - y }
	case "*":
		return func(x, y float64) float64 { return x * y }
	case "/":
		return func(x, y float64) float64 { return x / y }
	case "%":
		return modulo
	case "^":
		return portable.Pow
	}
	return nil
}

// modulo is the exact remainder, with the sign of y.
func modulo(x, y float64) float64 {
	if x > 0 && x < 1<<53 && y >= 1 && y < 1<<53 && x == float64(int64(x)) && y == float64(int64(y)) {
		return float64(int64(x) % int64(y)) // math.Mod takes a turn of a loop for each bit
	}
	remainder := math.Mod(x, y)
	if remainder != 0 && (remainder < 0) != (y < 0) {
		remainder += y
	}
	return remainder
}
