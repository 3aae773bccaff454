package integrate

// Heun is the improved Euler method, or explicit trapezium rule.
//
//	y₁ = y₀ + h (f(t, y₀) + f(t + h, y₀ + h f(t, y₀)))/2
func Heun() *Method {
	return &Method{
		Name: "heun", Title: "Heun", Order: 2,
		About: "Predicts the end of the step with Euler, then averages the slopes at the two ends. It costs as much as " +
			"midpoint, and on a linear equation with constant coefficients gives the same answer. Use it as the simplest predictor-corrector.",
		newScheme: func() scheme {
			return newExplicit(Tableau{A: [][]float64{{}, {1}}, B: []float64{0.5, 0.5}, C: []float64{0, 1}})
		},
	}
}
