// Package view serves the live page. Only the user who started simsh can reach it: it listens on loopback, every
// address begins with a random token, and a request must name this server as its host and its origin.
// Guests have a second server, which is off unless asked for.
package view

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/plots/web"
)

const (
	// defaultPort spells "sims" on a telephone. A port that seldom changes is easier to forward.
	defaultPort = 7467
	// A browser that has been started gets this long to appear, so that the start of a run is not missed.
	browserTimeout = 6 * time.Second
	// longPollTimeout ends a request for a frame before a browser or the server would give up on it.
	longPollTimeout = 20 * time.Second
)

// Options configure a Server.
type Options struct {
	// Share, if not empty, is the address and the port at which guests join.
	Share string
	// Announce receives the page's address.
	Announce io.Writer
	Getenv   func(string) string
}

// Server is the live page's side of simsh, and a bindings.Page. It is safe for concurrent use.
type Server struct {
	*page.State
	options  Options
	token    string
	port     string
	http     *http.Server
	share    *shareServer // nil unless it was asked for
	open     atomic.Bool
	visited  chan struct{}
	visit    sync.Once
	launcher string // a file to remove
}

// New is a server that does not listen until Open.
func New(state *page.State, options Options) *Server {
	return &Server{State: state, options: options, token: rand.Text(), visited: make(chan struct{})}
}

// Open starts to listen and opens a browser, the first time, and announces the address.
func (s *Server) Open(ctx context.Context) (err error) {
	if s.IsOpen() {
		s.announce()
		return nil
	}
	if s.options.Share != "" {
		s.share, err = newShareServer(s.State, s.options.Share)
		if err != nil {
			return fmt.Errorf("cannot share at %s: %w", s.options.Share, err)
		}
	}
	if err := s.listen(); err != nil {
		return fmt.Errorf("cannot serve the live page: %w", err)
	}
	s.announce()
	if s.launchBrowser() {
		select {
		case <-s.visited:
		case <-ctx.Done():
		case <-time.After(browserTimeout):
		}
	}
	return nil
}

func (s *Server) announce() {
	fmt.Fprintln(s.options.Announce, "The live view is at", s.Address())
	if s.share == nil {
		return
	}
	for _, link := range s.share.links {
		fmt.Fprintln(s.options.Announce, "Guests join at", link)
	}
	fmt.Fprintln(s.options.Announce, "A guest's link is not encrypted: others on the network could read it, and join.")
}

func (s *Server) listen() error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", defaultPort))
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	s.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /frame", s.serveFrame)
	routes.HandleFunc("GET /figures/", s.serveFile)
	routes.HandleFunc("GET /recordings/", s.serveFile)
	routes.HandleFunc("POST /command", s.serveCommand)
	// The host is checked because another site can point a name of its own at loopback.
	ownHost := func(host string) bool { return host == "127.0.0.1:"+s.port || host == "localhost:"+s.port }
	s.http = serve(listener, s.token, ownHost, routes)
	s.open.Store(true)
	return nil
}

// IsOpen reports whether Open has succeeded.
func (s *Server) IsOpen() bool { return s.open.Load() }

// Address is the page's, once it is open.
func (s *Server) Address() string { return "http://127.0.0.1:" + s.port + "/" + s.token + "/" }

// Close drops every connection, by which a page knows that simsh has gone.
func (s *Server) Close() {
	if s.share != nil {
		s.share.http.Close()
	}
	if s.open.Swap(false) {
		s.http.Close()
		s.removeLauncher()
	}
}

// Write adds to the output that the page shows, if it is open.
func (s *Server) Write(text []byte) (int, error) {
	if !s.IsOpen() {
		return len(text), nil
	}
	return s.State.Write(text)
}

// Guests implements bindings.Page.
func (s *Server) Guests() []web.Guest {
	if s.share == nil {
		return nil
	}
	return s.share.guests.present(time.Now())
}

func (s *Server) serveFrame(w http.ResponseWriter, r *http.Request) {
	s.visit.Do(func() { close(s.visited) })
	writeUpdate(w, nextUpdate(s.State, w, r, longPollTimeout))
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	mediaType, write := s.File(r.URL.Path[1:])
	if write == nil {
		w.WriteHeader(http.StatusNoContent) // It has just been replaced.
		return
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; font-src data:")
	_ = write(w) // The tab may have closed.
}

func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) {
	command, err := readCommand(w, r)
	if err == nil {
		err = s.Post(command)
	}
	switch {
	case errors.Is(err, page.ErrBusy):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}
