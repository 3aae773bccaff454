package site

import (
	"bytes"
	"cmp"
	"net"
	"net/http"
	"strings"
	"time"
)

// usualAddress is fixed because a browser keeps a student's work by address.
const usualAddress = "127.0.0.1:8642"

// Listen opens the usual port on loopback, or any other if that is taken.
func Listen() (net.Listener, error) {
	if listener, err := net.Listen("tcp", usualAddress); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

// ServeHTTP serves the site's own files, and no others that may be in its folder.
func (s Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), pageName)
	content, found := s[name]
	host, _, _ := net.SplitHostPort(r.Host)
	switch {
	case host != "127.0.0.1" && host != "localhost": // A page elsewhere could otherwise point its own name here.
		http.Error(w, "Open the address that simsh printed.", http.StatusForbidden)
	case !found:
		http.NotFound(w, r)
	default:
		if strings.HasSuffix(name, ".js") { // Windows may have another type registered, with which no module would load.
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}
