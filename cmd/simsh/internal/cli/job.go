package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/lua"
)

// A job is what one command line asks to have run.
type job struct {
	scripts []script
	args    []string
	folder  string
}

// main is the last script, of a job that has any.
func (j job) main() *script { return &j.scripts[len(j.scripts)-1] }

// isFile reports whether the main script is a file, and not a snippet or an example.
func (j job) isFile() bool { return j.folder != "" }

func (p *program) planJob(command *cobra.Command, args []string) (job, error) {
	planned := job{args: args}
	for _, snippet := range p.flags.snippets {
		planned.scripts = append(planned.scripts, script{name: "-e", source: []byte(snippet)})
	}
	onlyArguments := len(p.flags.snippets) > 0 && command.ArgsLenAtDash() == 0
	if len(args) == 0 || onlyArguments {
		return planned, nil
	}
	file, err := findScript(args[0], commandNames(command))
	return job{scripts: append(planned.scripts, file), args: args[1:], folder: file.folder}, err
}

func (j job) run(ctx context.Context, host *lua.Host) error {
	if len(j.scripts) == 0 {
		host.Files().ProtectScript(os.Stdin.Name()) // as in "simsh < model.lua"
	} else if j.isFile() {
		host.Files().ProtectScript(j.main().name)
	}
	for _, script := range j.scripts {
		if err := host.Run(ctx, script.name, script.source, j.args); err != nil {
			return err
		}
	}
	return nil
}

func (j job) title() string {
	if len(j.scripts) == 0 || j.main().name == "-e" {
		return ""
	}
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Base(j.main().name), ".lua"), "_", " ")
}
