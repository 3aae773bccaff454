package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/internal/limited"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/charset"
	"github.com/simsh/simsh/plots/web"
	"github.com/simsh/simsh/scripts"
)

const (
	// trialTime ends the trial of a game, or of any other script that has no end.
	trialTime = 10 * time.Second
	// maxFileBytes is also the most that a student can add.
	maxFileBytes = 50_000_000
)

// A trial runs a teacher's script, to find the files that it reads and a picture of it. What the script saves goes to a temporary folder.
type trial struct {
	script, folder string
	source         []byte
	sought         map[string]bool // paths, found or not
	isLua          map[string]bool
	written        map[string]bool // names
	mentioned      map[string]bool // names of files beside the script, in its strings
	// paths are those of the files to take along, by the names that the script uses.
	paths map[string]string
	// absolute are the paths of files that no browser has.
	absolute []string
}

// Load makes a lesson of the script at a path. It tells warn of a script that fails, which one for students to complete may well do.
func Load(ctx context.Context, script string, source []byte, warn func(string)) (Lesson, error) {
	t := &trial{
		script: script, source: source, folder: filepath.Dir(script),
		sought: map[string]bool{}, isLua: map[string]bool{}, written: map[string]bool{}, mentioned: map[string]bool{},
		paths: map[string]string{},
	}
	// With a relative folder, any absolute path is the script's own.
	if current, err := os.Getwd(); err == nil && filepath.IsAbs(t.folder) {
		if relative, err := filepath.Rel(current, t.folder); err == nil {
			t.folder = relative
		}
	}
	name := strings.TrimSuffix(filepath.Base(script), filepath.Ext(script))
	text, _ := charset.Decode(source, "")
	lesson := Lesson{Name: name, Summary: scripts.Summary(text), Files: []File{{Name: name + ".lua", Content: []byte(text), IsLua: true}}}

	state, failure := t.run(ctx, nil)
	if page.IsFailure(failure) {
		warn(fmt.Sprintf("%s fails as it stands, so it may lack files that it would read later: %v", script, failure))
	}
	status := state.Next(ctx, -1).Status
	lesson.Picture = pictureOf(state, status.Figures)
	for _, choice := range otherChoices(status.Controls.Inputs) { // A menu may choose among files.
		_, _ = t.run(ctx, []bindings.Setting{choice})
	}
	if ctx.Err() != nil {
		return lesson, ctx.Err()
	}
	if len(t.absolute) > 0 {
		return lesson, fmt.Errorf("%s reads %s, and a browser has no such path; put the file beside the script, and give only its name", script, t.absolute[0])
	}
	lesson, err := t.addFiles(lesson)
	for _, name := range slices.Sorted(maps.Keys(t.mentioned)) {
		if t.paths[name] == "" && !t.written[name] && name != filepath.Base(script) {
			warn(fmt.Sprintf("%s names %s, which is left out since it was not seen to be read; if it is, name it in the call itself", script, name))
		}
	}
	return lesson, err
}

func (t *trial) run(ctx context.Context, settings []bindings.Setting) (*page.State, error) {
	state := page.New("", false)
	out, err := os.MkdirTemp("", "simsh-site-")
	if err != nil {
		return state, err
	}
	defer os.RemoveAll(out)
	_ = state.Post(web.Command{Verb: web.Skip}) // A script that opens the page would be paced. The queue has room.
	workbench := bindings.New(bindings.Options{
		Options: lua.Options{
			ScriptDir: t.folder, OutDir: out,
			OnScript: func(path string) { t.isLua[path] = true },
			OnInput: func(path string) {
				if !strings.HasPrefix(path, out) {
					t.noteInput(path)
				}
			},
		},
		Set: settings, Page: page.Local{State: state},
	})
	running, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	err = workbench.Host().Run(running, t.script, t.source, nil)

	closing, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	// The model of a script that failed may never have run, and the lesson's code is then a better picture.
	hasRun := !page.IsFailure(err) || running.Err() != nil
	if hasRun && len(state.Next(ctx, -1).Status.Figures) == 0 {
		_ = workbench.ShowLatest(closing) // A lesson needs no picture.
	}
	_ = workbench.Finish(closing, err != nil) // Its checks may be for the student to pass.
	_ = filepath.WalkDir(out, func(path string, _ os.DirEntry, _ error) error {
		t.written[filepath.ToSlash(strings.TrimPrefix(path, out+string(filepath.Separator)))] = true
		return nil
	})
	return state, err
}

// noteInput is told each path that is tried: first beside the script, and then in the current folder.
func (t *trial) noteInput(path string) {
	t.sought[path] = true
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == os.Stdin.Name() {
		return
	}
	name, err := filepath.Rel(t.folder, path)
	if t.folder != "." && t.sought[filepath.Join(t.folder, path)] && !filepath.IsAbs(path) {
		name, err = path, nil
	}
	if err != nil {
		t.absolute = append(t.absolute, path)
		return
	}
	t.paths[filepath.ToSlash(name)] = path
}

func otherChoices(inputs []web.Input) (settings []bindings.Setting) {
	for _, in := range inputs {
		for value := in.Min; (in.Widget == web.Menu || in.Widget == web.Switch) && value <= in.Max; value++ {
			if value != in.Default {
				settings = append(settings, bindings.Setting{Name: in.Name, Value: in.Setting(value)})
			}
		}
	}
	return settings
}

func pictureOf(state *page.State, figures []web.Figure) []byte {
	for _, figure := range figures {
		var content bytes.Buffer
		_, write := state.File(fmt.Sprint("figures/", figure.ID))
		if write(&content) != nil {
			continue
		}
		if small := thumbnail(content.Bytes()); small != nil {
			return small
		}
	}
	return nil
}

// addFiles adds what the trial read, and what the lesson's Lua names in calls that the trial may not have reached.
func (t *trial) addFiles(lesson Lesson) (Lesson, error) {
	added := map[string]bool{lesson.Files[0].Name: true}
	t.noteNamedFiles(lesson.Files[0].Content)
	for more := true; more; {
		more = false
		for _, name := range slices.Sorted(maps.Keys(t.paths)) {
			if added[name] {
				continue
			}
			file, err := t.read(name)
			if err != nil {
				return lesson, fmt.Errorf("%s reads %s: %w", t.script, name, err)
			}
			if file.IsLua {
				t.noteNamedFiles(file.Content)
			}
			lesson.Files = append(lesson.Files, file)
			added[name] = true
			more = true
		}
	}
	return lesson, nil
}

func (t *trial) read(name string) (File, error) {
	file, err := os.Open(t.paths[name])
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	content, err := limited.ReadAll(file, maxFileBytes, errors.New("it is over 50 MB, the most that a site takes; keep only the rows that the lesson needs"))
	isLua := t.isLua[t.paths[name]]
	if isLua {
		text, _ := charset.Decode(content, "")
		content = []byte(text)
	}
	return File{Name: name, Content: content, IsLua: isLua}, err
}

// literal matches a string, with any call whose first argument it is, and what follows it. It also matches comments, so as to pass over them.
var literal = regexp.MustCompile(`(?:(\b(?:require|dofile|loadfile|data\.load|io\.lines|io\.open|io\.output)|:save|:animate)\s*\(?\s*)?` +
	`(?:"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)')(\s*\.\.|\s*,\s*["'][wa])?` +
	`|(?:--)?\[\[(?s:.*?)\]\]|(?:--)?\[=+\[(?s:.*?)\]=+\]|--.*`)

// noteNamedFiles passes over a file that the script also writes, since that is left from an earlier run, perhaps of the solution.
func (t *trial) noteNamedFiles(source []byte) {
	read := map[string]string{} // the function, by the file's name
	for _, match := range literal.FindAllStringSubmatch(string(source), -1) {
		function, text, after := match[1], match[2]+match[3], strings.TrimSpace(match[4])
		name := t.existingFile(function, text)
		switch {
		case name == "" || after == "..":
		case function == "":
			t.mentioned[name] = true
		case function[0] == ':' || function == "io.output" || function == "io.open" && after != "":
			t.written[name] = true
		default:
			read[name] = function
		}
	}
	for name, function := range read {
		if path := filepath.Join(t.folder, name); !t.written[name] {
			t.paths[name] = path
			t.isLua[path] = t.isLua[path] || !strings.Contains(function, ".")
		}
	}
}

// existingFile is the name of the file beside the script that a function's argument means, or "".
func (t *trial) existingFile(function, argument string) string {
	names := []string{argument}
	if function == "require" {
		stem := strings.ReplaceAll(argument, ".", "/")
		names = []string{stem + ".lua", stem + "/init.lua"}
	}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(t.folder, name)); err == nil && info.Mode().IsRegular() && !filepath.IsAbs(name) {
			return filepath.ToSlash(filepath.Clean(name))
		}
	}
	return ""
}
