package chunk

import (
	"fmt"
	"reflect"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// The compiler looks for each constant, and each name of a global, in a list of all those before it in the function,
// so a long table of data takes quadratic time. This file shows it only the first few. Each later one is compiled
// as a use of one placeholder global, whose site holds the real constant until patch puts it in the code.

const (
	maxInlineConstants = 256 // as many as an instruction can take as an operand
	maxConstants       = 1 << 18
	placeholder        = "(constant)"
)

// deferConstants walks a tree that is already rewritten. shown holds the constants of the present function.
func (r *rewriter) deferConstants(node reflect.Value, shown map[glua.LValue]bool) {
	switch node.Kind() {
	case reflect.Slice:
		for i := range node.Len() {
			r.deferConstants(node.Index(i), shown)
		}
	case reflect.Interface:
		if hidden := r.deferConstant(node.Interface(), shown); hidden != nil {
			node.Set(reflect.ValueOf(hidden))
		} else {
			r.deferConstants(node.Elem(), shown)
		}
	case reflect.Pointer:
		if node.IsNil() {
			return
		}
		if _, isFunction := node.Interface().(*ast.FunctionExpr); isFunction {
			shown = map[glua.LValue]bool{}
		}
		for i := range node.Elem().NumField() {
			r.deferConstants(node.Elem().Field(i), shown)
		}
	}
}

// deferConstant gives the placeholder for a node, or nil if the compiler is to see it.
func (r *rewriter) deferConstant(node any, shown map[glua.LValue]bool) ast.Expr {
	var constant glua.LValue
	var isGlobal bool
	switch e := node.(type) {
	case *ast.StringExpr:
		constant = glua.LString(e.Value)
	case *ast.NumberExpr:
		value, _ := valueOf(e)
		constant = glua.LNumber(value)
	case *ast.IdentExpr:
		isGlobal = r.globals[e]
		if isGlobal {
			constant = glua.LString(e.Value)
		}
	}
	if constant == nil || shown[constant] {
		return nil
	}
	if len(shown) < maxInlineConstants {
		shown[constant] = true
		return nil
	}
	hidden := at(node.(ast.Expr), &ast.IdentExpr{Value: placeholder})
	_, marked := r.locate(hidden.Line())
	site := r.mark(hidden)
	if marked != nil {
		*site = *marked
	}
	site.constant = constant
	site.isGlobal = isGlobal
	return hidden
}

// restoreConstants replaces the uses of the placeholder, while the code's lines are still tags.
func (r *rewriter) restoreConstants(proto *glua.FunctionProto) {
	// The interpreter takes the name of a global from this private copy of the constants.
	names := (*[]string)(reflect.ValueOf(proto).Elem().FieldByName("stringConstants").Addr().UnsafePointer())
	places := map[glua.LValue]int{}
	for pc, word := range proto.Code {
		this := Instruction(word)
		op := this.Op()
		if op != glua.OP_GETGLOBAL && op != glua.OP_SETGLOBAL || proto.Constants[this.Bx()] != glua.LString(placeholder) {
			continue
		}
		line, site := r.locate(proto.DbgSourcePositions[pc])
		place, known := places[site.constant]
		if !known {
			place = len(proto.Constants)
			places[site.constant] = place
			proto.Constants = append(proto.Constants, site.constant)
			name, _ := site.constant.(glua.LString)
			*names = append(*names, string(name))
		}
		if place >= maxConstants {
			r.fail(line, fmt.Sprintf("the function has more than %d different numbers and strings", maxConstants))
			r.failure.Hint = "keep so much data in a CSV file, and read it with data.load"
			return
		}
		if !site.isGlobal {
			op = glua.OP_LOADK
		}
		proto.Code[pc] = Encode(op, this.A(), 0, 0) | uint32(place)
	}
}
