package integrate

// BackwardEuler is the implicit Euler method.
//
//	y₁ = y₀ + h f(t + h, y₁)
func BackwardEuler() *Method {
	return &Method{
		Name: "backward_euler", Title: "backward Euler", Order: 1, Implicit: true,
		About: "Follows the slope at the end of the step, which it finds by Newton's method. Whatever decays does so at any " +
			"dt, but it damps oscillations that should last. Use it on a stiff equation when stability matters more than accuracy.",
		newScheme: func() scheme { return newImplicit(Tableau{A: [][]float64{{1}}, B: []float64{1}, C: []float64{1}}) },
	}
}
