package chunk

import (
	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// A jump back to another jump lands at random, because the compiler reads the
// earlier one's distance as a label. So no loop or label may start with a jump:
// the rest of this file takes them out of expressions, and a padding statement goes
// before the statements that may still start with one.
func startsWithJump(body []ast.Stmt) bool {
	if len(body) == 0 {
		return true
	}
	switch s := body[0].(type) {
	case *ast.BreakStmt, *ast.LabelStmt, *ast.DoBlockStmt:
		return true
	case *ast.WhileStmt:
		return isConstant(s.Condition)
	}
	return false
}

func padding(from ast.Stmt) ast.Stmt {
	return do(from, at(from, &ast.LocalAssignStmt{Names: []string{"(landing)"}}))
}

// condition turns a constant into a comparison, which starts with a test.
func (r *rewriter) condition(expr ast.Expr) ast.Expr {
	expr = r.expression(expr)
	if !isConstant(expr) {
		return expr
	}
	comparison := &ast.RelationalOpExpr{Operator: "~=", Lhs: literal(expr, 1), Rhs: literal(expr, 1)}
	if isTrue(expr) {
		comparison.Operator = "=="
	}
	return at(expr, comparison)
}

// foldLogic settles an and or an or whose left side is a constant.
func foldLogic(e *ast.LogicalOpExpr) ast.Expr {
	switch {
	case !isConstant(e.Lhs):
		return e
	case isTrue(e.Lhs) == (e.Operator == "and"):
		return truncateToOneValue(e.Rhs)
	}
	return e.Lhs
}

func foldNot(e *ast.UnaryNotOpExpr) ast.Expr {
	switch {
	case !isConstant(e.Expr):
		return e
	case isTrue(e.Expr):
		return at(e, &ast.FalseExpr{})
	}
	return at(e, &ast.TrueExpr{})
}

func isTrue(constant ast.Expr) bool {
	switch constant.(type) {
	case *ast.FalseExpr, *ast.NilExpr:
		return false
	}
	return true
}

// maxJump is the most that a jump's operand holds. Beyond it the compiler's jumps go astray in silence.
const maxJump = 1<<17 - 1

// countLabels guards the numbers of the compiler's labels, which it keeps in that operand until it knows their places.
func (r *rewriter) countLabels(node ast.PositionHolder) {
	function := r.scope.owner
	switch node.(type) {
	case *ast.RelationalOpExpr, *ast.LabelStmt:
		function.jumpTargets++
	case *ast.IfStmt, *ast.LogicalOpExpr:
		function.jumpTargets += 3
	case *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt:
		function.jumpTargets += 5
	}
	if function.jumpTargets >= maxJump {
		r.fail(node.Line(), "the function has too many branches; split it into several")
	}
}

// checkLoopLengths finds a numeric for whose first jump misses its end. The compiler checks only other forward jumps.
func (r *rewriter) checkLoopLengths(proto *glua.FunctionProto) {
	for pc, word := range proto.Code {
		this := Instruction(word)
		if this.Op() != glua.OP_FORPREP {
			continue
		}
		end := pc + 1 + this.Jump()
		if end <= pc || Instruction(proto.Code[end]).Op() != glua.OP_FORLOOP || end+Instruction(proto.Code[end]).Jump() != pc {
			r.fail(proto.DbgSourcePositions[pc], "the loop is too long; move its data or some of its code into a function")
		}
	}
}
