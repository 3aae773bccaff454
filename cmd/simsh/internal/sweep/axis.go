package sweep

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/simsh/simsh/lua"
)

// An Axis is a parameter and the values that it takes, each as --set would give it to one run.
type Axis struct {
	Name   string
	Values []string
}

// firstItem matches up to a comma that is neither escaped nor inside a vec.
var firstItem = regexp.MustCompile(`(?s)^(?:\s*(?:vec)?\([^()]*\)|\s*\{[^{}]*\})?(?:\\,|[^,])*`)

var unescape = strings.NewReplacer(`\,`, ",", `\:`, ":")

// ParseAxis reads values and ranges first:last:step, with commas between them. Quotes are ordinary characters.
func ParseAxis(name, list string) (Axis, error) {
	axis, seen := Axis{Name: name}, map[string]bool{}
	for rest, more := list, true; more; {
		item := firstItem.FindString(rest)
		rest, more = strings.CutPrefix(rest[len(item):], ",")
		values, err := expand(item)
		if err != nil {
			return axis, fmt.Errorf("--set %s=%s: %w", name, item, err)
		}
		for _, value := range values {
			if seen[value] {
				return axis, fmt.Errorf("--set %s has the value %q twice; to run a case again with another seed, use --repeats", name, value)
			}
			seen[value] = true
		}
		axis.Values = append(axis.Values, values...)
		if len(axis.Values) > MaxCases {
			return axis, fmt.Errorf("--set %s has more than %d values, which is the most that a sweep can run", name, MaxCases)
		}
	}
	return axis, nil
}

func expand(item string) ([]string, error) {
	var bounds []*big.Rat
	for part := range strings.SplitSeq(item, ":") {
		x, isNumber := parseFinite(part)
		if !isNumber {
			return []string{unescape.Replace(item)}, nil
		}
		// The decimal that was meant, so that three steps of 0.1 make 0.3 and the last value is not missed.
		exact, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
		bounds = append(bounds, exact)
	}
	switch len(bounds) {
	case 1:
		return []string{item}, nil
	case 3:
		return steps(bounds[0], bounds[1], bounds[2])
	}
	return nil, errors.New(`a range is first:last:step, as in 1:10:1; in text, write a colon as \:`)
}

func steps(first, last, step *big.Rat) ([]string, error) {
	if step.Sign() == 0 {
		return nil, errors.New("a range is first:last:step, and its step cannot be 0")
	}
	span := new(big.Rat).Sub(last, first)
	span.Quo(span, step)
	count := new(big.Int).Quo(span.Num(), span.Denom())
	switch {
	case span.Sign() < 0:
		return nil, errors.New("a range is first:last:step, and this step leads away from the last value")
	case span.Sign() > 0 && count.Sign() == 0: // Probably first:step:last, as in MATLAB.
		return nil, errors.New("a range is first:last:step, in that order, and this step is longer than the range")
	case count.Cmp(big.NewInt(MaxCases)) >= 0:
		return nil, fmt.Errorf("that is more than %d values, which is the most that a sweep can run; use a longer step", MaxCases)
	}
	values := make([]string, count.Int64()+1)
	at := new(big.Rat).Set(first)
	for i := range values {
		x, _ := at.Float64()
		values[i] = formatExactly(x)
		at.Add(at, step)
	}
	return values, nil
}

func parseFinite(text string) (float64, bool) {
	x, ok := lua.ParseNumber(text)
	return x, ok && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// formatExactly writes a number as a person would, unless that loses digits.
func formatExactly(x float64) string {
	if back, _ := lua.ParseNumber(lua.FormatNumber(x)); back == x {
		return lua.FormatNumber(x)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
