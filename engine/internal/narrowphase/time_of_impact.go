package narrowphase

// Approach describes a gap between two things over a time that runs from 0 to 1.
type Approach struct {
	// Start is the gap at time 0, and Level the gap that counts as an impact, which is below that.
	Start, Level float64
	// Speed bounds how fast the gap closes.
	Speed float64
	// Grazing is the depth of an overlap that may go unseen.
	Grazing float64
}

// TimeOfImpact is the last time before the gap first falls to its level, by conservative advancement (Mirtich 1996): each advance is
// no longer than the gap could close in, so nothing tunnels. A lower bound on the advances keeps a near miss from taking for ever.
func (a Approach) TimeOfImpact(gapAt func(time float64) float64) (time float64, found bool) {
	const leastAdvance, bisections = 1e-6, 52
	for open, gap := 0.0, a.Start-a.Level; open < 1 && a.Speed > 0; {
		shut := min(open+max(max(gap, a.Grazing)/a.Speed, leastAdvance), 1)
		gap = gapAt(shut) - a.Level
		if gap >= 0 {
			open = shut
			continue
		}
		for range bisections {
			if middle := (open + shut) / 2; gapAt(middle) < a.Level {
				shut = middle
			} else {
				open = middle
			}
		}
		return open, true
	}
	return 0, false
}
