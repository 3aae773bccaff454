package view_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/simsh/simsh/cmd/simsh/internal/browsertest"
	"github.com/simsh/simsh/plots/web"
)

const guestLink = `Guests join at (\S+)`

// pucks gives each guest a body, which the right arrow pushes.
const pucks = `
	world, pucks = sim.world{ dims = 2, dt = 1 / 60 }, {}
	world:on("join", function(guest)
		pucks[guest.name] = world:body{ name = guest.name, color = "red", data = { guest = guest } }
		print("joined: " .. guest.name)
	end)
	world:on("quit", function(guest) pucks[guest.name]:remove() print("quit: " .. guest.name) end)
	world:on("key", function() heard = true end)
	world:force(function(body) return vec(body.data.guest.keys.right and 1 or 0, body.data.guest.pointer.down and 1 or 0) end)
	world:play() print("secret")
`

func startShared(t testing.TB) (p *program, link string) {
	p = start(t, "--share", "127.0.0.1:0", "-i", "-e", pucks)
	return p, strings.TrimPrefix(p.expect(guestLink), "Guests join at ")
}

// client is a guest that is a program.
type client struct {
	t           testing.TB
	link, token string
}

var keepAlive = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}

// ask posts if there is a body.
func (c client) ask(path, body string) (status int, answer []byte) {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""]
	separator := map[bool]string{true: "&", false: "?"}[strings.Contains(path, "?")]
	request, _ := http.NewRequest(method, c.link+path+separator+"guest="+c.token, strings.NewReader(body))
	response, err := keepAlive.Do(request)
	if err != nil {
		c.t.Error(err)
		return 0, nil
	}
	defer response.Body.Close()
	answer, _ = io.ReadAll(response.Body)
	return response.StatusCode, answer
}

func join(t testing.TB, link, name string) client {
	c := client{t: t, link: link}
	_, answer := c.ask("join", fmt.Sprintf(`{"name": %q}`, name))
	var joined struct{ Guest string }
	if json.Unmarshal(answer, &joined) != nil {
		t.Fatalf("%s could not join: %s", name, answer)
	}
	c.token = joined.Guest
	return c
}

type sharedState struct {
	Version int
	Time    float64
	Bodies  []web.BodyState
}

func (c client) state(after int) (state sharedState) {
	if _, answer := c.ask(fmt.Sprint("state?after=", after), ""); json.Unmarshal(answer, &state) != nil {
		c.t.Errorf("the state is %q", answer)
	}
	return state
}

func TestEachGuestDrivesItsOwnBody(t *testing.T) {
	p, link := startShared(t)
	ada, twin := join(t, link, "Ada"), join(t, link, " Ada ")
	ada.ask("command", `{"verb": "keys", "keys": ["right"]}`)
	twin.ask("command", `{"verb": "point", "at": [1, 2, 0], "down": true}`)
	var state sharedState
	Eventually(t, func() bool {
		state = ada.state(state.Version)
		return len(state.Bodies) == 2 && state.Bodies[0].Vel[0] > 0 && state.Bodies[1].Vel[1] > 0
	}, func() string { return fmt.Sprintf("%+v", state) })
	if first, second := state.Bodies[0], state.Bodies[1]; first.Vel[1] != 0 || second.Vel[0] != 0 || second.Name != "Ada 2" {
		t.Errorf("got %+v", state)
	}
	p.until(`not heard and not sim.keys.right and not sim.pointer.down and pucks["Ada 2"].data.guest.pointer.pos == vec(1, 2)`)

	twin.ask("quit", "{}")
	p.expect("quit: Ada 2")
	p.enter("world:reset()")
	p.expect(`(?s)quit: Ada 2.*joined: Ada\n`)
	p.until("#world:bodies() == 1")
}

func TestAGuestCanDoNothingElse(t *testing.T) {
	p, link := startShared(t)
	p.enter(`plot.curve(math.sin, 0, 1):save("secret.png") world:record{ secret = function() return 1 end } sim.button("secret", print)`)
	guest, stranger := join(t, link, "Ada"), client{t: t, link: link, token: "X"}
	hostToken := filepath.Base(p.expect(address))
	for _, c := range []struct {
		who        client
		path, body string
		want       int
	}{
		{guest, "command", `{"verb": "reset"}`, 400}, {guest, "command", `{"verb": "rerun"}`, 400}, {guest, "command", `{"verb": "pause"}`, 400},
		{guest, "command", `{"verb": "press", "name": "secret"}`, 400}, {guest, "command", `{"verb": "drag", "id": 1}`, 400},
		{guest, "command", `{"verb": "keys", "keys": ["hyper"]}`, 400}, {guest, "command", `{"verb": "point", "at": [1e300, 0, 0]}`, 400},
		{guest, "command", `{"verb": "keys", "name": "` + strings.Repeat("x", 3000) + `"}`, 400},
		{guest, "recordings/0", "", 404}, {guest, "figures/", "", 404},
		{stranger, "frame", "", 401}, {stranger, "command", `{"verb": "leave"}`, 401},
		{stranger, "join", `{"name": "\u001b[2J"}`, 400}, {stranger, "join", `{"name": "$x^2$"}`, 400}, {stranger, "join", `{"name": " "}`, 400},
		{client{t, strings.Replace(link, filepath.Base(link), hostToken, 1), guest.token}, "frame", "", 403},
		{client{t, strings.Replace(p.expect(address), hostToken, filepath.Base(link), 1), guest.token}, "frame", "", 403},
	} {
		if got, answer := c.who.ask(c.path, c.body); got != c.want {
			t.Errorf("%s %.40s: got %d, %s; want %d", c.path, c.body, got, answer, c.want)
		}
	}
	p.enter(`world:on("update", function() error("secret") end)`)
	p.expect(`stdin:\d+: secret`)
	if status, frame := guest.ask("frame", ""); status != 200 || bytes.Contains(frame, []byte("secret")) || bytes.Contains(frame, []byte(hostToken)) {
		t.Errorf("got %d, %q", status, frame)
	}
}

func TestGuestsAreLimited(t *testing.T) {
	p, link := startShared(t)
	first := join(t, link, "first")
	Eventually(t, func() bool {
		for range 200 {
			if status, _ := first.ask("command", `{"verb": "leave"}`); status == http.StatusTooManyRequests {
				return true
			}
		}
		return false
	}, func() string { return "no flood of commands was refused" })

	// These never ask for a frame, and the run goes on.
	for i := range 63 {
		join(t, link, fmt.Sprint(i))
	}
	if status, answer := first.ask("join", `{"name": "late"}`); status != http.StatusServiceUnavailable || !bytes.Contains(answer, []byte("64 guests")) {
		t.Errorf("got %d, %s", status, answer)
	}
	p.enter("from = world.t")
	p.until("#world:bodies() == 64 and world.t > from + 0.2")
}

func TestSharingIsAskedForByAddress(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	for share, want := range map[string]string{":8000": "give this machine's address", "8000": "and a port", taken.Addr().String(): "cannot share at"} {
		if p := start(t, "--share", share, "-e", "print('ran')"); <-p.status == 0 || !strings.Contains(p.said(), want) || strings.Contains(p.said(), "ran\n") {
			t.Errorf("%s: got %q", share, p.said())
		}
	}
}

func testGuest(t *testing.T, browser *Browser) {
	p, link := startShared(t)
	b := browser.Open(t, link)
	b.Click("#guest-name")
	b.Type("<b>Ada" + Enter)
	b.Until(`text("state") == "you are <b>Ada" && !$("#play").offsetParent && !$("aside").offsetParent`)
	findRed(b, nil)
	b.Touch([]Action{To(b.Middle("h1")), Down, Up})
	b.Until(`text("keypad") == "→"`)
	b.Hold(ArrowRight)
	p.until(`pucks["<b>Ada"].vx > 0`)
	b.Release(ArrowRight)
	b.Reload()
	b.Until(`text("state") == "you are <b>Ada"`)
	b.Go(p.expect(address))
	b.Until(`text("sharing").includes("1 here: <b>Ada") && text("sharing").includes("not encrypted")`)
}

// With no labels, the ring is all that darkens the picture round a body.
func testOwnBody(t *testing.T, browser *Browser) {
	p := start(t, "--share", "127.0.0.1:0", "-e", room+`ball.name = "Ada" world:view{ labels = false }`)
	link := strings.TrimPrefix(p.expect(guestLink), "Guests join at ")
	for name, want := range map[string]bool{"Ada": true, "Bo": false} {
		b := browser.Open(t, link)
		b.Click("#guest-name")
		b.Type(name + Enter)
		b.Until(`text("state").startsWith("you are")`)
		ball := findRed(b, nil)
		picture := b.Screenshot()
		ringed := false
		for gap := 2.0; gap < 10; gap++ {
			red, _, _, _ := picture.At(int(ball.X+math.Sqrt(ball.area/math.Pi)+gap), int(ball.Y)).RGBA()
			ringed = ringed || red < 0x8000
		}
		if ringed != want {
			t.Errorf("on %s's page, Ada's body has a ring: %v", name, ringed)
		}
		b.Close()
	}
}

// Each guest takes every frame and sends a command with each, for a second of the wall clock in each iteration.
func BenchmarkThirtyGuests(b *testing.B) {
	const guests = 30
	_, link := startShared(b)
	var all []client
	for i := range guests {
		all = append(all, join(b, link, fmt.Sprint("guest ", i)))
	}
	var frames, bytes atomic.Int64
	began := all[0].state(-1).Time
	for b.Loop() {
		var group sync.WaitGroup
		deadline := time.Now().Add(time.Second)
		for _, c := range all {
			group.Go(func() {
				for time.Now().Before(deadline) {
					_, frame := c.ask("frame", "")
					c.ask("command", `{"verb": "keys", "keys": ["right"]}`)
					frames.Add(1)
					bytes.Add(int64(len(frame)))
				}
			})
		}
		group.Wait()
	}
	seconds := b.Elapsed().Seconds()
	b.ReportMetric(float64(frames.Load())/guests/seconds, "frames/s")
	b.ReportMetric(float64(bytes.Load())/float64(frames.Load()), "bytes/frame")
	b.ReportMetric((all[0].state(-1).Time-began)/seconds, "pace")
}
