package suite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	. "example.com/conformance/suite/harness"
)

func TestParserAgreesWithGoOnTheStandardLibrary(t *testing.T) {
	root := strings.TrimSpace(Output(".", "go", "env", "GOROOT"))
	compareOutlines(t, Find(filepath.Join(root, "src")+"/", "*.go"))
}

func TestParserAgreesWithGoOnTheCorpus(t *testing.T) {
	dirs := map[string]bool{}
	for _, corpus := range []string{"kubernetes", "kubernetes-1.34", "openshift", "operators"} {
		for dir := range strings.FieldsSeq(Output(Corpus(corpus), "go", "list", "-deps", "-f", "{{with .Module}}{{.Dir}}{{end}}", ".")) {
			dirs[dir] = true
		}
	}
	var paths []string
	for dir := range dirs {
		paths = append(paths, Find(dir, "*.go")...)
	}
	compareOutlines(t, paths)
}

func TestParserAgreesWithGoOnOddSyntax(t *testing.T) {
	compareOutlines(t, Find("testdata/syntax", "*.go"))
}

func compareOutlines(t *testing.T, paths []string) {
	printed := RunWithInput(".", strings.Join(paths, "\n"), Built("release", "examples", "outline"))
	outlines := strings.Split("\n"+printed.Stdout, "\nfile ")[1:]
	if len(paths) == 0 || len(outlines) != len(paths) {
		t.Fatalf("%d outlines for %d files: %s", len(outlines), len(paths), printed.Stderr)
	}
	for i, path := range paths {
		var want outline
		want.file(path, Must(parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)))
		equalText(t, path, strings.TrimSuffix(outlines[i], "\n"), strings.Join(want.lines, "\n"))
	}
	t.Logf("%d files", len(paths))
}

// outline prints go/ast's view of a file as crates/syntax/examples/outline.rs prints ours.
type outline struct {
	lines []string
}

func (o *outline) add(format string, arguments ...any) {
	o.lines = append(o.lines, fmt.Sprintf(format, arguments...))
}

func (o *outline) file(path string, file *ast.File) {
	o.add("%s\npackage %s generated=%t", path, file.Name.Name, ast.IsGenerated(file))
	o.comment("doc", file.Doc)
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.GenDecl:
			o.add("declaration grouped=%t", declaration.Lparen.IsValid())
			o.comment("doc", declaration.Doc)
			for _, spec := range declaration.Specs {
				o.spec(declaration.Tok, spec)
			}
		case *ast.FuncDecl:
			o.add("declaration grouped=false")
			o.comment("doc", declaration.Doc)
			o.function(declaration)
		}
	}
}

func (o *outline) spec(keyword token.Token, spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		o.add("import %s %s", names(spec.Name), Must(strconv.Unquote(spec.Path.Value)))
	case *ast.TypeSpec:
		var parameters []*ast.Ident
		for _, field := range fields(spec.TypeParams) {
			parameters = append(parameters, field.Names...)
		}
		o.add("type %s [%s] alias=%t", spec.Name.Name, names(parameters...), spec.Assign.IsValid())
		o.comment("doc", spec.Doc)
		o.typ(spec.Type)
	case *ast.ValueSpec:
		o.add("%s %s", keyword, names(spec.Names...))
		o.comment("doc", spec.Doc)
		o.typ(spec.Type)
		for _, value := range spec.Values {
			o.add("value %d", value.End()-value.Pos())
		}
	}
}

func (o *outline) function(function *ast.FuncDecl) {
	var body token.Pos
	if function.Body != nil {
		body = function.Body.End() - function.Body.Pos()
	}
	o.add("func %s body=%d", function.Name.Name, body)
	for _, receiver := range fields(function.Recv) {
		o.typ(receiver.Type)
	}
	o.parameters("parameter", function.Type.Params)
	o.parameters("result", function.Type.Results)
}

func (o *outline) parameters(label string, list *ast.FieldList) {
	for _, field := range fields(list) {
		o.add("%s count=%d", label, max(1, len(field.Names)))
		o.typ(field.Type)
	}
}

func (o *outline) typ(typ ast.Expr, then ...ast.Expr) {
	switch typ := typ.(type) {
	case *ast.Ident:
		o.add("name .%s", typ.Name)
	case *ast.SelectorExpr:
		o.add("name %s.%s", typ.X, typ.Sel.Name)
	case *ast.IndexExpr:
		o.typ(typ.X, typ.Index)
	case *ast.IndexListExpr:
		o.typ(typ.X, typ.Indices...)
	case *ast.ParenExpr:
		o.typ(typ.X)
	case *ast.StarExpr:
		o.add("pointer")
		o.typ(typ.X)
	case *ast.Ellipsis:
		o.typ(&ast.ArrayType{Elt: typ.Elt})
	case *ast.ArrayType:
		if typ.Len == nil {
			o.add("slice")
		} else {
			o.add("array %d", typ.Len.End()-typ.Len.Pos())
		}
		o.typ(typ.Elt)
	case *ast.MapType:
		o.add("map")
		o.typ(typ.Key, typ.Value)
	case *ast.StructType:
		o.add("struct %d", len(typ.Fields.List))
		for _, field := range typ.Fields.List {
			o.field(field)
		}
	case *ast.InterfaceType:
		o.add("interface empty=%t", len(typ.Methods.List) == 0)
	case *ast.FuncType:
		o.add("function")
	case *ast.ChanType:
		o.add("channel")
	}
	for _, next := range then {
		o.typ(next)
	}
}

func (o *outline) field(field *ast.Field) {
	json := "(none)"
	if field.Tag != nil {
		if value, ok := reflect.StructTag(Must(strconv.Unquote(field.Tag.Value))).Lookup("json"); ok {
			json = value
		}
	}
	o.add("field %s json=%s", names(field.Names...), json)
	o.comment("doc", field.Doc)
	o.comment("trailing", field.Comment)
	o.typ(field.Type)
}

func (o *outline) comment(label string, group *ast.CommentGroup) {
	if group != nil {
		o.add("%s %s", label, strings.ReplaceAll(group.Text(), "\n", `\n`))
	}
}

func fields(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

func names(idents ...*ast.Ident) string {
	var words []string
	for _, ident := range idents {
		if ident != nil {
			words = append(words, ident.Name)
		}
	}
	return strings.Join(words, ",")
}
