package limit

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Time is the value of --timeout. Zero is no limit.
type Time time.Duration

// Type names the value in help.
func (*Time) Type() string { return "TIME" }

func (t *Time) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

// Set takes a bare number for seconds.
func (t *Time) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil && strings.Trim(text, "0123456789.") == "" {
		duration, err = time.ParseDuration(text + "s")
	}
	if err != nil || duration <= 0 {
		return errors.New("write a time above zero, such as 500ms, 10s, 5m or 1h30m")
	}
	*t = Time(duration)
	return nil
}

// Memory is the value of --max-memory, in bytes. Zero is no limit.
type Memory uint64

const (
	megabyte, gigabyte = 1 << 20, 1 << 30
	// Below this, simsh's own needs leave a script no room.
	minMemory = 16 * megabyte
	// Far above any machine's, and far below an overflow.
	maxMemory = 1 << 60
)

var sizeSyntax = regexp.MustCompile(`^([0-9.]+) ?([KMGT])(?:I?B)?$`)

// Type names the value in help.
func (*Memory) Type() string { return "SIZE" }

func (m *Memory) String() string {
	switch {
	case *m == 0:
		return ""
	case *m >= gigabyte:
		return fmt.Sprintf("%.4gGB", float64(*m)/gigabyte)
	}
	return fmt.Sprintf("%.4gMB", float64(*m)/megabyte)
}

// Set counts in powers of 1024, as Slurm does.
func (m *Memory) Set(text string) error {
	wrong := errors.New("write a size with its unit, such as 500MB or 2GB")
	parts := sizeSyntax.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return wrong
	}
	count, err := strconv.ParseFloat(parts[1], 64)
	if err != nil {
		return wrong
	}
	bytes := math.Ldexp(count, 10*strings.Index(" KMGT", parts[2]))
	if bytes < minMemory {
		return fmt.Errorf("simsh needs at least %dMB", minMemory/megabyte)
	}
	*m = Memory(min(bytes, maxMemory))
	return nil
}
