// Command prebuild builds the playground's assets in the folder that it is given, for a release to embed.
package main

import (
	"context"
	"log"
	"os"

	"github.com/simsh/simsh/cmd/simsh/internal/site"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: prebuild FOLDER")
	}
	if err := site.Build(context.Background(), os.Args[1], os.Stderr); err != nil {
		log.Fatal(err)
	}
}
