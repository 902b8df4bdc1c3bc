package graph_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gqlast "github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/graph/model"
	"github.com/quorate/quorate/internal/core/approval"
)

// goConstants returns the values of the constants of the Go type that gqlgen.yml binds to an enum.
func goConstants(t *testing.T, enum string) []string {
	t.Helper()
	config, err := os.ReadFile("../gqlgen.yml")
	if err != nil {
		t.Fatal(err)
	}
	dir, typeName := "graph/model", enum // gqlgen generates an enum that is not bound.
	binding := regexp.MustCompile(`\n  ` + enum + `:\s+\{?model: github.com/quorate/quorate/([\w/]+)\.(\w+)`)
	if match := binding.FindStringSubmatch(string(config)); match != nil {
		dir, typeName = match[1], match[2]
	}
	return constantsInPackage(t, filepath.Join("..", dir), typeName)
}

func constantsInPackage(t *testing.T, dir, typeName string) (values []string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			values = append(values, constantsInFile(t, path, typeName)...)
		}
	}
	return values
}

func constantsInFile(t *testing.T, path, typeName string) (values []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		// An alias leads to a type in a package beside this one.
		if alias, ok := node.(*ast.TypeSpec); ok && alias.Name.Name == typeName {
			if target, ok := alias.Type.(*ast.SelectorExpr); ok {
				return constantsInPackage(t, filepath.Join(path, "..", "..", fmt.Sprint(target.X)), target.Sel.Name)
			}
		}
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if name, ok := spec.Type.(*ast.Ident); !ok || name.Name != typeName {
			continue
		}
		for _, expression := range spec.Values {
			if literal, ok := expression.(*ast.BasicLit); ok {
				value, err := strconv.Unquote(literal.Value)
				if err != nil {
					t.Fatal(err)
				}
				values = append(values, value)
			}
		}
	}
	return values
}

// gqlgen converts a bound enum as a plain string, so only this test notices a value that one side lacks.
func TestEnumsMatchTheirGoConstants(t *testing.T) {
	for name, definition := range schema.Types {
		if definition.Kind != gqlast.Enum || definition.BuiltIn {
			continue
		}
		var inSchema []string
		for _, value := range definition.EnumValues {
			inSchema = append(inSchema, value.Name)
		}
		inGo := goConstants(t, name)
		slices.Sort(inSchema)
		slices.Sort(inGo)
		equal(t, "the Go constants of "+name, inGo, inSchema)
	}
}

// A type that the switch in package model misses would be shown as an AdminEvent.
func TestOnlyAdminEventTypesBecomeAdminEvents(t *testing.T) {
	var got []string
	for _, name := range goConstants(t, "EventType") {
		event := new(model.View).Event(&approval.Event{Type: approval.EventType(name)}, nil)
		if _, ok := event.(*model.AdminEvent); ok {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	equal(t, "the types of AdminEvent", got, []string{
		"ACTOR_CHANGED", "CALENDAR_CHANGED", "GROUP_CHANGED", "KEY_CHANGED", "SPACE_CHANGED", "STEP_SEAT_CHANGED", "TOKEN_CHANGED", "WEBHOOK_CHANGED", "WORKFLOW_APPLIED", "WORKFLOW_ARCHIVED",
	})
}
