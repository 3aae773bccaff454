package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/cmd/simsh/internal/site"
	"github.com/simsh/simsh/internal/english"
)

func (p *program) siteCommand() *cobra.Command {
	var out string
	var serve bool
	command := &cobra.Command{
		Use:   "site [SCRIPT...] --out DIR [--serve]",
		Short: "Write a site that runs simsh in a browser, for students with nothing installed",
		Long: "Write a static site with an editor, the live page and a prompt. Its lessons are the scripts, or else the examples.\n" +
			"Each script is run here first, to find its picture and the modules and data that it reads, which are published with it.",
		Example:           "  simsh site --serve\n  simsh site week1.lua week2.lua --out public",
		ValidArgsFunction: completeScript,
		RunE: func(_ *cobra.Command, args []string) error {
			if out == "" && !serve {
				return errors.New("site needs --out DIR to write it, or --serve to look at it")
			}
			given, err := findLessons(args)
			if err != nil {
				return err
			}
			p.argumentsParsed = true
			return p.untilSignalled(func(ctx context.Context) error { return p.site(ctx, given, out, serve) })
		},
	}
	command.Flags().StringVar(&out, "out", "", "write the site in `DIR`, made if missing")
	command.Flags().BoolVar(&serve, "serve", false, "show the site on this computer, until Ctrl-C")
	return command
}

func findLessons(names []string) (found []script, _ error) {
	for _, name := range names {
		next, err := findScript(name, nil)
		if err != nil {
			return nil, err
		}
		if extension := filepath.Ext(next.name); extension != "" && !strings.EqualFold(extension, ".lua") {
			return nil, fmt.Errorf("%s is not a Lua script; name only the lessons, and the files that they read are taken along", name)
		}
		if i := slices.IndexFunc(found, func(other script) bool { return filepath.Base(other.name) == filepath.Base(next.name) }); i >= 0 {
			return nil, fmt.Errorf("%s and %s would be lessons of one name; rename one, or leave it out", found[i].name, next.name)
		}
		found = append(found, next)
	}
	return found, nil
}

func (p *program) site(ctx context.Context, given []script, out string, serve bool) error {
	if out != "" {
		if err := site.CheckFolder(out); err != nil {
			return err
		}
	}
	assets, err := site.Assets(ctx, p.console.Err)
	if err != nil {
		return err
	}
	var lessons []site.Lesson
	if len(given) == 0 {
		lessons = site.Examples(assets)
	}
	for _, script := range given {
		lesson, err := p.loadLesson(ctx, script)
		if err != nil {
			return err
		}
		lessons = append(lessons, lesson)
	}
	made, err := site.New(assets, lessons, strings.Fields(version())[0])
	if err != nil {
		return err
	}
	if out != "" {
		if err := made.Write(out); err != nil {
			return err
		}
		fmt.Fprintf(p.console.Out, "The site is in %s, with %s. Put that folder on any static host.\n", out, english.Count(len(lessons), "lesson"))
	}
	if serve {
		return p.serveSite(ctx, made)
	}
	return nil
}

// loadLesson lists what will be published.
func (p *program) loadLesson(ctx context.Context, from script) (site.Lesson, error) {
	lesson, err := site.Load(ctx, from.name, from.source, func(text string) { fmt.Fprintln(p.console.Err, "warning:", text) })
	if err != nil {
		return lesson, err
	}
	var others []string
	for _, file := range lesson.Files[1:] {
		others = append(others, file.Name)
	}
	fmt.Fprintln(p.console.Out, strings.TrimSuffix(from.name+", with "+strings.Join(others, ", "), ", with "))
	return lesson, nil
}

func (p *program) serveSite(ctx context.Context, made site.Site) error {
	listener, err := site.Listen()
	if err != nil {
		return err
	}
	fmt.Fprintf(p.console.Out, "Open http://%s/ in a browser on this computer. Ctrl-C ends it.\n", listener.Addr())
	server := &http.Server{Handler: made, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
