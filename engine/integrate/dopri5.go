package integrate

import "github.com/simsh/simsh/engine/internal/scratch"

// Dopri5 is the adaptive method of Dormand and Prince.
func Dopri5() *Method {
	return &Method{
		Name: "dopri5", Title: "Dormand-Prince", Order: 5, Adaptive: true,
		About: "Compares a fifth-order step with a fourth-order one, and chooses its own steps inside each frame to keep the " +
			"difference within rtol and atol. Use it when you want the answer more than the lesson, or when the motion has " +
			"fast and slow stretches, as an eccentric orbit does. On a stiff equation it crawls: use radau5.",
		newScheme: newDopri5,
	}
}

type dopri5 struct {
	slopes     [7][]float64
	difference []float64 // of the fifth-order slope from the fourth-order one
}

func newDopri5() scheme { return &dopri5{} }

// The last stage is at the end of the step, so it is also the first of the next.
func (d *dopri5) step(s *Stepper) error {
	if last := &d.slopes[len(d.slopes)-1]; s.continues {
		s.rate, *last = *last, s.rate
	} else if err := s.startRate(); err != nil {
		return err
	}
	d.slopes[0] = s.rate
	if !s.continues {
		resizeEach(d.slopes[1:], len(s.start))
		d.difference = scratch.Resize(d.difference, len(s.start))
	}
	return s.adapt(d, 5)
}

// dopri5Later is the stages after the first.
var dopri5Later = stagesOf([][]float64{
	{1.0 / 5},
	{3.0 / 40, 9.0 / 40},
	{44.0 / 45, -56.0 / 15, 32.0 / 9},
	{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
	{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
	{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
}, []float64{1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1})

// stages has dopri5Later written out, because on a small system loops over it cost more than the rate does.
func (d *dopri5) stages(s *Stepper) error {
	y, end, h, n := s.start, s.end[:len(s.start)], s.h, len(s.start)
	k1, k2, k3, k4 := d.slopes[0][:n], d.slopes[1][:n], d.slopes[2][:n], d.slopes[3][:n]
	k5, k6, k7 := d.slopes[4][:n], d.slopes[5][:n], d.slopes[6][:n]
	rate := s.problem.Rate
	for i := range y {
		end[i] = y[i] + float64(h*(float64(1.0/5*k1[i])))
	}
	if err := rate(s.t+float64(1.0/5*h), end, k2); err != nil {
		return err
	}
	for i := range y {
		end[i] = y[i] + float64(h*(float64(3.0/40*k1[i])+float64(9.0/40*k2[i])))
	}
	if err := rate(s.t+float64(3.0/10*h), end, k3); err != nil {
		return err
	}
	for i := range y {
		end[i] = y[i] + float64(h*(float64(44.0/45*k1[i])-float64(56.0/15*k2[i])+float64(32.0/9*k3[i])))
	}
	if err := rate(s.t+float64(4.0/5*h), end, k4); err != nil {
		return err
	}
	for i := range y {
		end[i] = y[i] + float64(h*(float64(19372.0/6561*k1[i])-float64(25360.0/2187*k2[i])+float64(64448.0/6561*k3[i])-
			float64(212.0/729*k4[i])))
	}
	if err := rate(s.t+float64(8.0/9*h), end, k5); err != nil {
		return err
	}
	for i := range y {
		end[i] = y[i] + float64(h*(float64(9017.0/3168*k1[i])-float64(355.0/33*k2[i])+float64(46732.0/5247*k3[i])+
			float64(49.0/176*k4[i])-float64(5103.0/18656*k5[i])))
	}
	if err := rate(s.t+h, end, k6); err != nil {
		return err
	}
	for i := range y {
		end[i] = y[i] + float64(h*(float64(35.0/384*k1[i])+float64(500.0/1113*k3[i])+float64(125.0/192*k4[i])-
			float64(2187.0/6784*k5[i])+float64(11.0/84*k6[i])))
	}
	return rate(s.t+h, end, k7)
}

func (d *dopri5) attempt(s *Stepper) (float64, error) {
	if !s.tryFusedStages(dopri5Later, d.slopes[:]) {
		if err := d.stages(s); err != nil {
			return 0, err
		}
	}
	n := len(s.start)
	k1, k3, k4, k5, k6, k7 := d.slopes[0][:n], d.slopes[2][:n], d.slopes[3][:n], d.slopes[4][:n], d.slopes[5][:n], d.slopes[6][:n]
	difference := d.difference[:n]
	for i := range difference {
		difference[i] = 71.0/57600*k1[i] - 71.0/16695*k3[i] + 71.0/1920*k4[i] - 17253.0/339200*k5[i] + 22.0/525*k6[i] - 1.0/40*k7[i]
	}
	return s.errorRatio(s.h, difference), nil
}

// Shampine's fourth-order curve is Hermite's cubic plus a bulge, θ²(1 − θ)² h Σ dᵢ kᵢ.
func (d *dopri5) interpolate(s *Stepper) error {
	s.cubic(d.slopes[len(d.slopes)-1])
	terms := s.shapeCurve(4)
	weightedSum(terms[4], []float64{
		-12715105075.0 / 11282082432, 0, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
		701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423,
	}, d.slopes[:])
	for i := range terms[4] {
		bulge := s.h * terms[4][i]
		terms[2][i], terms[3][i], terms[4][i] = terms[2][i]+bulge, terms[3][i]-2*bulge, bulge
	}
	return nil
}

func (*dopri5) damping(*Stepper, int) float64 { return 1 }
