package scripts

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestEveryExampleIsFoundByItsNameAndHasASummary(t *testing.T) {
	for _, example := range Examples() {
		for _, name := range []string{example.Name, example.Topic + "/" + example.Name} {
			if found, _ := Find(name); found != example {
				t.Errorf("%s finds the one in %q, not in %q", name, found.Topic, example.Topic)
			}
		}
		if example.Topic == benchmarks {
			t.Errorf("the workload %s is listed as an example", example.Name)
		}
		if example.Summary == "" {
			t.Errorf("%s has no opening comment", example.Name)
		}
	}
}

func TestNoScriptIsLeftOutOfTheCatalogue(t *testing.T) {
	for _, pattern := range []string{"*.lua", "*/*/*.lua"} {
		strays, _ := fs.Glob(os.DirFS("."), pattern)
		if strays = slices.DeleteFunc(strays, func(path string) bool { return strings.HasPrefix(path, benchmarks+"/") }); len(strays) > 0 {
			t.Errorf("%q are not of the form <topic>/<name>.lua", strays)
		}
	}
}

func TestSummaryIsTheFirstCommentLine(t *testing.T) {
	if got := Summary("#!/usr/bin/env simsh\n-- A ball falls.\r\n-- Look at it.\n"); got != "A ball falls." {
		t.Errorf("got %q", got)
	}
}
