package graph

import (
	"encoding/json"
	"reflect"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/internal/approval"
)

// checkVariables refuses what gqlparser lets through in a variable but not in a
// literal: an enum value in another letter case, which the rules would store
// and never match, and a number for a string.
func checkVariables(schema *ast.Schema, op *graphql.OperationContext) error {
	for _, v := range op.Operation.VariableDefinitions {
		if err := checkInput(schema, v.Variable, schema.Types[v.Type.Name()], op.Variables[v.Variable]); err != nil {
			return err
		}
	}
	return nil
}

func checkInput(schema *ast.Schema, name string, definition *ast.Definition, value any) error {
	if definition.Kind == ast.Scalar && definition.Name != "String" {
		return nil
	}
	switch value := value.(type) {
	case string:
		if definition.Kind == ast.Enum && definition.EnumValues.ForName(value) == nil {
			return approval.Refuse(approval.InvalidInput, "%s: %q is no %s; write it in capitals", name, value, definition.Name)
		}
	case json.Number:
		return approval.Refuse(approval.InvalidInput, "%s must be a string; put it in quotes", name)
	case map[string]any:
		for _, field := range definition.Fields {
			if err := checkInput(schema, field.Name, schema.Types[field.Type.Name()], value[field.Name]); err != nil {
				return err
			}
		}
	}
	// gqlparser wraps a single value for a list in a slice of that value's own type.
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		for i := range list.Len() {
			if err := checkInput(schema, name, definition, list.Index(i).Interface()); err != nil {
				return err
			}
		}
	}
	return nil
}
