package integrate

// explicit is a Runge-Kutta method each of whose stages needs only those before it.
type explicit struct {
	Tableau
	slopes [][]float64
	later  []Stage // after the first
}

func newExplicit(tableau Tableau) *explicit {
	return &explicit{tableau, make([][]float64, len(tableau.B)), stagesOf(tableau.A[1:], tableau.C[1:])}
}

func (e *explicit) step(s *Stepper) error {
	if err := s.startRate(); err != nil {
		return err
	}
	resizeEach(e.slopes[1:], len(s.start))
	e.slopes[0] = s.rate
	if len(e.later) > 0 && !s.tryFusedStages(e.later, e.slopes) {
		if err := s.evaluateStages(e.later, e.slopes, s.end); err != nil {
			return err
		}
	}
	combine(s.end, s.start, s.h, e.B, e.slopes)
	return nil
}

func (*explicit) interpolate(s *Stepper) error {
	switch s.method.Order {
	case 1:
		s.straight()
	case 2:
		s.parabolaFromRate()
	default:
		return s.hermite()
	}
	return nil
}

// weightedSum sets sum = Σ weights[j]·vectors[j].
func weightedSum(sum, weights []float64, vectors [][]float64) {
	clear(sum)
	for j, weight := range weights {
		if weight != 0 {
			addScaled(sum, sum, weight, vectors[j])
		}
	}
}

// combine sets sum = y + h Σ weights[j]·slopes[j]. It adds y last, so that y is rounded once.
func combine(sum, y []float64, h float64, weights []float64, slopes [][]float64) {
	weightedSum(sum, weights, slopes)
	addScaled(sum, y, h, sum)
}
