// Package view serves the live page. Only the user who started simsh can reach it: it listens on loopback, every
// address begins with a random token, and a request must name this server as its host and its origin.
package view

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/plots/web"
)

const (
	// defaultPort spells "sims" on a telephone. A port that seldom changes is easier to forward.
	defaultPort = 7467

	maxCommandBytes   = 2 << 10
	maxHeaderBytes    = 64 << 10
	maxQueuedCommands = 256
	// A browser that has been started gets this long to appear, so that the start of a run is not missed.
	browserTimeout = 6 * time.Second
)

// Options configure a Server.
type Options struct {
	// Title is for a model that has none. Rerun says that there is a script to run again.
	Title string
	Rerun bool
	// Announce receives the page's address.
	Announce io.Writer
	Getenv   func(string) string
}

// Server is the live page's side of simsh. It is safe for concurrent use.
type Server struct {
	options  Options
	token    string
	port     string
	http     *http.Server
	open     atomic.Bool
	wanted   atomic.Bool
	commands chan web.Command
	visited  chan struct{}
	visit    sync.Once
	launcher string // a file to remove

	pageContent
	rerun bindings.Rerun
}

// New is a server that does not listen until Open.
func New(options Options) *Server {
	s := &Server{
		options: options, token: rand.Text(),
		commands: make(chan web.Command, maxQueuedCommands), visited: make(chan struct{}),
	}
	s.rerun.Allowed = options.Rerun
	s.frame = &web.Frame{}
	return s
}

// Open starts to listen and opens a browser, the first time, and announces the address.
func (s *Server) Open(ctx context.Context) error {
	first := !s.IsOpen()
	if first {
		if err := s.listen(); err != nil {
			return fmt.Errorf("cannot serve the live page: %w", err)
		}
	}
	fmt.Fprintln(s.options.Announce, "The live view is at", s.Address())
	if first && s.launchBrowser() {
		select {
		case <-s.visited:
		case <-ctx.Done():
		case <-time.After(browserTimeout):
		}
	}
	return nil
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
	routes.Handle("GET /", http.FileServerFS(web.Page()))
	routes.HandleFunc("GET /frame", s.serveFrame)
	routes.HandleFunc("GET /figures/{id}", s.serveFigure)
	routes.HandleFunc("POST /command", s.serveCommand)
	s.http = &http.Server{
		Handler:           s.guard(http.StripPrefix("/"+s.token, routes)),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: time.Minute, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: log.New(io.Discard, "", 0), // A tab that closes is no news, and the terminal is the prompt's.
	}
	go func() { _ = s.http.Serve(listener) }() // It ends with Close.
	s.wanted.Store(true)
	s.open.Store(true)
	return nil
}

// IsOpen reports whether Open has succeeded.
func (s *Server) IsOpen() bool { return s.open.Load() }

// Address is the page's, once it is open.
func (s *Server) Address() string { return "http://127.0.0.1:" + s.port + "/" + s.token + "/" }

// Close drops every connection, by which a page knows that simsh has gone.
func (s *Server) Close() {
	if s.open.Swap(false) {
		s.http.Close()
		s.removeLauncher()
	}
}

// Commands delivers what pages ask of the model.
func (s *Server) Commands() <-chan web.Command { return s.commands }

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy",
			"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")

		// The host is checked because another site can point a name of its own at loopback.
		ownHost := r.Host == "127.0.0.1:"+s.port || r.Host == "localhost:"+s.port
		origin := r.Header.Get("Origin")
		token, _, complete := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !ownHost || origin != "" && origin != "http://"+r.Host || subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the whole address that simsh printed. It is different each time.", http.StatusForbidden)
		case !complete:
			http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) {
	command, err := web.ReadCommand(http.MaxBytesReader(w, r.Body, maxCommandBytes))
	rerun := false
	if err == nil {
		rerun, err = s.interceptRerun(command)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// While a script is busy nobody takes commands, and the pointer's moves must not crowd out the buttons.
	if idle := command.Verb == web.Point && len(s.commands) > maxQueuedCommands/2; !rerun && !idle {
		select {
		case s.commands <- command:
		default:
			http.Error(w, "the script is busy", http.StatusServiceUnavailable)
			return
		}
	}
	w.WriteHeader(http.StatusNoContent)
}
