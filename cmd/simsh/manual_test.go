package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/scripts"
)

// TestManual tries the blocks of each page in order, in one folder and one Lua state.
//
//	lua      is run, and must print what its --> comments say
//	sh       is run by sh -e, unless it builds or fetches simsh; with --view or --slurm only its flags are checked
//	console  is typed at the prompt, and must print its other lines
//
// A comment on the line before a block says more:
//
//	<!-- file: NAME -->     it is saved under that name, for a later block to run
//	<!-- fails: TEXT -->    it must fail with that text
//	<!-- output: -->        the block before must have printed its lines
//	<!-- not run: WHY -->   it is left alone
//	<!-- from: PATH -->     it must stand in that file of the source, as every go block must
//
// Before a table, <!-- cells: LANGUAGE --> makes a block of each piece of code in its second column.
func TestManual(t *testing.T) {
	for path, text := range manual(t) {
		if filepath.Base(path) == "reference.md" {
			continue // generated from declarations, whose examples have their own test
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			for _, problem := range problemsOfPage(t, text) {
				t.Error(problem)
			}
		})
	}
}

func TestManualTestFindsFaults(t *testing.T) {
	needShell(t)
	fenced := func(language, code string) string { return "```" + language + "\n" + code + "\n```\n" }
	block := func(code string) string { return fenced("lua", code) }
	for page, want := range map[string]int{
		block("local x = 1") + block("assert(x == 1)"):                              0,
		"<!-- fails: boom -->\n\n" + block("error('boom')") + block("x = 1"):        0,
		"<!-- fails: boom -->\n" + block("error('other')"):                          1,
		"<!-- fails: boom -->\n" + block("x = 1"):                                   1,
		block("error('boom')") + block("if x then"):                                 2,
		"1. In a list:\n   ```lua\n   error('boom')\n   ```\n":                      1,
		block("sim.check('one', 1, 2, 0.1)"):                                        1,
		block("print(1, 2) --> 1  2") + block("print(12) --> 1"):                    1,
		"<!-- file: a/b.lua -->\n" + block("x = 1") + fenced("sh", "simsh a/b.lua"): 0,
		fenced("sh", "simsh missing.lua\nsimsh version"):                            1,
		block("print(1)") + "<!-- output: -->\n" + fenced("text", "2"):              1,
		"<!-- not run: why -->\n" + fenced("sh", "false"):                           0,
		fenced("sh", "simsh run lorenz --view --sede 2"):                            1,
		"<!-- cells: lua -->\n| `a(` | `x = 1`, `b(` | `c(` |\n":                    1,
		fenced("console", "simsh> 1 + 1\n3"):                                        1,
		"<!-- from: go.mod -->\n" + fenced("go", "func gone()"):                     1,
		fenced("go", "x := 1") + fenced("bash", "simsh version"):                    2,
	} {
		if got := problemsOfPage(t, page); len(got) != want {
			t.Errorf("%q: got %q, want %d problems", page, got, want)
		}
	}
}

func TestManualNamesWhatExists(t *testing.T) {
	pages := manual(t)
	links := regexp.MustCompile(`(?:\]\(|(?:src|href)=")([\w./-]*)(?:#([\w-]+))?[)"]`)
	examples := regexp.MustCompile("`simsh (?:run|examples) ([a-z_0-9]+)[ `]")
	for path, text := range pages {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(pages[filepath.Join(repository, "README.md")], "(docs/"+name) {
			t.Errorf("the README does not lead to %s", name)
		}
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), link[0])
			}
		}
		for _, mention := range examples.FindAllStringSubmatch(text, -1) {
			if _, ok := scripts.Find(mention[1]); !ok {
				t.Errorf("%s: there is no example %s", filepath.Base(path), mention[1])
			}
		}
	}
}

// anchors are the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// repository is found before any test changes the current folder.
var repository, _ = filepath.Abs("../..")

// manual is the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		must(t, err)
		pages[filepath.Join(repository, strings.TrimPrefix(filepath.ToSlash(path), "../../"))] = string(text)
	}
	return pages
}

var (
	fencedBlock  = regexp.MustCompile("(?s)(?:<!-- ([a-z ]+): ?([^\n]*?) -->\\s*)?```(\\w*)\r?\n(.*?)```")
	printedValue = regexp.MustCompile(`--> ([^…\n]*)`)
	typedLine    = regexp.MustCompile(`(?m)^(?:simsh|  \.\.\.)> (.*\n)`)
	// These need a clone, an archive or the network.
	buildCommand = regexp.MustCompile(`(?m)^(go|git|curl|tar|unzip|scripts/\S+|\.ci/\S+)\s`)
	// These would wait for Ctrl-C, or submit a job to the reader's cluster.
	outwardFlag = regexp.MustCompile(`--(view|slurm)\b`)
	markedTable = regexp.MustCompile(`<!-- cells: (\w+) -->\s*((?:\|.*\n)+)`)
	codeSpan    = regexp.MustCompile("`([^`]+)`")
)

func cellsAsBlocks(table string) (blocks string) {
	parts := markedTable.FindStringSubmatch(table)
	for row := range strings.Lines(parts[2]) {
		for _, span := range codeSpan.FindAllStringSubmatch(strings.Split(row, "|")[2], -1) {
			blocks += "```" + parts[1] + "\n" + span[1] + "\n```\n"
		}
	}
	return blocks
}

func problemsOfPage(t *testing.T, page string) (problems []string) {
	t.Chdir(t.TempDir())
	var output strings.Builder
	workbench := bindings.New(bindings.Options{
		Options:  lua.Options{Stdin: strings.NewReader(""), Stdout: &output, Stderr: io.Discard, Seed: 1},
		Terminal: func() plots.Terminal { return plots.Terminal{Columns: 80, Rows: 24} },
	})
	page = markedTable.ReplaceAllStringFunc(page, cellsAsBlocks)
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		note, detail, language, code := block[1], block[2], block[3], block[4]
		if note != "output" {
			output.Reset()
		}
		var err error
		switch {
		case note == "file":
			err = errors.Join(os.MkdirAll(filepath.Dir(detail), 0o755), os.WriteFile(detail, []byte(code), 0o644))
		case note == "output":
			err = mustHold(output.String(), strings.Split(code, "\n")...)
		case note == "from":
			source, _ := os.ReadFile(filepath.Join(repository, detail))
			err = mustHold(string(source), code)
		case note == "not run", language == "sh" && buildCommand.MatchString(code):
		case language == "lua":
			err = evaluate(t, workbench, code, &output)
		case language == "sh":
			if outwardFlag.MatchString(code) {
				code = `simsh() { command simsh "$@" --help; }` + "\n" + code
			}
			err = shell(t, code, "", &output)
		case language == "console":
			var typed string
			for _, line := range typedLine.FindAllStringSubmatch(code, -1) {
				typed += line[1]
			}
			err = shell(t, "simsh", typed, &output)
			err = cmp.Or(err, mustHold(output.String(), strings.Split(typedLine.ReplaceAllString(code, ""), "\n")...))
		case language == "go" || language == "bash" || language == "shell":
			err = errors.New("no test reads this block; see TestManual")
		}
		if note != "fails" && err != nil {
			problems = append(problems, fmt.Sprintf("%s\nfailed: %v", code, err))
		} else if note == "fails" && (err == nil || !strings.Contains(err.Error(), detail)) {
			problems = append(problems, fmt.Sprintf("%s\ngave %v, want an error with %q", code, err, detail))
		}
	}
	if err := workbench.Finish(t.Context(), false); err != nil {
		problems = append(problems, fmt.Sprint("at the end of the page: ", err))
	}
	return problems
}

func evaluate(t *testing.T, workbench *bindings.Workbench, code string, output *strings.Builder) error {
	values, err := workbench.Host().Eval(t.Context(), code)
	if err == nil {
		err = workbench.Display(t.Context(), values)
	}
	for _, printed := range printedValue.FindAllStringSubmatch(code, -1) {
		err = cmp.Or(err, mustHold(output.String(), printed[1]))
	}
	return err
}

func needShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh to run the page's commands")
	}
}

func shell(t *testing.T, code, input string, output *strings.Builder) error {
	needShell(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-ec", code)
	// A page may tell its reader to save something under ~.
	command.Env = append(command.Environ(), "BROWSER=none", "HOME="+t.TempDir())
	command.WaitDelay = time.Second
	command.Stdin = strings.NewReader(input)
	command.Stdout = output
	command.Stderr = output
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// mustHold looks for each passage as whole words, however they are spaced.
func mustHold(text string, passages ...string) error {
	words := func(s string) string { return strings.Join(append(strings.Fields(s), ""), " ") }
	for _, passage := range passages {
		if !strings.Contains(" "+words(text), " "+words(passage)) {
			return fmt.Errorf("%q is not in:\n%s", passage, text)
		}
	}
	return nil
}
