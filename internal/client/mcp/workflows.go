package mcp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/quorate/quorate/internal/client/api"
)

type workflowList struct {
	Space     string         `json:"space,omitempty"` // It is empty in the default space.
	Workflows []workflowView `json:"workflows"`
}

type workflowView struct {
	Name        string      `json:"name"`
	Version     int         `json:"version"`
	Title       string      `json:"title"`
	Description *string     `json:"description"`
	Fields      []fieldView `json:"fields"`
}

// fieldView tells an agent what a field takes. It leaves out the limits that are not set.
type fieldView struct {
	Name        string           `json:"name"`
	Type        api.FieldType    `json:"type"`
	Required    bool             `json:"required"`
	OneOf       []string         `json:"oneOf"`
	Description *string          `json:"description"`
	Label       string           `json:"label,omitempty"`
	Format      string           `json:"format,omitempty"`
	Default     *json.RawMessage `json:"default,omitempty"`
	Min         *json.RawMessage `json:"min,omitempty"`
	Max         *json.RawMessage `json:"max,omitempty"`
	Decimals    *int             `json:"decimals,omitempty"`
	MinLength   *int             `json:"minLength,omitempty"`
	MaxLength   *int             `json:"maxLength,omitempty"`
	Pattern     *string          `json:"pattern,omitempty"`
	Of          *fieldView       `json:"of,omitempty"`
	Fields      []fieldView      `json:"fields,omitempty"`
}

// formats says how to write the values of the types that JSON does not have.
var formats = map[api.FieldType]string{
	api.FieldTypeDate:  `A string such as "2027-03-09".`,
	api.FieldTypeTime:  `An RFC 3339 string with a zone, such as "2027-03-09T14:30:00Z".`,
	api.FieldTypeUrl:   "A string with an http or https address.",
	api.FieldTypeActor: "A string with the id of an existing actor.",
	api.FieldTypeFile:  "A file. No tool uploads one: with your token, POST its bytes to the server's /files?name=NAME, and give the {name, size, sha256} object that comes back. Or run quorate ask --file FIELD=PATH.",
	api.FieldTypeList:  `An array of values as under "of", or of objects with the keys under "fields".`,
}

func (t *tools) listWorkflows(ctx context.Context, _ struct{}) (any, error) {
	workflows, err := t.api.Workflows(ctx)
	if err != nil {
		return nil, err
	}
	workflows = slices.DeleteFunc(workflows, func(w api.Workflow) bool { return w.Archived }) // An agent cannot ask in those.
	views := make([]workflowView, len(workflows))
	for i, w := range workflows {
		views[i] = workflowView{Name: w.Name, Version: w.Version, Title: w.Title, Description: w.Description, Fields: fieldViews(w.Fields)}
	}
	space, err := t.api.OtherSpace(ctx)
	return workflowList{Space: space, Workflows: views}, err
}

func fieldViews(fields []api.Field) []fieldView {
	views := make([]fieldView, len(fields))
	for i, f := range fields {
		views[i] = singleFieldView(f.SingleField)
		if f.Of != nil {
			views[i].Of = new(singleFieldView(*f.Of))
		}
		for _, column := range f.Fields {
			views[i].Fields = append(views[i].Fields, singleFieldView(column))
		}
	}
	return views
}

func singleFieldView(f api.SingleField) fieldView {
	view := fieldView{
		Name: f.Name, Type: f.Type, Required: f.Required, OneOf: f.OneOf, Description: f.Description, Format: formats[f.Type], Default: f.Default,
		Min: f.Min, Max: f.Max, Decimals: f.Decimals, MinLength: f.MinLength, MaxLength: f.MaxLength, Pattern: f.Pattern,
	}
	if f.Label != f.Name {
		view.Label = f.Label
	}
	return view
}
