//go:build ignore

// Prints the default listing of each file named on standard input, by go/ast.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
)

func main() {
	var request struct {
		Root  string
		Paths []string
	}
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		log.Fatal(err)
	}
	found := map[string][][]any{}
	for _, path := range request.Paths {
		files := token.NewFileSet()
		full := filepath.Join(request.Root, path)
		if file, err := parser.ParseFile(files, full, nil, parser.SkipObjectResolution); err == nil {
			found[path] = listing(files, file)
		}
	}
	json.NewEncoder(os.Stdout).Encode(found)
}

func listing(files *token.FileSet, file *ast.File) [][]any {
	rows := [][]any{}
	add := func(kind, name string, node ast.Node) {
		// Unadjusted, because a //line directive doesn't change what an editor shows.
		first, last := files.PositionFor(node.Pos(), false), files.PositionFor(node.End()-1, false)
		rows = append(rows, []any{kind, name, first.Line, last.Line})
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				add("function", node.Name.Name, node)
			} else {
				add("method", receiver(node.Recv)+node.Name.Name, node)
			}
		case *ast.TypeSpec:
			if !node.Assign.IsValid() {
				add(kindOf(node.Type), node.Name.Name, node)
			}
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if node.Tok == token.CONST {
					for _, name := range spec.(*ast.ValueSpec).Names {
						if name.IsExported() {
							add("const", name.Name, name)
						}
					}
				}
			}
		}
		return true
	})
	return rows
}

func kindOf(shape ast.Expr) string {
	switch shape.(type) {
	case *ast.StructType:
		return "struct"
	case *ast.InterfaceType:
		return "interface"
	}
	return "type"
}

// receiver gives the first name in the receiver's type, with a dot.
func receiver(fields *ast.FieldList) (name string) {
	for _, field := range fields.List {
		for node := range ast.Preorder(field.Type) {
			if identifier, ok := node.(*ast.Ident); ok {
				return identifier.Name + "."
			}
		}
	}
	return ""
}
