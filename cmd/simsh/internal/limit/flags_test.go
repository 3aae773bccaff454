package limit

import (
	"testing"
	"time"
)

func TestTimes(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"10": 10 * time.Second, "0.5": time.Second / 2, "5m": 5 * time.Minute, "1h30m": 90 * time.Minute,
		"": 0, "0": 0, "-1s": 0, "1h30": 0, "soon": 0, "99999999999999": 0,
	} {
		var got Time
		if err := got.Set(text); got != Time(want) || (err != nil) != (want == 0) {
			t.Errorf("%q gave %s and %v", text, &got, err)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]Memory{
		"500MB": 500 << 20, "2g": 2 << 30, "1.5 GiB": 3 << 29, "65536K": 64 << 20, "99999999999999T": maxMemory,
		"": 0, "500": 0, "1MB": 0, "-1GB": 0, "1.2.3GB": 0,
	} {
		var got Memory
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %d and %v", text, got, err)
		}
	}
}
