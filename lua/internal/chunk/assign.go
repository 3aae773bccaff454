package chunk

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// The compiler stores each value of a multiple assignment as soon as it has
// it, so "a, b = b, a" gives two copies of b. This evaluates everything first:
//
//	do local first = b; b = a; a = first end
func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	for i, target := range s.Lhs {
		s.Lhs[i] = r.target(target)
	}
	for i, value := range s.Rhs {
		s.Rhs[i] = r.named(value, r.describe(s.Lhs[min(i, len(s.Lhs)-1)]).Name)
	}
	return do(s, r.within(&scope{}, func() (body []ast.Stmt) {
		hold := func(n int, values ...ast.Expr) []ast.Expr {
			declaration, uses := r.temporaries(s, n, values...)
			body = append(body, declaration)
			return uses
		}
		for _, target := range s.Lhs {
			if field, ok := target.(*ast.AttrGetExpr); ok {
				// The compiler would take a constant's index for a register.
				if isConstant(field.Object) || r.mayChange(field.Object, s) {
					field.Object = hold(1, field.Object)[0]
				}
				if r.mayChange(field.Key, s) {
					field.Key = hold(1, field.Key)[0]
				}
			}
		}
		values, last := s.Rhs, len(s.Lhs)-1
		switch {
		case len(values) != len(s.Lhs), r.clobbersTarget(s.Lhs[last], values[last]):
			values = hold(len(s.Lhs), values...)
		case last > 0: // The last value is stored first, so it needs no temporary.
			values = append(hold(last, slices.Clone(values[:last])...), values[last])
		}
		for i, target := range slices.Backward(s.Lhs) {
			body = append(body, at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{values[i]}}))
		}
		return body
	})...)
}

// mayChange reports whether a target's table or key must be read before the stores.
func (r *rewriter) mayChange(part ast.Expr, s *ast.AssignStmt) bool {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 || isConstant(part) {
		return false
	}
	l := r.ownLocal(part)
	return l == nil || slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool { return r.ownLocal(target) == l })
}

// clobbersTarget reports whether the compiler goes wrong in building value straight
// into a local: "ok = f() and ok" keeps the old value, and "a = (...)" and
// "parameter = (f())" wipe the locals above.
func (r *rewriter) clobbersTarget(target, value ast.Expr) bool {
	var clobbers bool
	switch value := value.(type) {
	case *ast.LogicalOpExpr:
		clobbers = true
	case *ast.Comma3Expr:
		clobbers = value.AdjustRet
	case *ast.FuncCallExpr:
		clobbers = value.AdjustRet
	}
	return clobbers && r.ownLocal(target) != nil
}
