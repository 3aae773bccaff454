package integrate

// explicit is a Runge-Kutta method each of whose stages needs only those before it.
type explicit struct {
	Tableau
	order  int
	slopes [][]float64
	later  []Stage // after the first
}

func newExplicit(tableau Tableau, order int) *explicit {
	return &explicit{tableau, order, make([][]float64, len(tableau.B)), stagesOf(tableau.A[1:], tableau.C[1:])}
}

func (e *explicit) step(s *Stepper) error {
	if err := s.startRate(); err != nil {
		return err
	}
	err := e.stages(s)
	combine(s.end, s.start, s.h, e.B, e.slopes)
	return err
}

// stages fills the slopes from s.rate, and leaves the last stage's state in s.end.
func (e *explicit) stages(s *Stepper) error {
	resizeEach(e.slopes[1:], len(s.start))
	e.slopes[0] = s.rate
	if len(e.later) > 0 && s.atOnce(e.later, e.slopes) {
		return nil
	}
	return s.inTurn(e.later, e.slopes, s.end)
}

func (e *explicit) interpolate(s *Stepper) error {
	switch e.order {
	case 1:
		s.straight()
	case 2:
		s.parabolaFromRate()
	default:
		return s.hermite()
	}
	return nil
}

// weigh sets sum = Σ weights[j]·vectors[j].
func weigh(sum, weights []float64, vectors [][]float64) {
	clear(sum)
	for j, weight := range weights {
		if weight != 0 {
			addScaled(sum, sum, weight, vectors[j])
		}
	}
}

// combine sets sum = y + h Σ weights[j]·slopes[j]. It adds y last, so that y is rounded once.
func combine(sum, y []float64, h float64, weights []float64, slopes [][]float64) {
	weigh(sum, weights, slopes)
	addScaled(sum, y, h, sum)
}
