//go:build release

package site

import (
	"embed"
	"io/fs"
)

// .ci/release fills this folder, by running prebuild.
//
//go:embed prebuilt
var prebuilt embed.FS

func init() { embedded, _ = fs.Sub(prebuilt, "prebuilt") }
