package view

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/plots/web"
)

func open(t *testing.T, environment map[string]string) *Server {
	s := New(page.New("", true), Options{Announce: io.Discard, Getenv: func(name string) string { return environment[name] }})
	ctx, impatient := context.WithCancel(t.Context())
	impatient()
	if err := s.Open(ctx); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func noBrowser() map[string]string { return map[string]string{"BROWSER": "none"} }

// ask posts if there is a body. Headers are pairs of a name and a value.
func ask(t *testing.T, address, body string, headers ...string) (status int, answer string) {
	t.Helper()
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""]
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestOnlyItsOwnPageCanDriveIt(t *testing.T) {
	s := open(t, noBrowser())
	const play = `{"verb":"play"}`
	root, own := "http://127.0.0.1:"+s.port, s.Address()
	for _, c := range []struct {
		want          int
		address, body string
		headers       []string
	}{
		{200, own, "", nil},
		{200, strings.TrimSuffix(own, "/"), "", nil},
		{200, own + "live.js", "", []string{"Host", "localhost:" + s.port}},
		{403, root + "/", "", nil},
		{403, root + "/frame", "", nil},
		{403, root + "/" + strings.ToLower(s.token) + "/command", play, nil},
		{403, own + "frame", "", []string{"Host", "other.example:" + s.port}},
		{403, own + "command", play, []string{"Origin", "http://other.example"}},
		{403, own + "command", play, []string{"Origin", "null"}},
		{404, own + "command", "", nil},
		{400, own + "command", `{"verb":"play","name":"` + strings.Repeat("x", maxCommandBytes) + `"}`, nil},
		{400, own + "command", `{"verb":"set","name":"undeclared","value":1}`, nil},
	} {
		if got, answer := ask(t, c.address, c.body, c.headers...); got != c.want {
			t.Errorf("%s %v: got %d, %.80s; want %d", c.address, c.headers, got, answer, c.want)
		}
	}
	if len(s.Commands()) != 0 {
		t.Error("a refused command was passed on")
	}
	if got, _ := ask(t, own+"command", play, "Origin", root); got != http.StatusNoContent || (<-s.Commands()).Verb != web.Play {
		t.Errorf("its own page got %d", got)
	}
}

func TestAPortInUseGetsAnother(t *testing.T) {
	first, second := open(t, noBrowser()), open(t, noBrowser())
	if status, _ := ask(t, second.Address(), ""); first.port == second.port || first.token == second.token || status != http.StatusOK {
		t.Errorf("got %s and %s, which answers %d", first.Address(), second.Address(), status)
	}
}

func TestALatePageGetsOnlyTheLatest(t *testing.T) {
	s := open(t, noBrowser())
	for _, clock := range []string{"early", "late"} {
		s.Show([]*web.Frame{{Clock: clock}}, web.Controls{})
	}
	_, _ = io.WriteString(s, "first\n"+strings.Repeat("more\n", 100_000)+"last\n")
	if s.WantsFrames() {
		t.Error("a frame is wanted with no page")
	}
	_, frame := ask(t, s.Address()+"frame", "")
	if !strings.Contains(frame, `"late"`) || !strings.Contains(frame, `\nlast\n"`) || len(frame) > 200_000 || !s.WantsFrames() {
		t.Errorf("got %d bytes: %.200q", len(frame), frame)
	}
}

func TestASliderEndsABusyScript(t *testing.T) {
	s := open(t, noBrowser())
	s.ShowInputs([]web.Input{{Name: "g", Widget: web.Slider, Max: 30}})
	again := s.UntilRerun(t.Context(), func(ctx context.Context) {
		if status, _ := ask(t, s.Address()+"command", `{"verb":"set","name":"g","value":31}`); status != http.StatusBadRequest || ctx.Err() != nil {
			t.Errorf("a value out of range got %d", status)
		}
		ask(t, s.Address()+"command", `{"verb":"set","name":"g","value":1.6}`)
		<-ctx.Done()
	})
	if values := s.BeginRerun(); !again || values["g"].Value != "1.6" {
		t.Errorf("got %v, %v", again, values)
	}
}

func TestTheBrowserIsGivenAPrivateFile(t *testing.T) {
	s := open(t, map[string]string{"BROWSER": "true"})
	redirect, _ := os.ReadFile(s.launcher)
	if info, err := os.Stat(s.launcher); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(string(redirect), s.Address()) {
		t.Errorf("got %v, %v, %s", info, err, redirect)
	}
	s.Close()
	if _, err := os.Stat(s.launcher); err == nil {
		t.Error("the file is left behind")
	}
	if command := opener("page.html", "linux", func(string) string { return "" }); command != nil {
		t.Errorf("with no display, it would run %v", command)
	}
}

func TestBROWSERMayHaveArguments(t *testing.T) {
	spaced := filepath.Join(t.TempDir(), "my browser")
	if err := os.WriteFile(spaced, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for chosen, want := range map[string][]string{
		"true --new-window":             {"true", "--new-window", "a b.html"},
		"absent:true --app=%s -P 'a b'": {"true", "--app=a b.html", "-P", "a b"},
		spaced:                          {spaced, "a b.html"},
		`"` + spaced + `" -x`:           {spaced, "-x", "a b.html"},
	} {
		if got := chosenOpener("a b.html", chosen); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", chosen, got)
		}
	}
}

func TestASilentGuestQuitsAndATapIsSeenOnce(t *testing.T) {
	var names []string
	list, now := guestList{changed: func(present []string) { names = present }}, time.Now()
	quiet, _ := list.join("quiet", now)
	busy, _ := list.join("busy", now)
	for _, keys := range []web.KeySet{web.KeyNamed("a"), 0} {
		if err := list.apply(busy, web.Command{Verb: web.Keys, Keys: keys}); err != nil {
			t.Fatal(err)
		}
	}
	list.find(busy.token, now.Add(guestTimeout/2))
	later := now.Add(guestTimeout + time.Second)
	first, second := list.present(later), list.present(later)
	if len(first) != 1 || first[0].Keys != web.KeyNamed("a") || second[0].Keys != 0 || list.find(quiet.token, later) != nil || len(names) != 1 {
		t.Errorf("got %+v, then %+v, and %q", first, second, names)
	}
}
