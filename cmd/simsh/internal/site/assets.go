package site

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// The assets are the parts of a site that are built, and not committed. Beside these is the folder "bundled".
const (
	engineName    = "engine.bin"
	workbooksName = "workbooks.bin"
	picturesName  = "pictures"
	licensesName  = "licenses.txt"
)

// embedded is nil, except in a release.
var embedded fs.FS

// Assets gives those in the program, or else those in the user's cache, which it builds once for each build of simsh.
func Assets(ctx context.Context, progress io.Writer) (fs.FS, error) {
	if embedded != nil {
		return embedded, nil
	}
	folder, err := cacheFolder()
	if err != nil {
		return nil, fmt.Errorf("there is nowhere to keep the playground's engine: %w", err)
	}
	if isBuilt(folder) {
		return os.DirFS(folder), nil
	}
	removeOld(filepath.Dir(folder))
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(draft)
	if err := Build(ctx, draft, progress); err != nil {
		return nil, err
	}
	if err := os.Rename(draft, folder); err != nil && !isBuilt(folder) { // Another simsh may have been quicker.
		return nil, err
	}
	return os.DirFS(folder), nil
}

func isBuilt(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, engineName))
	return err == nil
}

// cacheFolder is where the assets of this build of simsh belong. It makes the parent, but not the folder.
func cacheFolder() (string, error) {
	cache, err1 := os.UserCacheDir()
	path, err2 := os.Executable()
	program, err3 := os.ReadFile(path)
	if err := errors.Join(err1, err2, err3); err != nil {
		return "", err
	}
	parent := filepath.Join(cache, "simsh", "site")
	return filepath.Join(parent, shortHash(program)), os.MkdirAll(parent, 0o777)
}

// removeOld keeps the assets of earlier builds from piling up. Those that are still wanted are built again.
func removeOld(parent string) {
	const age = 24 * time.Hour
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // At worst it stays.
		}
	}
}
