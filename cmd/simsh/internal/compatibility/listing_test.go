package compatibility

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	update   = flag.Bool("update", false, "record additions to the interface")
	breaking = flag.Bool("break", false, "with -update, also drop or change what is listed")
)

const updateCommand = "go test ./cmd/simsh/internal/compatibility -update"

func TestInterfacesMatchTheirListings(t *testing.T) {
	for name, list := range map[string]func(*testing.T) []string{"lua": listLua, "commands": listCommands} {
		t.Run(name, func(t *testing.T) {
			must(t, checkListing(filepath.Join("testdata", name+".txt"), list(t), *update, *breaking))
		})
	}
}

// checkListing compares the facts of an interface with the sorted lines of a file.
func checkListing(path string, present []string, update, breaking bool) error {
	text, err := os.ReadFile(path)
	if err != nil && (!update || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	slices.Sort(listed)
	present = slices.Compact(slices.Sorted(slices.Values(present)))
	lost := missing("-", listed, present)
	added := missing("+", present, listed)
	switch {
	case lost != "" && (!update || !breaking):
		return fmt.Errorf("the lines of %s marked - are no longer true:\n%s%s"+
			"Users rely on them, so keep the old form beside the new. If no user can be hurt: %s -break", path, lost, added, updateCommand)
	case update:
		return os.WriteFile(path, []byte(strings.Join(present, "\n")+"\n"), 0o644)
	case added != "":
		return fmt.Errorf("%s lacks:\n%sTo record these, which later releases must then keep: %s", path, added, updateCommand)
	}
	return nil
}

// missing marks each of lines that is not among the sorted others.
func missing(mark string, lines, others []string) string {
	var text strings.Builder
	for _, line := range lines {
		if _, found := slices.BinarySearch(others, line); !found {
			fmt.Fprintln(&text, mark, line)
		}
	}
	return text.String()
}

func TestCheckListing(t *testing.T) {
	const before = "A.x: 1\r\nB.x: 1\r\n"
	for _, c := range []struct {
		present          string
		update, breaking bool
		complaint, after string
	}{
		{"B.x: 1,A.x: 1", false, false, "", before},
		{"A.x: 1,B.x: 1,C.x: 1", false, false, "+ C.x: 1\nTo record", before},
		{"A.x: 1,B.x: 1,C.x: 1", true, false, "", "A.x: 1\nB.x: 1\nC.x: 1\n"},
		{"A.x: 1", false, false, "- B.x: 1\n", before},
		{"A.x: 1", true, false, "- B.x: 1\n", before},
		{"A.x: 1,B.x: 2", true, false, "- B.x: 1\n+ B.x: 2\n", before},
		{"A.x: 1,B.x: 2", false, true, "- B.x: 1\n+ B.x: 2\n", before},
		{"A.x: 1,B.x: 2", true, true, "", "A.x: 1\nB.x: 2\n"},
	} {
		path := filepath.Join(t.TempDir(), "listing.txt")
		must(t, os.WriteFile(path, []byte(before), 0o644))
		err := checkListing(path, strings.Split(c.present, ","), c.update, c.breaking)
		if (err == nil) != (c.complaint == "") || err != nil && !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%+v: got %v", c, err)
		}
		if after, _ := os.ReadFile(path); string(after) != c.after {
			t.Errorf("%+v: left %q", c, after)
		}
	}
}

func TestADeletedListingFailsUntilItIsRecorded(t *testing.T) {
	path, facts := filepath.Join(t.TempDir(), "listing.txt"), []string{"A.x: 1"}
	if checkListing(path, facts, false, false) == nil {
		t.Error("passed with no listing")
	}
	must(t, checkListing(path, facts, true, false))
	must(t, checkListing(path, facts, false, false))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
