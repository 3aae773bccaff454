package chunk

import (
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// A rewriter walks the tree once. It follows the compiler's scopes and its
// numbering of registers, temporaries included.
type rewriter struct {
	source  *Source
	helpers Helpers
	failure *SyntaxError
	// keptScopes is how many of the outermost scopes hand their locals to Keep.
	keptScopes int

	scope     *scope
	locals    *local // the newest in scope
	registers int    // in use by locals
	depth     int
	sites     []*Site
	globals   map[*ast.IdentExpr]bool
	assigned  map[string]bool // the names that the code so far assigns to
}

type scope struct {
	parent   *scope
	owner    *scope // the outermost scope of the same function
	function bool
	level    int            // how many scopes are around it
	base     int            // its first register
	labels   map[string]int // the registers in use at each label; -1 until it is passed
	captured bool           // a closure uses a local of this scope or of one inside it

	jumpTargets int // in a function: no fewer than the compiler will number

	loop   bool
	breaks []*ast.DoBlockStmt
}

type local struct {
	name     string
	register int
	scope    *scope
	previous *local
	kept     bool
	holds    *Operand // for a temporary, what it is a copy of
}

func (r *rewriter) fail(line int, message string) {
	if r.failure == nil {
		r.failure = &SyntaxError{Source: r.source, Line: r.source.Before + line, Message: message}
	}
}

const (
	maxDepth = 2000 // Each term of a sum and each elseif is a level.
	tooDeep  = "the code is nested too deeply"
)

// descend guards the recursion here and in the compiler. If it succeeds, ascend must follow.
func (r *rewriter) descend(node ast.PositionHolder) bool {
	if r.depth == maxDepth {
		r.fail(node.Line(), tooDeep)
		return false
	}
	r.depth++
	r.countLabels(node)
	return true
}

func (r *rewriter) ascend() { r.depth-- }

func (r *rewriter) within(s *scope, body func() []ast.Stmt) []ast.Stmt {
	locals, registers := r.locals, r.registers
	if s.function {
		s.owner = s
		r.registers = 0
	} else {
		s.owner = r.scope.owner
	}
	if r.scope != nil {
		s.level = r.scope.level + 1
	}
	s.parent = r.scope
	s.base = r.registers
	r.scope = s
	statements := body()
	r.scope = s.parent
	r.locals = locals
	r.registers = registers
	return statements
}

func (r *rewriter) declare(names ...string) {
	for _, name := range names {
		r.locals = &local{name: name, register: r.registers, scope: r.scope, previous: r.locals, kept: r.scope.level < r.keptScopes}
		r.registers++
	}
}

// temporaries declares n locals with names that no script can spell.
func (r *rewriter) temporaries(from ast.PositionHolder, n int, values ...ast.Expr) (ast.Stmt, []ast.Expr) {
	declaration := at(from, &ast.LocalAssignStmt{Exprs: values})
	var uses []ast.Expr
	for i := range n {
		name := "(temporary " + strconv.Itoa(r.registers) + ")"
		holds := Operand{}
		if i < len(values) {
			holds = r.describe(values[i])
		}
		r.declare(name)
		r.locals.holds = &holds
		declaration.Names = append(declaration.Names, name)
		uses = append(uses, at(from, &ast.IdentExpr{Value: name}))
	}
	return separateFunctionFromItsName(declaration), uses
}

func (r *rewriter) find(name string) *local {
	l := r.locals
	for l != nil && l.name != name {
		l = l.previous
	}
	return l
}

func (r *rewriter) isOwn(l *local) bool { return l != nil && l.scope.owner == r.scope.owner }

// ownLocal is the local of the present function that expr names, or nil.
func (r *rewriter) ownLocal(expr ast.Expr) *local {
	if name, ok := expr.(*ast.IdentExpr); ok {
		if l := r.find(name.Value); r.isOwn(l) {
			return l
		}
	}
	return nil
}

func (r *rewriter) use(name *ast.IdentExpr) {
	if l := r.find(name.Value); l == nil {
		r.globals[name] = true
	} else if !r.isOwn(l) {
		for s := l.scope; !s.function; s = s.parent {
			s.captured = true
		}
	}
}

// at gives a new node the line of an old one.
func at[Node ast.PositionHolder](from ast.PositionHolder, node Node) Node {
	node.SetLine(from.Line())
	return node
}

func do(from ast.PositionHolder, body ...ast.Stmt) *ast.DoBlockStmt {
	return at(from, &ast.DoBlockStmt{Stmts: body})
}
