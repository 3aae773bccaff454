package chunk

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// A Helper is a Go function that rewritten code calls. It sits among the
// constants of the calling function, where no script can reach or replace it.
// No other constant is a function.
type Helper string

// The helpers. Until the code is patched, these strings stand in for them.
const (
	Concat Helper = "\x00(concat)" // (a, b, ...) is a .. b .. ...
	Power  Helper = "\x00(power)"  // (a, b) is a ^ b
	Truth  Helper = "\x00(truth)"  // (name, value) is the value of a global such as True, or an error if that is nil
	Keep   Helper = "\x00(keep)"   // (name, closure) keeps the prompt's local that the closure captures
)

// Helpers holds the function for each Helper.
type Helpers map[Helper]*glua.LFunction

// Compile compiles a whole script. With keep, it hands each top-level local to Keep.
func Compile(source *Source, helpers Helpers, keep bool) (*glua.FunctionProto, *SyntaxError) {
	tree, err := parseSource(source)
	if err != nil {
		return nil, err
	}
	keptScopes := 0
	if keep {
		tree = keepLocals(tree)
		keptScopes = 1
	}
	proto, err := generate(source, tree, helpers, keptScopes)
	if err != nil {
		return nil, err
	}
	markMain(proto)
	return proto, nil
}

func parseSource(source *Source) ([]ast.Stmt, *SyntaxError) {
	s := scanner{source: source}
	if err := s.scan(); err != nil {
		return nil, err
	}
	tree, err := parse.Parse(strings.NewReader(s.clean.String()), source.Name)
	if err == nil {
		return tree, nil
	}
	var failure *parse.Error
	if !errors.As(err, &failure) {
		return nil, s.unexpected(len(s.tokens))
	}
	index := s.tokenAt(failure.Pos)
	if failure.Message == "parse error" { // as opposed to "syntax error"
		return nil, s.notAStatement(index)
	}
	return nil, s.unexpected(index)
}

// tokenAt finds the token that holds the last byte that the parser read.
func (s *scanner) tokenAt(position ast.Position) int {
	if position.Line == parse.EOF {
		return len(s.tokens)
	}
	lineStart := 0
	for range position.Line - 1 {
		lineStart += strings.IndexByte(s.clean.String()[lineStart:], '\n') + 1
	}
	after, _ := slices.BinarySearchFunc(s.tokens, lineStart+position.Column, func(t token, offset int) int { return t.clean - offset })
	return max(after-1, 0)
}

var siteInMessage = regexp.MustCompile(` at line -\d+`)

func generate(source *Source, tree []ast.Stmt, helpers Helpers, keptScopes int) (*glua.FunctionProto, *SyntaxError) {
	r := rewriter{source: source, helpers: helpers, keptScopes: keptScopes, globals: map[*ast.IdentExpr]bool{}, assigned: map[string]bool{}}
	tree = r.within(&scope{function: true}, func() []ast.Stmt { return r.statements(tree) })
	if r.failure != nil {
		return nil, r.failure
	}
	r.deferConstants(reflect.ValueOf(tree), map[glua.LValue]bool{})
	proto, err := glua.Compile(tree, source.Name)
	var failure *glua.CompileError
	if errors.As(err, &failure) {
		line, _ := r.locate(failure.Line)
		r.fail(max(line, 1), siteInMessage.ReplaceAllString(failure.Message, ""))
		if strings.Contains(failure.Message, "too many local") {
			r.failure.Hint = "a function has room for 200 locals, arguments and pieces of one .. together; keep the rest in a table"
		}
		return nil, r.failure
	}
	r.patch(proto)
	return proto, r.failure
}
