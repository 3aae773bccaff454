package bindings

import (
	"context"
	"fmt"
	"io"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// marking is the state of a workbench in which a check runs on an answer. It is nil in any other.
type marking struct {
	*lua.Checker
	isSolution  bool
	onCheck     func(Check)
	integrators map[string]bool // the check's
	params      map[string]bool // those that the answer has declared
	shown       int             // figures
}

// Mark runs a check on an answer, in a new workbench that has a sandbox. It tells onCheck of each sim.check that counts.
// Errors are as for [lua.Host.Run], and [Workbench.Finish] must follow.
func (w *Workbench) Mark(ctx context.Context, name string, source []byte, answer lua.Marking, onCheck func(Check)) (lua.Findings, error) {
	var draws []string
	L := w.host.State()
	L.GetField(L.GetGlobal("sim"), "random").(*glua.LTable).ForEach(func(name, _ glua.LValue) {
		draws = append(draws, "sim.random."+name.String())
	})
	privileged := []string{"sim.check", "sim.param", "sim.control", "sim.integrator", "data.load"}
	w.checks.marking = &marking{
		Checker:    lua.NewChecker(w.host, answer, privileged, draws),
		isSolution: answer.Learn, onCheck: onCheck, integrators: map[string]bool{}, params: map[string]bool{},
	}
	err := w.checks.marking.Run(ctx, name, source)
	findings := w.checks.marking.Findings()
	findings.Missed = w.checks.marking.missedSettings(w.options.Set)
	return findings, err
}

// saveShownFigure takes the place of showing a figure, so that the feedback has it.
func (w *Workbench) saveShownFigure(f *plots.Figure) error {
	w.checks.marking.shown++
	var picture []byte
	if err := w.showInline(f, func(shown Output) { picture = shown.PNG }); err != nil {
		return err
	}
	_, err := w.host.Files().Write(fmt.Sprintf("shown-%02d.png", w.checks.marking.shown), func(file io.Writer) error {
		_, err := file.Write(picture)
		return err
	})
	return err
}

// isMarkingStudent reports whether the answer is other than the solution.
func (m *marking) isMarkingStudent() bool { return m != nil && !m.isSolution }

// hidesParam notes a declaration, and reports whether an answer is making one that the solution did not.
// It then gets its own default, since the check's value may be the very thing that the answer is to find.
func (m *marking) hidesParam(name string) bool {
	if m == nil || m.IsTrusted() {
		return false
	}
	m.params[name] = true
	return !m.permitsParam(name)
}

func (m *marking) permitsParam(name string) bool { return m.Permits("parameter " + name) }

// missedSettings names each setting that was hidden from the answer, or that it may have declared under another name than the solution.
func (m *marking) missedSettings(settings []Setting) (missed []string) {
	if m.isSolution {
		return nil
	}
	hasOwn := false
	for name := range m.params {
		hasOwn = hasOwn || !m.permitsParam(name)
	}
	for _, setting := range settings {
		if hasOwn && m.params[setting.Name] != m.permitsParam(setting.Name) && !slices.Contains(missed, setting.Name) {
			missed = append(missed, setting.Name)
		}
	}
	return missed
}

// claimIntegrator keeps an answer from replacing an integrator that the check has added.
func (m *marking) claimIntegrator(name string) error {
	switch {
	case m == nil:
	case m.IsTrusted():
		m.integrators[name] = true
	case m.integrators[name] && !m.Permits("integrator "+name):
		return declare.Errorf("the check has an integrator called %q; give yours another name", name)
	}
	return nil
}
