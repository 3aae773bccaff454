// Package site writes the playground: static files that run simsh in a browser, with a list of lessons.
//
// The page is in plots/web/playground, and the program that it runs in a worker is in the folder worker.
package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/plots/web"
)

// A Site is its files, by their paths.
type Site map[string][]byte

// These are at the top of a site. Every name in the folder has a hash of the content, so no cache can mix two versions.
const (
	pageName          = "index.html"
	serviceWorkerName = "service-worker.js"
	ownFolder         = "simsh-site"
	// marker is in both of the files, which tells them from a user's own.
	marker = "Written by simsh site"
)

const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; " +
	"base-uri 'none'; form-action 'none'"

// catalog is the Catalog of catalog.js. Its addresses are relative to its own.
type catalog struct {
	Version     string          `json:"version"`
	Engine      string          `json:"engine"`
	EngineBytes int             `json:"engineBytes"`
	Workbooks   string          `json:"workbooks"`
	Lessons     []catalogLesson `json:"lessons"`
}

type catalogLesson struct {
	Name    string        `json:"name"`
	Topic   string        `json:"topic"`
	Summary string        `json:"summary"`
	Picture string        `json:"picture,omitempty"`
	Files   []catalogFile `json:"files"`
}

type catalogFile struct {
	Name    string `json:"name"`
	Text    string `json:"text,omitempty"`
	Address string `json:"address,omitempty"`
}

// New makes a site from the assets that Build makes.
func New(assets fs.FS, lessons []Lesson, version string) (Site, error) {
	engine, err1 := fs.ReadFile(assets, engineName)
	workbooks, err2 := fs.ReadFile(assets, workbooksName)
	app, err3 := appFiles(assets)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	s := Site{}
	listed := catalog{Version: version, Engine: s.addShared(engine, ".bin"), EngineBytes: len(engine), Workbooks: s.addShared(workbooks, ".bin")}
	listed.Lessons = make([]catalogLesson, len(lessons))
	for i, lesson := range lessons {
		listed.Lessons[i] = s.addLesson(lesson)
	}
	app["catalog.json"], _ = json.Marshal(listed) // It holds only text and a whole number.
	additions, serviceWorker := app.take("playground/playground.html"), app.take("playground/"+serviceWorkerName)
	page := app.take("page/" + pageName)
	folder := path.Join(ownFolder, app.hash())
	for name, content := range app {
		s[path.Join(folder, name)] = content
	}

	offline, reader := slices.Sorted(maps.Keys(s)), path.Join(folder, listed.Workbooks)
	optional := []string{}
	if !slices.ContainsFunc(lessons, Lesson.hasWorkbook) { // The reader is large.
		offline = slices.DeleteFunc(offline, func(name string) bool { return name == reader })
		optional = []string{reader}
	}
	s[pageName] = []byte(playgroundPage(page, additions, folder))
	list, _ := json.Marshal(map[string]any{"version": s.hash(), "files": offline, "optional": optional})
	s[serviceWorkerName] = fmt.Appendf(nil, "// %s\nvar site = %s;\n%s", marker, list, serviceWorker)
	return s, nil
}

// appFiles are the page's own, with the libraries' bundles in place of their sources.
func appFiles(assets fs.FS) (Site, error) {
	workbench := bindings.New(bindings.Options{})
	defer workbench.Host().Close()
	reference, err := json.Marshal(workbench.Pages())
	app := Site{"reference.json": reference}
	return app, errors.Join(err,
		app.copy("page", web.Page(), "*"),
		app.copy("", web.Playground(), "playground/*.*"),
		app.copy("playground", assets, "bundled/*.js"),
		app.copy("", assets, licensesName))
}

// playgroundPage is the live page with the playground's additions.
func playgroundPage(livePage, additions, folder string) string {
	page := strings.NewReplacer(
		`<link rel="stylesheet" href="page.css">`,
		`<meta name="generator" content="`+marker+`">`+"\n"+`<meta http-equiv="Content-Security-Policy" content="`+policy+`">`+"\n"+
			`<link rel="stylesheet" href="{{folder}}/page/page.css">`+"\n"+`<link rel="stylesheet" href="{{folder}}/playground/playground.css">`,
		`<body>`, `<body class="empty loading">`+"\n"+additions,
		`<script type="module" src="live.js"></script>`, "",
	).Replace(livePage)
	return strings.ReplaceAll(page, "{{folder}}", folder)
}

func (s Site) addLesson(lesson Lesson) catalogLesson {
	listed := catalogLesson{Name: lesson.Name, Topic: lesson.Topic, Summary: lesson.Summary}
	if lesson.Picture != nil {
		listed.Picture = s.addShared(lesson.Picture, ".jpg")
	}
	for _, file := range lesson.Files {
		if file.IsLua {
			listed.Files = append(listed.Files, catalogFile{Name: file.Name, Text: string(file.Content)})
		} else {
			listed.Files = append(listed.Files, catalogFile{Name: file.Name, Address: s.addShared(file.Content, ".bin")})
		}
	}
	return listed
}

// addShared adds a file whose address stays the same when the lessons change, and returns that for the catalog.
func (s Site) addShared(content []byte, extension string) string {
	name := shortHash(content) + extension
	s[path.Join(ownFolder, name)] = content
	return "../" + name
}

func (s Site) copy(folder string, from fs.FS, pattern string) error {
	names, _ := fs.Glob(from, pattern) // The patterns are fixed.
	if len(names) == 0 {
		return fmt.Errorf("the playground's files lack %s", pattern)
	}
	for _, name := range names {
		content, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		s[path.Join(folder, name)] = content
	}
	return nil
}

func (s Site) take(name string) string {
	defer delete(s, name)
	return string(s[name])
}

func (s Site) hash() string {
	var hashes bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintln(&hashes, name, shortHash(s[name]))
	}
	return shortHash(hashes.Bytes())
}

func shortHash(content []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(content)) }
