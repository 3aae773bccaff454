package view

import (
	"context"
	"crypto/subtle"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/plots/web"
)

const (
	maxCommandBytes = 2 << 10
	maxHeaderBytes  = 64 << 10
)

// serve answers requests under /token/ until the server is closed. ownHost says which Host headers name it.
func serve(listener net.Listener, token string, ownHost func(string) bool, routes *http.ServeMux) *http.Server {
	routes.Handle("GET /", http.FileServerFS(web.Page()))
	server := &http.Server{
		Handler:           guard(token, ownHost, http.StripPrefix("/"+token, routes)),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: time.Minute, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: log.New(io.Discard, "", 0), // Closed tabs would be logged, in the middle of the prompt.
	}
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	return server
}

func guard(token string, ownHost func(string) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy",
			"default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")

		origin := r.Header.Get("Origin")
		given, _, complete := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !ownHost(r.Host) || origin != "" && origin != "http://"+r.Host || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			http.Error(w, "Open the whole address that simsh printed. It is different each time.", http.StatusForbidden)
		case !complete:
			http.Redirect(w, r, "/"+token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// nextUpdate waits up to timeout for the first state that is newer than the request's.
func nextUpdate(state *page.State, w http.ResponseWriter, r *http.Request, timeout time.Duration) page.Update {
	after, err := strconv.Atoi(r.URL.Query().Get("after"))
	if err != nil {
		after = -1
	}
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	update := state.Next(ctx, after)
	w.Header().Set("Frame-Version", strconv.Itoa(update.Version))
	return update
}

func writeUpdate(w http.ResponseWriter, update page.Update) {
	status, frames := update.Encode()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(status)+len(frames)))
	_, _ = w.Write(status) // The tab may have closed.
	_, _ = w.Write(frames)
}

func readCommand(w http.ResponseWriter, r *http.Request) (web.Command, error) {
	return web.ReadCommand(http.MaxBytesReader(w, r.Body, maxCommandBytes))
}
