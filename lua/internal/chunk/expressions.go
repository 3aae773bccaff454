package chunk

import (
	"math"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/simsh/simsh/internal/portable"
	"github.com/simsh/simsh/lua/internal/number"
)

func (r *rewriter) expressions(list []ast.Expr) {
	for i, expr := range list {
		list[i] = r.expression(expr)
	}
}

func (r *rewriter) expression(expr ast.Expr) ast.Expr { return r.named(expr, "") }

// named rewrites an expression; if it is a function, tracebacks call it name.
func (r *rewriter) named(expr ast.Expr, name string) ast.Expr {
	if !r.descend(expr) {
		return expr
	}
	defer r.ascend()
	switch e := expr.(type) {
	case *ast.NumberExpr: // The compiler reads 017 as octal, and 1e999 as not-a-number.
		value, _ := valueOf(e)
		return literal(e, value)
	case *ast.IdentExpr:
		r.use(e)
		if r.isForeignTruth(e) {
			return at(e, callHelper(Truth, at(e, &ast.StringExpr{Value: e.Value}), e))
		}
	case *ast.FunctionExpr:
		r.function(e, name)
	case *ast.TableExpr:
		r.constructor(e)
	case *ast.FuncCallExpr:
		r.call(e)
	case *ast.StringConcatOpExpr:
		return r.concat(e)
	case *ast.AttrGetExpr:
		r.operation(e, &e.Object, &e.Key)
	case *ast.ArithmeticOpExpr:
		r.operation(e, &e.Lhs, &e.Rhs)
		if e.Operator == "^" {
			return exactPower(e)
		}
	case *ast.RelationalOpExpr:
		r.operation(e, &e.Lhs, &e.Rhs).Swapped = e.Operator[0] == '>'
	case *ast.UnaryMinusOpExpr:
		r.operation(e, &e.Expr)
		if value, ok := valueOf(e.Expr); ok && value != 0 {
			return literal(e, -value)
		}
	case *ast.UnaryLenOpExpr:
		r.operation(e, &e.Expr)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expression(e.Expr)
		return foldNot(e)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.expression(e.Lhs), r.expression(e.Rhs)
		return foldLogic(e)
	}
	return expr
}

// isForeignTruth reports whether a name is another language's true or false. As an unset global it would be nil, and so silently false.
func (r *rewriter) isForeignTruth(name *ast.IdentExpr) bool {
	switch name.Value {
	case "True", "False", "TRUE", "FALSE":
		return r.globals[name] && !r.assigned[name.Value]
	}
	return false
}

// target rewrites what is assigned to.
func (r *rewriter) target(expr ast.Expr) ast.Expr {
	if name, isName := expr.(*ast.IdentExpr); isName {
		r.assigned[name.Value] = true
	}
	return r.expression(expr)
}

func (r *rewriter) operation(node ast.Expr, operands ...*ast.Expr) *Site {
	site := r.mark(node)
	for _, operand := range operands {
		*operand = r.expression(*operand)
		site.Operands = append(site.Operands, r.describe(*operand))
	}
	return site
}

func (r *rewriter) call(e *ast.FuncCallExpr) {
	var site *Site
	if e.Func != nil {
		site = r.operation(e, &e.Func)
	} else {
		site = r.operation(e, &e.Receiver)
		receiver := site.Operands[0]
		site.Operands[0] = Operand{Kind: "method", Name: e.Method, Owner: &receiver}
	}
	r.expressions(e.Args)
	for _, argument := range e.Args {
		site.Operands = append(site.Operands, r.describe(argument))
	}
}

// In {1, 2, n = f()} the compiler also appends f's results to the list.
func (r *rewriter) constructor(e *ast.TableExpr) {
	for _, field := range e.Fields {
		if field.Key == nil {
			field.Value = r.expression(field.Value)
			continue
		}
		field.Key = r.expression(field.Key)
		var name string
		if key, ok := field.Key.(*ast.StringExpr); ok {
			name = key.Value
		}
		field.Value = truncateToOneValue(r.named(field.Value, name))
	}
}

// The library's .. writes numbers in Go's way, and lets a string outgrow memory.
func (r *rewriter) concat(e *ast.StringConcatOpExpr) ast.Expr {
	var parts []ast.Expr
	rest := ast.Expr(e)
	for link := e; link != nil; link, _ = rest.(*ast.StringConcatOpExpr) {
		parts = append(parts, link.Lhs)
		rest = link.Rhs
	}
	parts = append(parts, rest)
	r.expressions(parts)
	call := at(e, callHelper(Concat, parts...))
	r.mark(call, parts...)
	return call
}

// The library's ^ loses a digit for each tenfold of the exponent. Square roots
// and small whole powers are within a rounding or two, and keep the instruction.
func exactPower(e *ast.ArithmeticOpExpr) ast.Expr {
	base, knownBase := valueOf(e.Lhs)
	exponent, known := valueOf(e.Rhs)
	switch {
	case known && knownBase:
		return literal(e, portable.Pow(base, exponent))
	case known && (exponent == 0.5 || exponent == math.Trunc(exponent) && math.Abs(exponent) <= 4):
		return e
	}
	return at(e, callHelper(Power, e.Lhs, e.Rhs))
}

func callHelper(helper Helper, arguments ...ast.Expr) *ast.FuncCallExpr {
	truncateToOneValue(arguments[len(arguments)-1])
	function := at(arguments[0], &ast.StringExpr{Value: string(helper)})
	return &ast.FuncCallExpr{Func: function, Args: arguments, AdjustRet: true}
}

// truncateToOneValue cuts a call or ... to one value.
func truncateToOneValue(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return expr
}

func literal(from ast.PositionHolder, value float64) ast.Expr {
	return at(from, &ast.NumberExpr{Value: strconv.FormatFloat(value, 'g', -1, 64)})
}

func valueOf(expr ast.Expr) (float64, bool) {
	if e, ok := expr.(*ast.NumberExpr); ok {
		return number.Parse(e.Value)
	}
	return 0, false
}

func isConstant(expr ast.Expr) bool {
	_, ok := expr.(ast.ConstExpr)
	return ok
}
