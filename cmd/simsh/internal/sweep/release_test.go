package sweep

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
)

// TestMain lets this program stand in for simsh in a case, which saves a file and gives r = 7.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != CaseCommand {
		os.Exit(m.Run())
	}
	_ = ServeCase(os.Stdin, os.Stdout, func() {}, func(request Request, _ io.Writer, _ func(bindings.Check)) Outcome {
		if err := fileutil.WriteText(filepath.Join(request.Out, "t.csv"), "new"); err != nil {
			return Outcome{Failure: err.Error()}
		}
		return Outcome{Results: []bindings.Result{{Name: "r", Value: 7.0}}}
	})
}

// The first release made testdata/folder1, with this version and in this folder. Its third case failed.
const releaseVersion, releaseFolder = "(devel) (go1.26.8 linux/amd64)", "/tmp/lab"

func TestAFolderOfTheFirstReleaseResumes(t *testing.T) {
	if !filepath.IsAbs(releaseFolder) {
		t.Skip("the folder was made on Unix")
	}
	for _, test := range []struct {
		version, message string
		files            map[string]string // by pattern, what one of them must hold
	}{
		{releaseVersion, "2 done before, 1 to run", map[string]string{
			"results.csv": ",2222\n", "cases/*/t.csv": "k\n2\n", "cases/*/earlier/t.csv": "k\n3\n", "earlier/failures.txt": "too stiff",
		}},
		{"v2.0.0", "The version of simsh has changed, so 2 cases must run again", map[string]string{
			"results.csv": ",7\n", "results.previous.csv": ",2222\n", "cases/*/t.csv": "new", "cases/*/earlier/t.csv": "k\n2\n",
		}},
	} {
		here := t.TempDir()
		if err := os.CopyFS(here, os.DirFS(filepath.Join("testdata", "folder1"))); err != nil {
			t.Fatal(err)
		}
		var log strings.Builder
		setup := Setup{Version: test.version, Source: []byte(readAll(filepath.Join(here, "a.lua"))), Folder: releaseFolder, WorkDir: here}
		plan := Plan{Setup: setup, Axes: []Axis{{"k", []string{"1", "2", "3"}}}, Repeats: 1, Seed: 1}
		s := Sweep{Plan: plan, Out: "out", Jobs: 1, Log: &log, Progress: func(float64) {}}
		if _, err := s.Run(t.Context()); err != nil || !strings.Contains(log.String(), test.message) {
			t.Errorf("got %v and %q, want %q", err, &log, test.message)
		}
		for pattern, want := range test.files {
			if got := readAll(filepath.Join(here, "out", pattern)); !strings.Contains(got, want) {
				t.Errorf("%s: %s holds %q, want %q", test.version, pattern, got, want)
			}
		}
	}
}

func readAll(pattern string) (all string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		all += string(text)
	}
	return all
}

func TestAJobOfTheFirstReleaseIsKnownThroughALink(t *testing.T) {
	folder := store(t.TempDir())
	link := filepath.Join(t.TempDir(), "link")
	old := &job{ID: "7"}
	if err := os.Symlink(string(folder), link); err != nil {
		t.Skip(err)
	}
	if err := os.Mkdir(folder.path(slurmFolder), 0o777); err != nil || fileutil.WriteText(old.script(folder), "") != nil {
		t.Fatal("cannot write the job's script", err)
	}
	if !old.matches(store(link), "simsh-sweep", old.script(folder)) || old.matches(store(link), "simsh-sweep", "/elsewhere/slurm/task.sh") {
		t.Error("the job is not told from another's")
	}
}
