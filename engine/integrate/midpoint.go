package integrate

// Midpoint is the explicit midpoint method.
//
//	y₁ = y₀ + h f(t + h/2, y₀ + h f(t, y₀)/2)
func Midpoint() *Method {
	return &Method{
		Name: "midpoint", Title: "midpoint", Order: 2,
		About: "Takes half an Euler step, then crosses the whole step with the slope found there. Halving dt divides the " +
			"error by 4. An oscillation slowly gains energy. Use it to see what one more evaluation buys over Euler.",
		newScheme: func() scheme {
			return newExplicit(Tableau{A: [][]float64{{}, {0.5}}, B: []float64{0, 1}, C: []float64{0, 0.5}})
		},
	}
}
