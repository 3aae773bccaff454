package view

import (
	"testing"
	"time"
)

func TestAGuestsNameCanBeSeenAndToldFromOthers(t *testing.T) {
	guests := guestList{changed: func([]string) {}}
	for _, name := range []string{"\u200d", "\u200c \u200d", "\u3164", "\u115f\u1160", "\uffa0", "\u2800", "\ufe0f", "\u034f", "\u0301", "\u17b4"} {
		if _, err := guests.join(name, time.Time{}); err == nil {
			t.Errorf("%+q was accepted", name)
		}
	}
	for _, c := range []struct{ asked, given string }{
		{"Ada", "Ada"},
		{"Ada\u200d", "Ada\u200d 2"},
		{"\u3164Ada", "\u3164Ada 3"},
		{"Ade\u0301", "Ade\u0301"},
		{"Ade", "Ade"},
		{"علی\u200cرضا", "علی\u200cرضا"},
		{"👩\u200d🔬", "👩\u200d🔬"},
	} {
		g, err := guests.join(c.asked, time.Time{})
		if err != nil {
			t.Fatalf("%+q: %v", c.asked, err)
		}
		if g.Name != c.given {
			t.Errorf("%+q became %+q, want %+q", c.asked, g.Name, c.given)
		}
	}
}
