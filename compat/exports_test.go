package compat

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const exportsFile = "exports.txt"

// exports has a line for each thing that an outside Go program can name, with its type. The generated resolvers follow the schema, and are left out.
func exports(t *testing.T) (lines []string) {
	public := []string{"../store", "../store/storetest", "../graph", "../graph/limits", "../graph/model", "../graph/playground", "../graph/transport"}
	for _, p := range must(packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, public...)) {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		for _, name := range p.Types.Scope().Names() {
			lines = append(lines, describe(p.Name, p.Types.Scope().Lookup(name))...)
		}
	}
	return lines
}

func describe(parent string, object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	name := parent + "." + object.Name()
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprintf("%s = %s\n", name, constant.Val().ExactString())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{fmt.Sprintf("%s %s\n", name, typeText(object.Type()))}
	}
	lines := []string{name + "\n"}
	if structure, ok := object.Type().Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			lines = append(lines, describe(name, field)...)
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		lines = append(lines, describe(name, method.Obj())...)
	}
	return lines
}

// typeText leaves out what may change: the names of parameters, and the package that a type is in.
func typeText(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var variables []*types.Var
			for v := range tuple.Variables() {
				variables = append(variables, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(variables...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, func(*types.Package) string { return "" })
}

func TestWhatAReleaseExportedIsStillThere(t *testing.T) {
	current := exports(t)
	// Version 1.0 has no such file. Its exports are in goapi_test.go.
	files := must(filepath.Glob(filepath.Join("testdata", "*", exportsFile)))
	if len(files) == 0 {
		t.Fatal("no release has a list of exports")
	}
	for _, file := range files {
		for line := range strings.Lines(string(must(os.ReadFile(file)))) {
			if !slices.Contains(current, line) {
				t.Errorf("%s has %q, which was removed or changed", file, strings.TrimSpace(line))
			}
		}
	}
}
