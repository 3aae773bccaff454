package mark

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
)

//go:embed feedback.html
var feedbackSource string

var feedbackTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(feedbackSource)) })

// feedback is a student's page. It is one file with its pictures inside, so that it can be sent as it is.
type feedback struct {
	Name          string
	Total, OutOf  float64
	Note, Problem string
	Missed        []string
	WasRun        bool
	IsIncomplete  bool
	Checks        []feedbackCheck
	Uncounted     []string
	Figures       []figure
	OtherFiles    []string
	Output        string
}

type feedbackCheck struct {
	Name, Verdict, Detail, Hint string
	Earned, OutOf               float64
}

type figure struct {
	Name   string
	Source template.URL
}

func (f *feedback) write(out io.Writer) error { return feedbackTemplate().Execute(out, f) }

func (f *feedback) addScore(s *student) {
	scheme := s.score.scheme
	f.Total, f.OutOf = s.score.total(), scheme.total()
	f.Note = s.note
	f.Missed = s.missed
	f.Problem = strings.ToValidUTF8(s.problem, "\uFFFD")
	f.WasRun = s.status != statusMissing
	f.IsIncomplete = s.problem == "" && slices.ContainsFunc(scheme.names, s.score.isUnreached)
	f.Uncounted = s.score.uncounted
	for _, name := range scheme.names {
		for i, worth := range scheme.points[name] {
			row := feedbackCheck{Name: name, Verdict: "not reached", OutOf: worth}
			if made := s.score.checks[name]; i < len(made) && made[i].Passed {
				row.Verdict = "passed"
				row.Detail = made[i].Detail
				row.Earned = made[i].Points
			} else if i < len(made) {
				row.Verdict = "failed"
				row.Detail = made[i].Detail
				row.Hint = made[i].Hint
			}
			f.Checks = append(f.Checks, row)
		}
	}
}

// addOutput takes the start of what the run printed, if it printed anything.
func (f *feedback) addOutput(path string) {
	const maxBytes = 20_000
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxBytes))
	f.Output = strings.ToValidUTF8(string(text), "\uFFFD")
	if len(text) == maxBytes {
		f.Output += "\n(The rest is left out.)"
	}
}

// addFiles shows the pictures that the run saved and names its other files. It reports whether there were any.
// Pictures go in an img element, in which not even an SVG file can run a script.
func (f *feedback) addFiles(folder string) bool {
	const maxFiles = 50
	room := int64(10 << 20) // The page must fit in an email.
	_ = filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return nil //nolint:nilerr // A run that saved nothing has no folder.
		}
		if len(f.Figures)+len(f.OtherFiles) == maxFiles {
			f.OtherFiles = append(f.OtherFiles, "and more")
			return fs.SkipAll
		}
		name, _ := filepath.Rel(folder, path)
		if kind := fileutil.ImageType(name); kind != "" && info.Size() <= room {
			picture, _ := os.ReadFile(path)
			room -= info.Size()
			source := "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(picture)
			f.Figures = append(f.Figures, figure{name, template.URL(source)}) //nolint:gosec // It holds only base64.
		} else {
			f.OtherFiles = append(f.OtherFiles, name)
		}
		return nil
	})
	return len(f.Figures)+len(f.OtherFiles) > 0
}
