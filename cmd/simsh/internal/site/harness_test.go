package site_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/site"
	"github.com/simsh/simsh/lua"
)

var (
	withBrowsers = flag.Bool("browsers", false, "build the playground, with npm, and test it in Chromium and Firefox")
	prebuilt     = flag.String("assets", "", "take the assets from this folder, which prebuild has filled")
)

var assets = sync.OnceValues(func() (fs.FS, error) {
	if *prebuilt != "" {
		return os.DirFS(*prebuilt), nil
	}
	return site.Assets(context.Background(), io.Discard)
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtAssets(t testing.TB) fs.FS {
	if !*withBrowsers {
		t.Skip("it needs -browsers")
	}
	built, err := assets()
	must(t, err)
	return built
}

// host is a plain file server, with a site under a path.
type host struct {
	folder, address string
	offline         atomic.Bool
}

func newHost(t testing.TB, lessons ...site.Lesson) *host {
	h := &host{folder: t.TempDir()}
	h.publish(t, lessons...)
	files := http.StripPrefix("/physics/site", http.FileServer(http.Dir(h.folder)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.offline.Load() {
			panic(http.ErrAbortHandler)
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.address = server.URL + "/physics/site/"
	return h
}

func (h *host) publish(t testing.TB, lessons ...site.Lesson) {
	made, err := site.New(builtAssets(t), lessons, "v1")
	must(t, err)
	must(t, made.Write(h.folder))
}

func lesson(name, source string, others ...site.File) site.Lesson {
	return site.Lesson{Name: name, Files: append([]site.File{{Name: name + ".lua", Content: []byte(source), IsLua: true}}, others...)}
}

// student is a tab on the site.
type student struct{ Tab }

func visit(t testing.TB, browser *Browser, address string) student {
	s := student{browser.Open(t, "about:blank")}
	s.Resize(1300, 700)
	s.Go(address)
	return s
}

func (s student) see(id, text string) {
	s.T.Helper()
	s.Until(fmt.Sprintf(`$("#%s").innerText.includes(%q)`, id, text))
}

// write replaces the script by pasting.
func (s student) write(source string) {
	s.T.Helper()
	s.Click("#editor .cm-scroller")
	s.Run(`$("#editor .cm-content").focus()`)
	s.Hold(Control)
	s.Type("a")
	s.Release(Control)
	s.Run(fmt.Sprintf(`const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", %q);
		$("#editor .cm-content").dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }))`, source))
}

func (s student) run(source string) {
	s.T.Helper()
	s.write(source)
	s.Click("#run")
}

// append types at the end of the script, and waits until that is saved.
func (s student) append(text string) {
	s.T.Helper()
	s.Until(`$("#editor .cm-content")?.textContent`)
	s.Run(`$("#editor .cm-content").focus()`)
	const end = "\ue010"
	s.Hold(Control)
	s.Type(end)
	s.Release(Control)
	s.Type(text)
	s.Until(fmt.Sprintf(`window.stored?.some(work => work.files[0].text.endsWith(%q)) ||
		!import(new URL("store.js", $("script[src]").src)).then(store => store.list()).then(all => { window.stored = all; })`, text))
	s.Until(`location.hash.startsWith("#work=")`)
}

func (s student) enter(line string) {
	s.T.Helper()
	s.Click("#prompt .cm-content")
	s.Type(line + Escape + Enter)
}

func (s student) drop(name string, content []byte) {
	s.T.Helper()
	s.Run(fmt.Sprintf(`const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([new Uint8Array(%s)], %q));
		$("#editor").dispatchEvent(Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer }))`,
		strings.ReplaceAll(fmt.Sprintf("%d", content), " ", ","), name))
	s.see("tabs", name)
}

// finish skips the pacing of a script that has been started, and waits for its end.
func (s student) finish() {
	s.T.Helper()
	s.Until(`($("#skip").hidden || $("#skip").click(), !["", "working…", "running the script", "fast-forward"].includes(text("state")) && text("log") + text("failure"))`)
}

// natively gives a script's output in this process, on one thread.
func natively(t testing.TB, name, source string) string {
	var output bytes.Buffer
	workbench := bindings.New(bindings.Options{
		Options: lua.Options{Stdout: &output, Stderr: &output, OutDir: t.TempDir(), Seed: 1}, Screen: io.Discard, Threads: 1,
	})
	must(t, workbench.Host().Run(t.Context(), name, []byte(source), nil))
	must(t, workbench.Finish(t.Context(), false))
	return output.String()
}
