package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/numeric"
	"github.com/simsh/simsh/engine/internal/scratch"
)

// Dop853 is the adaptive eighth-order method of Dormand and Prince, with Hairer's error estimate and dense output.
func Dop853() *Method {
	return &Method{
		Name: "dop853", Title: "DOP853", Order: 8, Adaptive: true,
		About: "Takes twelve slopes a step, and chooses its own steps inside each frame to meet rtol and atol. On smooth motion " +
			"at a tight tolerance they are several times as long as dopri5's, so give it a long dt. Use it for orbits and " +
			"reference answers. Where the rate has kinks or jumps, or bodies touch, it gains nothing.",
		newScheme: func() scheme { return &dop853{} },
	}
}

type dop853 struct {
	slopes  [dop853Stages][]float64
	scratch []float64
}

// The slope at the end of the step is also the first of the next.
func (d *dop853) step(s *Stepper) error {
	if last := &d.slopes[dop853End]; s.continues {
		s.rate, *last = *last, s.rate
	} else if err := s.startRate(); err != nil {
		return err
	}
	d.slopes[0] = s.rate
	resizeEach(d.slopes[1:], len(s.start))
	d.scratch = scratch.Resize(d.scratch, len(s.start))
	return s.adapt(d, 8)
}

// dop853Later is the stages after the first.
var dop853Later = stagesOf(dop853A[1:], dop853C[1:])

// The estimates e₅ and e₃ shrink as h⁶ and h⁴, so this blend of them shrinks as h⁸:
//
//	e = e₅² / √(e₅² + e₃²/100)
func (d *dop853) attempt(s *Stepper) (float64, error) {
	s.interpolated = false
	if stages, slopes := dop853Later[:dop853End], d.slopes[:dop853End+1]; !s.tryFusedStages(stages, slopes) {
		if err := s.evaluateStages(stages, slopes, s.end); err != nil {
			return 0, err
		}
	}
	weightedSum(d.scratch, dop853Error3, d.slopes[:])
	third := s.errorRatio(s.h, d.scratch) / 10
	weightedSum(d.scratch, dop853Error5, d.slopes[:])
	ratio := s.errorRatio(s.h, d.scratch)
	if !numeric.Finite(ratio*ratio + third*third) {
		return math.Inf(1), nil
	}
	if size := math.Sqrt(ratio*ratio + third*third); size > 0 {
		ratio *= ratio / size
	}
	if ratio > 1 || !s.problem.QuarticCurve {
		return ratio, nil
	}
	if err := d.interpolate(s); err != nil {
		return 0, err
	}
	s.interpolated = true
	s.curve.quarticError(d.scratch)
	return max(ratio, s.errorRatio(1, d.scratch)), nil
}

// The seventh-order curve is Hermite's cubic plus four bulges:
//
//	θ²(1 − θ)² (b₁ + θ b₂ + θ(1 − θ) b₃ + θ²(1 − θ) b₄),  bⱼ = h Σ dⱼᵢ kᵢ
func (d *dop853) interpolate(s *Stepper) error {
	if err := s.evaluateStages(dop853Later[dop853End:], d.slopes[:], d.scratch); err != nil {
		return err
	}
	s.cubic(d.slopes[dop853End])
	if numeric.FirstNotFinite(d.slopes[dop853Stages-1]) >= 0 { // the extra stages have left the rate's domain
		return nil
	}
	terms := s.shapeCurve(MaxDegree)
	for _, term := range terms[4:] {
		clear(term)
	}
	for j, powers := range [...][MaxDegree + 1]float64{
		{2: 1, -2, 1}, {3: 1, -2, 1}, {3: 1, -3, 3, -1}, {4: 1, -3, 3, -1},
	} {
		weightedSum(d.scratch, dop853Bulges[j], d.slopes[:])
		for k, factor := range powers {
			if factor != 0 {
				addScaled(terms[k], terms[k], factor*s.h, d.scratch)
			}
		}
	}
	return nil
}

func (*dop853) damping(*Stepper, int) float64 { return 1 }
