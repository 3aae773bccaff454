package lower

import (
	"fmt"
	"slices"
	"weak"

	glua "github.com/yuin/gopher-lua"
)

// ruleStatus says whether a function's last batch of calls ran compiled.
type ruleStatus struct {
	where           string // the function is defined
	ran, unreported bool
	reason          *reason // nil if it was compiled
}

// reason is why a call fell back to the interpreter.
type reason struct {
	site
	text      string
	permanent bool // it lies in the code, and not in one call's values
}

// site is an instruction of a Lua function.
type site struct {
	proto *glua.FunctionProto
	pc    int
}

func (s site) place() string {
	return fmt.Sprintf("%s:%d", s.proto.SourceName, s.proto.DbgSourcePositions[s.pc])
}

func (r *reason) String() string {
	if r.proto == nil {
		return r.text
	}
	return r.place() + ": " + r.text
}

// Explain says whether a function ran compiled, and if not, at which line and why.
func (c *Compiler) Explain(fn *glua.LFunction) (compiled bool, why string) {
	switch v := c.statuses[weak.Make(fn)]; {
	case c.options.Off:
		return false, "compiling is turned off by --no-compile"
	case v == nil && fn.IsG:
		return false, "it is one of simsh's own functions, and not written in Lua"
	case v == nil:
		return c.function(fn.Proto).explain()
	case !v.ran:
		return false, "it has not run yet; step the model first"
	case v.reason != nil:
		return false, v.reason.String()
	}
	return true, ""
}

func (f *function) explain() (compiled bool, why string) {
	switch {
	case !f.isCompiled:
		return false, "it has not yet run often enough to be worth compiling"
	case f.reason != nil:
		return false, f.reason.String()
	}
	return true, ""
}

// Report has a line on each rule that has run, and on each place where other compiled code has needed the interpreter.
func (c *Compiler) Report() (lines []string) {
	for why := range c.sideExits {
		lines = append(lines, "a step of compiled code was interpreted: "+why)
	}
	for _, v := range c.statuses {
		switch {
		case !v.ran || v.unreported:
		case v.reason != nil:
			lines = append(lines, "a rule was interpreted: "+v.reason.String())
		default:
			lines = append(lines, "a rule was compiled: "+v.where)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// reasonAt is why the machine has stopped at an instruction, if that is worth telling.
func (p *program) reasonAt(pc int32) *reason {
	switch in := &p.code[pc]; {
	case in.op == opStop:
		return p.reasons[in.a]
	case in.op == opStep || in.op.hasFallback():
		return &reason{site: p.sites[pc], text: "it met a value here that is an error, or that only the interpreter handles"}
	}
	return nil
}

// noteReason records why a call has gone no farther than pc.
func (p *program) noteReason(pc int32) {
	why := p.reasonAt(pc)
	if why == nil {
		return
	}
	p.status.reason = why
	if why.permanent {
		p.refusal = why
	}
}
