// Package fileutil has the operations on files that several commands share.
package fileutil

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/lua"
)

// Exists is also true of a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Write replaces a file atomically, so that a failure leaves the old one as it was.
func Write(path string, write func(io.Writer) error) error {
	_, err := lua.NewFiles(lua.Options{}).Write(path, write)
	return err
}

// WriteText is Write for text that is ready.
func WriteText(path, text string) error { return Write(path, Content([]byte(text))) }

// Content is a function for Write that writes the given bytes.
func Content(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

var imageTypes = map[string]string{".png": "image/png", ".gif": "image/gif", ".svg": "image/svg+xml"}

// ImageType is the media type of a picture that a script can save and a browser can show, or "" for any other file.
func ImageType(name string) string { return imageTypes[strings.ToLower(filepath.Ext(name))] }
