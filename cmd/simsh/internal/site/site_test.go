package site

import (
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var fakeAssets = fstest.MapFS{
	engineName: {Data: []byte("engine")}, workbooksName: {Data: []byte("workbooks")}, licensesName: {Data: []byte("terms")},
	"bundled/codemirror.js": {}, "bundled/brotli.js": {}, "bundled/wasm_exec.js": {},
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fakeSite(t *testing.T, files ...File) Site {
	t.Helper()
	s, err := New(fakeAssets, []Lesson{{Name: "one", Files: files}}, "v1")
	must(t, err)
	return s
}

func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return slices.Sorted(slices.Values(names))
}

func TestEveryRelativeAddressLeadsToAFile(t *testing.T) {
	s := fakeSite(t)
	address := regexp.MustCompile(`(?:from |src=|href=)"([^"#:]+)"`)
	found := 0
	for name, content := range s {
		for _, match := range address.FindAllSubmatch(content, -1) {
			found++
			if _, exists := s[path.Join(path.Dir(name), string(match[1]))]; !exists {
				t.Errorf("%s refers to %s, which is not in the site", name, match[1])
			}
		}
	}
	if page := string(s[pageName]); found == 0 || !strings.Contains(page, "playground/main.js") || !strings.Contains(page, policy) {
		t.Errorf("the page lacks its script or its policy:\n%s", page)
	}
}

func TestOnlyTheUnusedReaderOfWorkbooksIsNotKeptOffline(t *testing.T) {
	for name, want := range map[string]int{"lab.csv": 1, "Lab.XLSX": 0} {
		s := fakeSite(t, File{Name: name, Content: []byte("1")})
		var kept struct{ Files []string }
		must(t, json.Unmarshal(regexp.MustCompile(`\{.*\}`).Find(s[serviceWorkerName]), &kept))
		maps.DeleteFunc(s, func(name string, _ []byte) bool {
			return slices.Contains(kept.Files, name) || !strings.Contains(name, "/")
		})
		if len(s) != want {
			t.Errorf("with %s, these are not kept: %q", name, slices.Collect(maps.Keys(s)))
		}
	}
}

func TestWritingAgainReplacesOnlyTheEarlierSite(t *testing.T) {
	folder := t.TempDir()
	own := Site{"CNAME": []byte("x"), ownFolder + "/notes.txt": []byte("x")}
	must(t, own.writeFiles(folder))
	must(t, fakeSite(t, File{Name: "old.csv", Content: []byte("withdrawn")}).Write(folder))
	second := fakeSite(t, File{Name: "new.csv", Content: []byte("new")})
	must(t, second.Write(folder))
	maps.Copy(own, second)
	if got, want := filesIn(t, folder), slices.Sorted(maps.Keys(own)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAUsersOwnPageIsNotReplaced(t *testing.T) {
	for _, name := range []string{pageName, serviceWorkerName} {
		folder := t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, name), []byte("my course"), 0o600))
		if err := fakeSite(t).Write(folder); err == nil || !strings.Contains(err.Error(), "would be lost") || len(filesIn(t, folder)) != 1 {
			t.Errorf("%s: got %v and %q", name, err, filesIn(t, folder))
		}
	}
}

func TestTheServerAnswersOnlyToItsOwnName(t *testing.T) {
	s := fakeSite(t)
	for address, want := range map[string]int{
		"http://127.0.0.1:8642/": http.StatusOK, "http://localhost:8642/service-worker.js": http.StatusOK,
		"http://127.0.0.1:8642/../site.go": http.StatusNotFound, "http://example.org:8642/": http.StatusForbidden,
	} {
		answer := httptest.NewRecorder()
		s.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, address, nil))
		if answer.Code != want {
			t.Errorf("%s: got %d, want %d", address, answer.Code, want)
		}
	}
}

func TestMissingToolsAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := Build(t.Context(), t.TempDir(), os.Stderr)
	if err == nil || !strings.Contains(err.Error(), "install Go (") || !strings.Contains(err.Error(), " and npm (") {
		t.Errorf("got %v", err)
	}
}
