package coord

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tick is a mark on an axis. A minor one has no text.
type Tick struct {
	Position float64
	Value    float64
	Text     string
}

// Numbers whose leading digit lies between these powers of ten are written out in full.
const smallestPlain, largestPlain = -3, 5

// Ticks returns round values about spacing apart, or further if their texts need more room along the axis.
func (a *Axis) Ticks(spacing float64, labelLength func(text string) float64) []Tick {
	if a.Names != nil {
		return a.namedTicks()
	}
	for count := max(a.Length()/spacing, 2.5); ; count *= 0.8 {
		var ticks []Tick
		if a.Log {
			ticks = a.logTicks(count)
		} else {
			ticks = a.linearTicks(count)
		}
		if count < 2 || !Overlap(ticks, labelLength) {
			return ticks
		}
	}
}

// FactoredTicks is Ticks without the power of ten that their texts share, such as "×10⁶". The caller must show that factor.
func (a *Axis) FactoredTicks(spacing float64, labelLength func(text string) float64) (ticks []Tick, factor string) {
	if a.Names != nil {
		return a.namedTicks(), ""
	}
	mantissa := func(text string) string {
		digits, _, _ := strings.Cut(text, "×")
		return digits
	}
	ticks = a.Ticks(spacing, func(text string) float64 { return labelLength(mantissa(text)) })
	factors := map[string]bool{}
	for i, t := range ticks {
		if t.Text != "" && t.Text != "0" {
			ticks[i].Text = mantissa(t.Text)
			factor = strings.TrimPrefix(t.Text, ticks[i].Text)
			factors[factor] = true
		}
	}
	if len(factors) > 1 {
		return a.Ticks(spacing, labelLength), ""
	}
	return ticks, factor
}

// Overlap reports whether any two tick labels collide, given the length that each needs.
func Overlap(ticks []Tick, labelLength func(string) float64) bool {
	var previous Tick
	for _, t := range ticks {
		if t.Text == "" {
			continue
		}
		if previous.Text != "" && math.Abs(t.Position-previous.Position) < (labelLength(t.Text)+labelLength(previous.Text))/2 {
			return true
		}
		previous = t
	}
	return false
}

func (a *Axis) namedTicks() []Tick {
	var ticks []Tick
	for i, name := range a.Names {
		ticks = a.appendTick(ticks, a.Scaled(float64(i+1)), name)
	}
	return ticks
}

// appendTick adds a tick at a scaled value if it is on the axis.
func (a *Axis) appendTick(ticks []Tick, scaled float64, text string) []Tick {
	const slack = 0.01 // pixels, so that round-off does not lose a tick at the very end
	position := a.PositionOfScaled(scaled)
	if position >= min(a.From, a.To)-slack && position <= max(a.From, a.To)+slack {
		return append(ticks, Tick{position, a.Unscaled(scaled), text})
	}
	return ticks
}

// RoundStep returns the step digit·10^exponent, with digit 1, 2 or 5, that is nearest to a rough one.
func RoundStep(rough float64) (digit int64, exponent int) {
	exponent = int(math.Floor(math.Log10(rough)))
	switch mantissa := rough / math.Pow10(exponent); {
	case mantissa < math.Sqrt(1*2):
		return 1, exponent
	case mantissa < math.Sqrt(2*5):
		return 2, exponent
	case mantissa < math.Sqrt(5*10):
		return 5, exponent
	}
	return 1, exponent + 1
}

// Decimal returns the number nearest to n·10^exponent.
func Decimal(n int64, exponent int) float64 {
	// Out of range gives an infinity, which no axis holds.
	value, _ := strconv.ParseFloat(strconv.FormatInt(n, 10)+"e"+strconv.Itoa(exponent), 64)
	return value
}

// linearTicks works in whole multiples of a power of ten, so that texts are exact and distinct.
func (a *Axis) linearTicks(count float64) []Tick {
	low, high := a.Unscaled(min(a.Low, a.High)), a.Unscaled(max(a.Low, a.High))
	size := max(math.Abs(low), math.Abs(high))
	if !(high-low > size*Resolution/2 && high-low > 0.1/MaxValue) {
		return nil
	}
	digit, exponent := RoundStep((high - low) / count)
	if a.Integer && exponent < 0 && high-low >= 1 {
		digit, exponent = 1, 0
	}
	step := Decimal(digit, exponent)
	var multiples []int64
	leading := math.MinInt
	for k := int64(math.Floor(low / step)); k <= int64(math.Ceil(high/step)); k++ {
		if n := k * digit; a.appendTick(nil, a.Scaled(Decimal(n, exponent)), "") != nil {
			multiples = append(multiples, n)
			leading = max(leading, exponent+len(strconv.FormatInt(max(n, -n), 10))-1)
		}
	}
	if len(multiples) < 2 && count < 4 {
		return a.linearTicks(count * 1.5)
	}
	var ticks []Tick
	for _, n := range multiples {
		ticks = a.appendTick(ticks, a.Scaled(Decimal(n, exponent)), numberText(n, exponent, leading))
	}
	return ticks
}

func (a *Axis) logTicks(count float64) []Tick {
	low, high := min(a.Low, a.High), max(a.Low, a.High)
	perDecade := count / (high - low)
	stride := 1
	if perDecade < 0.75 {
		digit, exponent := RoundStep(1.2 / perDecade)
		stride = max(2, int(Decimal(digit, exponent)))
	}
	const decadesInFloat64 = 330
	var ticks []Tick
	labelled := 0
	for exponent := int(max(math.Floor(low), -decadesInFloat64)); exponent <= int(min(high+1, decadesInFloat64)); exponent++ {
		for digit := int64(1); digit <= 9; digit++ {
			text := ""
			switch {
			case perDecade >= 1.9 && high-low < 2.6 && (digit == 1 || digit == 2 || digit == 5):
				text = numberText(digit, exponent, exponent)
				if low < smallestPlain-1 || high > largestPlain+1 {
					text = strings.TrimPrefix(strconv.FormatInt(digit, 10)+"×"+powerText(exponent), "1×")
				} else if exponent < 0 {
					text = numberText(digit, exponent, 0)
				}
			case digit == 1 && exponent%stride == 0:
				text = powerText(exponent)
			case digit > 1 && (stride > 1 || perDecade < 0.9) || stride > 5:
				continue
			}
			before := len(ticks)
			ticks = a.appendTick(ticks, float64(exponent)+math.Log10(float64(digit)), text)
			if len(ticks) > before && text != "" {
				labelled++
			}
		}
	}
	if labelled < 2 && high-low < 3 || labelled < 3 && high-low < 1 {
		return a.linearTicks(count)
	}
	return ticks
}

// numberText writes n·10^exponent for an axis whose largest number starts at 10^leading.
func numberText(n int64, exponent, leading int) string {
	suffix := ""
	if leading < smallestPlain || leading > largestPlain {
		exponent -= leading
		suffix = "×" + powerText(leading)
	}
	if n == 0 {
		return "0"
	}
	digits := strconv.FormatInt(max(n, -n), 10) + strings.Repeat("0", max(exponent, 0))
	if exponent < 0 {
		digits = strings.Repeat("0", max(0, 1-exponent-len(digits))) + digits
		digits = digits[:len(digits)+exponent] + "." + digits[len(digits)+exponent:]
	}
	if n < 0 {
		digits = "−" + digits
	}
	return digits + suffix
}

// NumberTexts writes ascending values, each with the digits that place it to a thousandth of the way to its neighbours.
func NumberTexts(values []float64) []string {
	const mostDigits = 17
	texts := make([]string, len(values))
	for i, value := range values {
		gap := math.Abs(value)
		for _, other := range values[max(i-1, 0):min(i+2, len(values))] {
			if other != value {
				gap = min(gap, math.Abs(other-value))
			}
		}
		for decimals := range mostDigits {
			mantissa, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', decimals, 64), "e")
			n, _ := strconv.ParseInt(strings.Replace(mantissa, ".", "", 1), 10, 64)
			leading, _ := strconv.Atoi(power)
			texts[i] = strings.TrimPrefix(numberText(n, leading-decimals, leading), "1×")
			if math.Abs(Decimal(n, leading-decimals)-value) <= gap/1000 && (decimals >= leading || leading > largestPlain) {
				break
			}
		}
	}
	return texts
}

func powerText(exponent int) string {
	return "10" + strings.Map(func(r rune) rune {
		return []rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹")[strings.IndexRune("-0123456789", r)]
	}, strconv.Itoa(exponent))
}

// Labelled drops the minor ticks, in place.
func Labelled(ticks []Tick) []Tick {
	return slices.DeleteFunc(ticks, func(t Tick) bool { return t.Text == "" })
}
