package english

import "testing"

func TestCount(t *testing.T) {
	for want, got := range map[string]string{
		"1 body": Count(1, "body"), "2 bodies": Count(2, "body"), "2 arrays": Count(2, "array"), "0 rows": Count(0, "row"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
