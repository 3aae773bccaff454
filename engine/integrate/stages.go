package integrate

// Stage is one evaluation of an explicit Runge-Kutta step: that at the time t + Time·h, and in the state
//
//	y + (Step·h)·Σ Weights[j]·slopes[j]
//
// The sum goes from left to right and leaves out zero weights. Each operation is rounded, so the schemes write float64(a*b).
// It is an alias, so that a compiler can declare the same type without importing this package.
type Stage = struct {
	Time, Step float64
	Weights    []float64
}

// StagesFunc evaluates stages in order into the last so many slopes, and leaves the last one's state in end.
// It may decline, and must if a number is not finite. A list of stages never changes.
type StagesFunc func(stages []Stage, t, h float64, y []float64, slopes [][]float64, end []float64) (isDone bool)

// stagesOf gives the stages of a tableau's rows.
func stagesOf(a [][]float64, c []float64) (stages []Stage) {
	for i, row := range a {
		stages = append(stages, Stage{c[i], 1, row})
	}
	return stages
}

// tryFusedStages offers the stages to Problem.Stages, and reports whether that has evaluated them.
func (s *Stepper) tryFusedStages(stages []Stage, slopes [][]float64) bool {
	return s.problem.Stages != nil && s.problem.Stages(stages, s.t, s.h, s.start, slopes, s.end)
}

// evaluateStages evaluates the stages one by one, in the manner of a StagesFunc. Each must have a Step of 1.
func (s *Stepper) evaluateStages(stages []Stage, slopes [][]float64, end []float64) error {
	first := len(slopes) - len(stages)
	for i, stage := range stages {
		combine(end, s.start, s.h, stage.Weights, slopes)
		if err := s.problem.Rate(s.t+float64(stage.Time*s.h), end, slopes[first+i]); err != nil {
			return err
		}
	}
	return nil
}
