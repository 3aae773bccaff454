package view

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"

	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/plots/web"
)

const (
	// guestPollTimeout is well within guestTimeout, so a guest that only waits for a frame stays.
	guestPollTimeout = 2 * time.Second
	// maxGuestConnections allows the six that a browser opens, and leaves file descriptors for the script.
	maxGuestConnections = 8 * maxGuests
	// joinRate, for each second, bounds the work of the script's "join".
	joinRate = 5
)

// shareServer lets guests watch, and send their own keys and pointer. It has no route to anything else.
type shareServer struct {
	state  *page.State
	http   *http.Server
	links  []string
	guests guestList
	joins  *rate.Limiter
}

func newShareServer(state *page.State, address string) (*shareServer, error) {
	at, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	network := "tcp6"
	if at.IP.To4() != nil { // With plain "tcp", 0.0.0.0 would take IPv6 too.
		network = "tcp4"
	}
	listener, err := net.ListenTCP(network, at)
	if err != nil {
		return nil, err
	}
	s := &shareServer{state: state, joins: rate.NewLimiter(joinRate, 2*maxGuests)}
	token, port := rand.Text(), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	for _, host := range reachableHosts(address, at.IP) {
		s.links = append(s.links, "http://"+net.JoinHostPort(host, port)+"/"+token+"/")
	}
	s.guests.changed = func(names []string) { state.ShowSharing(web.Sharing{Links: s.links, Guests: names}) }
	s.guests.report()

	routes := http.NewServeMux()
	routes.HandleFunc("POST /join", s.serveJoin)
	routes.HandleFunc("POST /quit", s.forGuest(s.serveQuit))
	routes.HandleFunc("POST /command", s.forGuest(s.serveCommand))
	routes.HandleFunc("GET /frame", s.forGuest(s.paced(serveGuestFrame)))
	routes.HandleFunc("GET /state", s.forGuest(s.paced(serveGuestState)))
	anyHost := func(string) bool { return true } // This machine has names that it does not know.
	s.http = serve(netutil.LimitListener(listener, maxGuestConnections), token, anyHost, routes)
	return s, nil
}

// reachableHosts is the host as it was given, or for 0.0.0.0 and :: this machine's addresses of that kind.
func reachableHosts(address string, ip net.IP) (hosts []string) {
	if host, _, _ := net.SplitHostPort(address); !ip.IsUnspecified() {
		return []string{host}
	}
	own, _ := net.InterfaceAddrs()
	for _, address := range own {
		if n, ok := address.(*net.IPNet); ok && n.IP.IsGlobalUnicast() && (n.IP.To4() == nil) == (ip.To4() == nil) {
			hosts = append(hosts, n.IP.String())
		}
	}
	if hosts == nil {
		return []string{"localhost"}
	}
	return hosts
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // The guest may have gone.
}

func (s *shareServer) serveJoin(w http.ResponseWriter, r *http.Request) {
	if !s.joins.Allow() {
		http.Error(w, "too many are joining at once; try again", http.StatusTooManyRequests)
		return
	}
	var request struct{ Name string }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCommandBytes)).Decode(&request); err != nil {
		http.Error(w, `send {"name": "…"}: `+err.Error(), http.StatusBadRequest)
		return
	}
	switch g, err := s.guests.join(request.Name, time.Now()); {
	case errors.Is(err, errFull):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		writeJSON(w, map[string]string{"guest": g.token, "name": g.Name})
	}
}

type guestHandler func(http.ResponseWriter, *http.Request, *guest)

func (s *shareServer) forGuest(handle guestHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if g := s.guests.find(r.URL.Query().Get("guest"), time.Now()); g != nil {
			handle(w, r, g)
			return
		}
		http.Error(w, fmt.Sprintf("join first, and give ?guest=TOKEN; a guest that is silent for %v has quit", guestTimeout), http.StatusUnauthorized)
	}
}

func (s *shareServer) serveQuit(w http.ResponseWriter, _ *http.Request, g *guest) {
	s.guests.quit(g)
	w.WriteHeader(http.StatusNoContent)
}

func (s *shareServer) serveCommand(w http.ResponseWriter, r *http.Request, g *guest) {
	if !g.commands.Allow() {
		http.Error(w, fmt.Sprintf("a guest can send %d commands a second", guestCommandRate), http.StatusTooManyRequests)
		return
	}
	command, err := readCommand(w, r)
	if err == nil {
		err = s.guests.apply(g, command)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

// paced gives a guest the next update, no more often than guestFrameRate.
func (s *shareServer) paced(write func(http.ResponseWriter, page.Update, *guest)) guestHandler {
	return func(w http.ResponseWriter, r *http.Request, g *guest) {
		ctx, cancel := context.WithTimeout(r.Context(), 4*time.Second/guestFrameRate)
		defer cancel()
		if g.frames.Wait(ctx) != nil {
			http.Error(w, "ask for one frame at a time", http.StatusTooManyRequests)
			return
		}
		update := nextUpdate(s.state, w, r, guestPollTimeout)
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(guestTimeout)) // This server allows it.
		write(w, update, g)
	}
}

// serveGuestFrame builds the status afresh, since the host's has output, errors with their code, and files.
func serveGuestFrame(w http.ResponseWriter, update page.Update, g *guest) {
	host := update.Status
	update.Status = web.Status{
		Title: host.Title, NewFrames: host.NewFrames, Busy: host.Busy, Guest: g.Name,
		Controls: web.Controls{Playing: host.Controls.Playing, Reads: host.Controls.GuestReads},
	}
	writeUpdate(w, update)
}

func serveGuestState(w http.ResponseWriter, update page.Update, _ *guest) {
	state := struct {
		Version int             `json:"version"`
		Playing bool            `json:"playing"`
		Time    float64         `json:"time"`
		Bodies  []web.BodyState `json:"bodies"`
	}{Version: update.Version, Playing: update.Status.Controls.Playing, Bodies: []web.BodyState{}}
	if frames := update.Frames.List; len(frames) > 0 {
		state.Time = frames[0].Time
		state.Bodies = append(state.Bodies, frames[0].Bodies...)
	}
	writeJSON(w, state)
}
