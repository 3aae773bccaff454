package chunk

import (
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// CompileEntry compiles what was typed at the prompt: statements, with or
// without a final expression, whose values the function returns. Its upvalues
// are some of locals, for the caller to bind by name, and it hands each new
// top-level local to Keep.
func CompileEntry(source *Source, locals []string, helpers Helpers) (*glua.FunctionProto, *SyntaxError) {
	tree, err := parseEntry(source)
	if err != nil {
		return nil, err
	}
	words := strings.FieldsFunc(source.Text, func(r rune) bool { return r > 'z' || !isWord(byte(r)) })
	mentioned := slices.DeleteFunc(slices.Clone(locals), func(name string) bool { return !slices.Contains(words, name) })
	outer, err := generate(source, []ast.Stmt{
		&ast.LocalAssignStmt{Names: mentioned},
		&ast.ReturnStmt{Exprs: []ast.Expr{closure(keepLocals(tree)...)}},
	}, helpers, 2)
	if err != nil {
		return nil, err
	}
	markMain(outer.FunctionPrototypes[0])
	return outer.FunctionPrototypes[0], nil
}

// parseEntry lets an expression start the text, a line, or follow a semicolon.
// Anywhere else it is more likely a missing operator, as in "y = 2 x".
func parseEntry(source *Source) ([]ast.Stmt, *SyntaxError) {
	const maxExpressionLines = 100 // It bounds the work on a faulty paste
	text := source.Text
	var unfinished *SyntaxError
	returning := func(at int) []ast.Stmt {
		tree, err := parseSource(&Source{Name: source.Name, Text: text[:at] + " return " + strings.TrimPrefix(text[at:], "="), Before: source.Before})
		if at > 0 && err == nil && !isComplete(text[:at]) {
			return nil // The return would be inside a function or a block, where a file would not have one.
		}
		if err != nil && err.Incomplete {
			unfinished = err
			unfinished.Source = source
			unfinished.Column = 0
		}
		return tree
	}
	if tree := returning(0); tree != nil {
		return tree, nil
	}
	tree, err := parseSource(source)
	if err == nil {
		return returnLastCall(tree), nil
	}
	at := len(strings.TrimRight(text, "; \t\n"))
	for range maxExpressionLines {
		at = strings.LastIndexAny(text[:at], ";\n")
		if at < 0 {
			break
		}
		if tree := returning(at + 1); tree != nil {
			return tree, nil
		}
	}
	if unfinished != nil && !err.Incomplete {
		return nil, unfinished
	}
	return nil, err
}

func isComplete(text string) bool {
	_, err := parseSource(&Source{Text: text})
	return err == nil
}

func returnLastCall(tree []ast.Stmt) []ast.Stmt {
	if last := len(tree) - 1; last >= 0 {
		if call, ok := tree[last].(*ast.FuncCallStmt); ok {
			tree[last] = at(call, &ast.ReturnStmt{Exprs: []ast.Expr{call.Expr}})
		}
	}
	return tree
}

func keepLocals(tree []ast.Stmt) (kept []ast.Stmt) {
	for _, statement := range tree {
		kept = append(kept, statement)
		if declaration, ok := statement.(*ast.LocalAssignStmt); ok {
			for _, name := range declaration.Names {
				capture := closure(&ast.ReturnStmt{Exprs: []ast.Expr{&ast.IdentExpr{Value: name}}})
				call := at(statement, callHelper(Keep, at(statement, &ast.StringExpr{Value: name}), at(statement, capture)))
				kept = append(kept, at(statement, &ast.FuncCallStmt{Expr: call}))
			}
		}
	}
	return kept
}

func closure(body ...ast.Stmt) *ast.FunctionExpr {
	return &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: body}
}
