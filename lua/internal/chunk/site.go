package chunk

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Info is what is known of a compiled function's source.
type Info struct {
	Source *Source
	Name   string        // as defined, or "" if it has none
	Main   bool          // whether it is a whole script
	Sites  map[int]*Site // by instruction
	// Profile is for the interpreter to keep.
	Profile any

	helpers Helpers
}

// HelperOf says which helper of the code a Go function is, or "" if it is none.
func HelperOf(proto *glua.FunctionProto, fn *glua.LFunction) Helper {
	if info := InfoOfProto(proto); info != nil {
		for helper, function := range info.helpers {
			if function == fn {
				return helper
			}
		}
	}
	return ""
}

// OperandsAt says how the operands of an instruction were written, if that is known.
func OperandsAt(proto *glua.FunctionProto, pc int) []Operand {
	if info := InfoOfProto(proto); info != nil && info.Sites[pc] != nil {
		return info.Sites[pc].Operands
	}
	return nil
}

// InfoOf is nil for a Go function and for code that was compiled elsewhere.
// The Info is stored as the last constant, so it is collected with the code.
func InfoOf(fn *glua.LFunction) *Info {
	if fn.IsG {
		return nil
	}
	return InfoOfProto(fn.Proto)
}

// InfoOfProto is InfoOf for bytecode.
func InfoOfProto(proto *glua.FunctionProto) *Info {
	if n := len(proto.Constants); n > 0 {
		if box, ok := proto.Constants[n-1].(*glua.LUserData); ok {
			info, _ := box.Value.(*Info)
			return info
		}
	}
	return nil
}

// A Site is an operation that can fail, with the names of what it works on.
type Site struct {
	Operands []Operand // as written; for a call, the function and then its arguments
	Swapped  bool      // a > b, which runs as b < a
	Role     string    // "limit" and so on, for the bounds of a for loop

	line     int
	locals   *local
	scope    *scope // nil for the site of a placeholder
	function string // the name of the function defined here
	jumps    bool   // whether it is a goto
	closes   int    // the first register that the goto leaves

	constant glua.LValue // what the placeholder here stands for
	isGlobal bool        // whether that is the name of a global
}

// Operand is the i-th operand, or a nameless one. A nil Site has no names.
func (s *Site) Operand(i int) Operand {
	if s == nil || i >= len(s.Operands) {
		return Operand{}
	}
	return s.Operands[i]
}

// A Local is a variable that is in scope at a site. Two are the same variable if their Declarations are equal.
type Local struct {
	Name        string
	Register    int  // -1 if it belongs to an enclosing function
	Kept        bool // it is handed to Keep
	Declaration any
}

// Locals lists the locals that the code at the site can name, the newest first.
func (s *Site) Locals() (locals []Local) {
	if s == nil {
		return nil
	}
	seen := map[string]bool{}
	for l := s.locals; l != nil; l = l.previous {
		if strings.HasPrefix(l.name, "(") || seen[l.name] {
			continue
		}
		seen[l.name] = true
		register := -1
		if l.scope.owner == s.scope.owner {
			register = l.register
		}
		locals = append(locals, Local{l.name, register, l.kept, l})
	}
	return locals
}

// InspectableAt lists the registers of the locals that a prompt may show while a function is at an instruction.
func InspectableAt(proto *glua.FunctionProto, pc int) (registers []int) {
	info := InfoOfProto(proto)
	// Making a function cannot fail, and "local function f" is in scope before it has a value.
	if info == nil || !info.Source.Inspectable || Instruction(proto.Code[pc]).Op() == glua.OP_CLOSURE {
		return nil
	}
	for _, l := range info.Sites[pc].Locals() {
		if l.Register >= 0 && !l.Kept {
			registers = append(registers, l.Register)
		}
	}
	return registers
}

// An Operand says how the script named a value.
type Operand struct {
	Kind     string // "global", "local", "field", "method", "element", or "" if it has no name
	Name     string
	Register int           // of a local; -1 if it belongs to an enclosing function
	Owner    *Operand      // of a field or method
	IsText   bool          // it is a string in quotes
	Globals  []GlobalField // of a table constructor, and of those inside it
}

// Path is the operand as it was written, as in "log.y", or "" if it is no variable or field of one.
func (o Operand) Path() string {
	switch {
	case o.Kind == "global", o.Kind == "local":
		return o.Name
	case o.Kind == "field" && o.Owner.Path() != "":
		return o.Owner.Path() + "." + o.Name
	}
	return ""
}

// A GlobalField is a field of a table constructor whose value is a global. An item of the list has no Key.
type GlobalField struct{ Key, Global string }

// mark ties a site to the instructions that node compiles to. The compiler
// copies a node's line to its instructions, so a negative line serves as a tag
// until patch puts the real one back.
func (r *rewriter) mark(node ast.PositionHolder, operands ...ast.Expr) *Site {
	site := &Site{locals: r.locals, scope: r.scope}
	site.line, _ = r.locate(node.Line())
	for _, operand := range operands {
		site.Operands = append(site.Operands, r.describe(operand))
	}
	r.sites = append(r.sites, site)
	node.SetLine(-len(r.sites))
	return site
}

func (r *rewriter) locate(tag int) (line int, site *Site) {
	if tag >= 0 {
		return tag, nil
	}
	site = r.sites[-tag-1]
	return site.line, site
}

// describe names an expression that is already rewritten.
func (r *rewriter) describe(expr ast.Expr) Operand {
	switch expr := expr.(type) {
	case *ast.IdentExpr:
		switch l := r.find(expr.Value); {
		case l == nil:
			return Operand{Kind: "global", Name: expr.Value}
		case l.holds != nil:
			return *l.holds
		case r.isOwn(l):
			return Operand{Kind: "local", Name: l.name, Register: l.register}
		default:
			return Operand{Kind: "local", Name: l.name, Register: -1}
		}
	case *ast.StringExpr:
		return Operand{IsText: true}
	case *ast.TableExpr:
		return Operand{Globals: r.globalFields(expr)}
	case *ast.AttrGetExpr:
		_, site := r.locate(expr.Line())
		if key, ok := expr.Key.(*ast.StringExpr); ok && site != nil {
			return Operand{Kind: "field", Name: key.Value, Owner: &site.Operands[0]}
		}
		if owner, key := site.Operand(0), site.Operand(1); owner.Name != "" {
			index := key.Name
			if literal, ok := expr.Key.(*ast.NumberExpr); ok {
				index = literal.Value
			} else if key.Owner != nil || index == "" {
				index = "..."
			}
			return Operand{Kind: "element", Name: owner.Name + "[" + index + "]"}
		}
	}
	return Operand{}
}

func (r *rewriter) globalFields(table *ast.TableExpr) (fields []GlobalField) {
	for _, field := range table.Fields {
		value := r.describe(field.Value)
		fields = append(fields, value.Globals...)
		if value.Kind != "global" {
			continue
		}
		fields = append(fields, GlobalField{Global: value.Name})
		if key, ok := field.Key.(*ast.StringExpr); ok {
			fields[len(fields)-1].Key = key.Value
		}
	}
	return fields
}
