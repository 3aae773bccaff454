package chunk

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"
)

// loop rewrites the body of any loop; variables is nil unless it is a for loop.
func (r *rewriter) loop(s ast.Stmt, body *[]ast.Stmt, variables []string) ast.Stmt {
	inside := &scope{loop: true}
	_, countsForward := s.(*ast.NumberForStmt)
	needsPadding := !countsForward && startsWithJump(*body)
	*body = r.within(inside, func() []ast.Stmt {
		if variables != nil {
			r.declare("(for)", "(for)", "(for)")
			r.declare(variables...)
		}
		statements := r.statements(*body)
		if repeat, ok := s.(*ast.RepeatStmt); ok {
			repeat.Condition = r.condition(repeat.Condition)
		}
		return statements
	})
	if needsPadding {
		*body = append([]ast.Stmt{padding(s)}, *body...)
	}
	return r.closeOnBreak(s, inside)
}

// breakStatement wraps a break in a block, where closeOnBreak can replace it.
func (r *rewriter) breakStatement(s *ast.BreakStmt) ast.Stmt {
	wrapped := do(s, s)
	for scope := r.scope; !scope.function; scope = scope.parent {
		if scope.loop {
			scope.breaks = append(scope.breaks, wrapped)
			break
		}
	}
	return wrapped
}

// A break from a nested block leaves that block's captured locals open, and
// their closures then read whatever takes the registers next. A goto closes them.
func (r *rewriter) closeOnBreak(loop ast.Stmt, inside *scope) ast.Stmt {
	if !inside.captured || inside.breaks == nil {
		return loop
	}
	label := at(loop, &ast.LabelStmt{Name: fmt.Sprintf("(break %d)", len(r.sites))})
	for _, wrapped := range inside.breaks {
		jump := at(wrapped, &ast.GotoStmt{Label: label.Name})
		r.markJump(jump, inside.base)
		wrapped.Stmts[0] = jump
	}
	return do(loop, loop, label)
}

// The compiler's goto closes the upvalues of every local in the function.
// This finds the ones that really go out of scope, for patch to put in.
func (r *rewriter) gotoStatement(s *ast.GotoStmt) {
	registers := r.registers
	for scope := r.scope; ; scope = scope.parent {
		if atLabel, ok := scope.labels[s.Label]; ok {
			if atLabel >= 0 {
				registers = atLabel
			}
			r.markJump(s, registers)
			return
		}
		if scope.function {
			r.fail(s.Line(), fmt.Sprintf("no visible label '%s' for goto", s.Label))
			return
		}
		registers = scope.base
	}
}

func (r *rewriter) markJump(s *ast.GotoStmt, closes int) {
	site := r.mark(s)
	site.jumps = true
	site.closes = closes
}

// The compiler fills a generic for's three hidden values properly only from a
// single call of a named function. Anything else goes through three locals.
func (r *rewriter) genericFor(s *ast.GenericForStmt) ast.Stmt {
	r.mark(s)
	r.expressions(s.Exprs)
	if call, ok := s.Exprs[0].(*ast.FuncCallExpr); ok && len(s.Exprs) == 1 && !call.AdjustRet {
		if _, named := call.Func.(*ast.IdentExpr); named {
			return r.loop(s, &s.Stmts, s.Names)
		}
	}
	return do(s, r.within(&scope{}, func() []ast.Stmt {
		declaration, values := r.temporaries(s, 3, s.Exprs...)
		s.Exprs = values
		return []ast.Stmt{declaration, r.loop(s, &s.Stmts, s.Names)}
	})...)
}

// A numeric for refuses "3" as a bound. Subtracting zero converts it, for one instruction.
func (r *rewriter) coerceBound(bound ast.Expr, role string) ast.Expr {
	bound = r.expression(bound)
	switch bound.(type) {
	case *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr, *ast.UnaryLenOpExpr:
		return bound
	}
	coerced := at(bound, &ast.ArithmeticOpExpr{Operator: "-", Lhs: bound, Rhs: literal(bound, 0)})
	r.mark(coerced, bound).Role = role
	return coerced
}
