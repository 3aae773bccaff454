package chunk

import (
	"github.com/yuin/gopher-lua/ast"
)

func (r *rewriter) block(body []ast.Stmt) []ast.Stmt {
	return r.within(&scope{}, func() []ast.Stmt { return r.statements(body) })
}

// statements rewrites the body of the present scope.
func (r *rewriter) statements(body []ast.Stmt) []ast.Stmt {
	for _, statement := range body {
		if label, ok := statement.(*ast.LabelStmt); ok {
			if r.scope.labels == nil {
				r.scope.labels = map[string]int{}
			}
			r.scope.labels[label.Name] = -1
		}
	}
	rewritten := make([]ast.Stmt, 0, len(body))
	for i, statement := range body {
		rewritten = append(rewritten, r.statement(statement))
		if _, ok := statement.(*ast.LabelStmt); ok && i+1 < len(body) && startsWithJump(body[i+1:]) {
			rewritten = append(rewritten, padding(statement))
		}
	}
	return rewritten
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	if !r.descend(statement) {
		return statement
	}
	defer r.ascend()
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return r.assignment(s)
	case *ast.LocalAssignStmt:
		return r.declaration(s)
	case *ast.FuncCallStmt:
		s.Expr = r.expression(s.Expr)
	case *ast.ReturnStmt:
		r.expressions(s.Exprs)
	case *ast.FuncDefStmt:
		r.definition(s)
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.IfStmt:
		s.Condition = r.condition(s.Condition)
		s.Then, s.Else = r.block(s.Then), r.block(s.Else)
	case *ast.WhileStmt:
		if _, forever := s.Condition.(*ast.TrueExpr); !forever {
			s.Condition = r.condition(s.Condition)
		}
		return r.loop(s, &s.Stmts, nil)
	case *ast.RepeatStmt:
		return r.loop(s, &s.Stmts, nil)
	case *ast.NumberForStmt:
		s.Init, s.Limit = r.coerceBound(s.Init, "initial value"), r.coerceBound(s.Limit, "limit")
		if s.Step != nil {
			s.Step = r.coerceBound(s.Step, "step")
		}
		return r.loop(s, &s.Stmts, []string{s.Name})
	case *ast.GenericForStmt:
		return r.genericFor(s)
	case *ast.BreakStmt:
		return r.breakStatement(s)
	case *ast.LabelStmt:
		r.scope.labels[s.Name] = r.registers
	case *ast.GotoStmt:
		r.gotoStatement(s)
	}
	return statement
}

func (r *rewriter) declaration(s *ast.LocalAssignStmt) ast.Stmt {
	if s.LastLine() != 0 { // Only "local function" has a last line.
		r.declare(s.Names...)
		r.function(s.Exprs[0].(*ast.FunctionExpr), s.Names[0])
		return s
	}
	for i, value := range s.Exprs {
		s.Exprs[i] = r.named(value, s.Names[min(i, len(s.Names)-1)])
	}
	r.declare(s.Names...)
	return separateFunctionFromItsName(s)
}

// The compiler takes "local f = function" for "local function f", so that an
// inner f means the new function. A spare value tells the two apart.
func separateFunctionFromItsName(s *ast.LocalAssignStmt) ast.Stmt {
	if len(s.Exprs) == 1 {
		if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
			s.Exprs = append(s.Exprs, at(s, &ast.NilExpr{}))
		}
	}
	return s
}

func (r *rewriter) definition(s *ast.FuncDefStmt) {
	if s.Name.Func != nil {
		s.Name.Func = r.target(s.Name.Func)
		r.function(s.Func, r.describe(s.Name.Func).Name)
		return
	}
	s.Name.Receiver = r.expression(s.Name.Receiver)
	if name, ok := s.Name.Receiver.(*ast.IdentExpr); ok {
		r.mark(name, name) // The store takes the receiver's line.
	}
	r.function(s.Func, s.Name.Method, "self")
}

func (r *rewriter) function(f *ast.FunctionExpr, name string, implicit ...string) {
	r.mark(f).function = name
	f.Stmts = r.within(&scope{function: true}, func() []ast.Stmt {
		r.declare(implicit...)
		r.declare(f.ParList.Names...)
		if f.ParList.HasVargs {
			r.declare("arg")
		}
		return r.statements(f.Stmts)
	})
}
