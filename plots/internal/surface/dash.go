package surface

// Dash is a line's pattern.
type Dash string

// The dash patterns.
const (
	Solid      Dash = "solid"
	Dashed     Dash = "dashed"
	Dotted     Dash = "dotted"
	DashDot    Dash = "dashdot"
	LongDash   Dash = "longdash"
	DashDotDot Dash = "dashdotdot"
)

// DashPattern returns the alternating lengths of dash and gap.
func (p Pen) DashPattern() []float64 {
	var lengths []float64
	switch p.Dash {
	case Dashed:
		lengths = []float64{4.2, 2.2}
	case Dotted:
		lengths = []float64{1.1, 1.5}
	case DashDot:
		lengths = []float64{5.5, 1.7, 1.1, 1.7}
	case LongDash:
		lengths = []float64{8.5, 2.6}
	case DashDotDot:
		lengths = []float64{4.5, 1.5, 1.1, 1.5, 1.1, 1.5}
	}
	for i := range lengths {
		lengths[i] *= max(p.Width, 1.5)
	}
	return lengths
}
