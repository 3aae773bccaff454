package site

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/simsh/simsh/cmd/simsh/internal/fileutil"
	"github.com/simsh/simsh/lua"
)

// hashedName matches what a site puts in its own folder.
var hashedName = regexp.MustCompile(`^[0-9a-f]{16}(\.bin|\.jpg)?$`)

// CheckFolder refuses a folder in which a site would replace a file of the user's.
func CheckFolder(folder string) error {
	for _, name := range []string{pageName, serviceWorkerName} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fmt.Errorf("cannot write the site: %w", err)
		case !bytes.Contains(content, []byte(marker)):
			return fmt.Errorf("%s was not written by simsh, and would be lost; give the site a folder of its own, such as --out %s",
				filepath.Join(folder, name), filepath.Join(folder, "playground"))
		}
	}
	return nil
}

// Write puts the site in a folder, in place of any earlier one. Other files there are left alone.
func (s Site) Write(folder string) error {
	if err := CheckFolder(folder); err != nil {
		return err
	}
	if err := s.writeFiles(folder); err != nil {
		return err
	}
	current := map[string]bool{}
	for name := range s {
		entry, _, _ := strings.Cut(strings.TrimPrefix(name, ownFolder+"/"), "/")
		current[entry] = true
	}
	entries, err := os.ReadDir(filepath.Join(folder, ownFolder))
	for _, entry := range entries {
		if hashedName.MatchString(entry.Name()) && !current[entry.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(folder, ownFolder, entry.Name())))
		}
	}
	return err
}

func (s Site) writeFiles(folder string) error {
	files := lua.NewFiles(lua.Options{OutDir: folder})
	// In this order the page comes last, so it never refers to what is not there yet.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s))) {
		if _, err := files.Write(filepath.FromSlash(name), fileutil.Content(s[name])); err != nil {
			return err
		}
	}
	return nil
}
