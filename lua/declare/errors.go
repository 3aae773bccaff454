package declare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/internal/foreign"
	"github.com/simsh/simsh/lua/internal/suggest"
)

// ErrMismatch is what a conversion returns to have its caller say "x must be …, not …".
var ErrMismatch = errors.New("wrong kind of value")

// ErrRemoved is the cause of an error that comes of using an object that is no longer [Class.Alive].
var ErrRemoved = errors.New("was removed")

// argumentError is a failed conversion. Its subject grows on the way out: "[2]", ".min[2]", "bounds.min[2]".
type argumentError struct{ subject, problem string }

func (e *argumentError) Error() string { return strings.TrimLeft(e.subject+e.problem, ".: ") }

// removedArgument is an argumentError whose cause is ErrRemoved.
type removedArgument struct{ *argumentError }

func (e removedArgument) Unwrap() []error { return []error{e.argumentError, ErrRemoved} }

func (r *Registry) refuse(subject, want string, value glua.LValue, err error) error {
	if inner, ok := errors.AsType[removedArgument](err); ok {
		return removedArgument{&argumentError{subject + inner.subject, inner.problem}}
	}
	if inner, ok := errors.AsType[*argumentError](err); ok {
		return &argumentError{subject + inner.subject, inner.problem}
	}
	if !errors.Is(err, ErrMismatch) {
		return &argumentError{subject, ": " + err.Error()}
	}
	described := r.Describe
	if strings.Contains(want, "number") {
		described = r.DescribeNonNumber
	}
	return &argumentError{subject, fmt.Sprintf(" must be %s, not %s", want, described(value))}
}

// DescribeNonNumber is Describe for a value given in place of a number. It adds the advice of [Class.AsNumber].
func (r *Registry) DescribeNonNumber(value glua.LValue) string {
	if c, _ := r.object(value); c != nil && c.numberAdvice != "" {
		return r.Describe(value) + " (" + c.numberAdvice + ")"
	}
	return r.Describe(value)
}

// prefixWithName names the function or field in which err arose, unless it came from a script and has a place already.
func prefixWithName(name string, err error) error {
	if _, ok := errors.AsType[*argumentError](err); ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func (r *Registry) raise(L *glua.LState, err error) int {
	r.host.Raise(L, err)
	return 0
}

const (
	maxHintNames  = 50 // how many valid names a message lists
	minStemLength = 3  // letters that two names must share for one to suggest the other
)

// Nearest is the valid name that an unknown one was probably meant to be: another tool's name for it, a slip of the hand away,
// or else the only one that is a longer or shorter form of it, as length is of len.
func Nearest(name string, valid []string) (string, bool) {
	if synonym, ok := foreign.Synonym(name, valid); ok {
		return synonym, true
	}
	if nearest, ok := suggest.Nearest(name, valid); ok {
		return nearest, true
	}
	related := slices.DeleteFunc(slices.Clone(valid), func(other string) bool {
		sharesStem := strings.HasPrefix(name, other) || strings.HasPrefix(other, name)
		return min(len(name), len(other)) < minStemLength || !sharesStem || suggest.Differ(name, other)
	})
	if len(related) != 1 {
		return "", false
	}
	return related[0], true
}

// memberHint is Hint, unless the name is one that another tool has in the same place.
func memberHint(owner, name string, valid []string) string {
	if advice := foreign.Advice(owner, name, ""); advice != "" {
		return "; " + advice
	}
	return Hint(name, valid)
}

// Hint ends a message about an unknown name with the nearest valid one, or else with the list of them.
func Hint(name string, valid []string) string {
	switch nearest, found := Nearest(name, valid); {
	case found:
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(valid) == 0:
		return ""
	case len(valid) > maxHintNames:
		return "; choose from " + strings.Join(valid[:maxHintNames], ", ") + ", …"
	}
	return "; choose from " + strings.Join(valid, ", ")
}
