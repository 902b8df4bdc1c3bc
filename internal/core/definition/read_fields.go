package definition

import (
	"encoding/json"
	"errors"
	"math/big"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/yamldoc"
)

const (
	maxColumns = 100
	maxLabel   = 200 // Characters.
	// maxPatternSize counts the instructions of a compiled pattern. Matching takes time in proportion to them.
	maxPatternSize = 2500
	// maxPatternsSize is for all of a file's patterns, which stay in memory.
	maxPatternsSize = 100_000
)

// typesOfKey lists, for each key of a field that does not suit every type, the types that it suits.
var typesOfKey = map[string][]string{
	"min":         {"number", "integer", "date"},
	"max":         {"number", "integer", "date"},
	"decimals":    {"number"},
	"min_length":  {"string", "list"},
	"max_length":  {"string", "list"},
	"pattern":     {"string"},
	"contributor": {"actor"},
	"of":          {"list"},
	"fields":      {"list"},
}

// fields reads the fields of a task's data.
func (r *reader) fields(n *yamldoc.Node) map[string]field {
	if n.Empty() {
		return nil
	}
	list := r.fieldList(n, r.field)
	for _, f := range list {
		r.fieldOrder = append(r.fieldOrder, f.name)
	}
	return list.byName()
}

// fieldList reads a mapping of names to fields, each with the given function.
func (r *reader) fieldList(n *yamldoc.Node, read func(*yamldoc.Node) field) fieldList {
	var list fieldList
	for _, p := range r.Pairs(n, "the fields", strings.TrimSpace) {
		name := r.Text(p.Key)
		if name == "" || len(name) > approval.MaxNameLength {
			r.Errorf(p.Key, "a field's name has 1 to %d characters", approval.MaxNameLength)
		}
		f := read(p.Value)
		f.name = name
		list = append(list, f)
	}
	return list
}

func (r *reader) field(n *yamldoc.Node) field {
	var f field
	if n.Kind == yamldoc.Scalar {
		n = longForm(n, f)
	}
	o, _ := r.readSection(n, &f)
	if utf8.RuneCountInString(f.Label) > maxLabel || strings.Contains(f.Label, "\n") {
		r.Errorf(o.Get("label"), `a label is one line of up to %d characters; put the rest under "description"`, maxLabel)
	}
	if !r.keysSuitType(o, f.Type) {
		return field{Type: f.Type}
	}
	if f.Type == "list" && !r.listItems(o, &f) {
		return field{Type: "json"} // Expressions that read it then get no errors of their own.
	}
	r.limits(o, &f)
	r.choices(o, &f)
	r.defaultValue(o, &f)
	return f
}

func (r *reader) keysSuitType(o yamldoc.Object, fieldType string) bool {
	suit := true
	for _, key := range sortedKeys(typesOfKey) {
		if o.Get(key) == nil || fieldType == "" || slices.Contains(typesOfKey[key], fieldType) {
			continue
		}
		var hint string
		switch {
		case (key == "min" || key == "max") && slices.Contains(typesOfKey[key+"_length"], fieldType):
			hint = `; did you mean "` + key + `_length"?`
		case fieldType == "list":
			hint = `; put it under "of", or in one of the list's "fields"`
		}
		r.Errorf(o.Key(key), "%q is for a field of type %s, and this field is %s%s", key, strings.Join(typesOfKey[key], " or "), fieldType, hint)
		suit = false
	}
	return suit
}

// listItems reads "of" or "fields", and reports whether the list has exactly one of them.
func (r *reader) listItems(o yamldoc.Object, f *field) bool {
	switch of, columns := o.Get("of"), o.Get("fields"); {
	case of != nil && columns != nil:
		r.Errorf(o.Key("fields"), `a list has "of" for single values or "fields" for rows, not both`)
	case !of.Empty():
		f.Of = new(r.innerField(of))
		if f.Of.Default != nil {
			r.Errorf(of, `the items of a list cannot have a default; give the list itself one`)
		}
	case !columns.Empty() && len(columns.Pairs) > maxColumns:
		r.Errorf(o.Key("fields"), "a list has at most %d fields", maxColumns)
	case !columns.Empty() && (columns.Kind != yamldoc.Map || len(columns.Pairs) > 0):
		f.Fields = r.fieldList(columns, r.innerField)
	case !o.Faulty:
		r.Errorf(o.Node, `a list needs "of" for single values, as in {type: list, of: string}, or "fields" for rows`)
	}
	return f.Of != nil || f.Fields != nil
}

// innerField reads the items or a column of a list.
func (r *reader) innerField(n *yamldoc.Node) field {
	isList := func(p yamldoc.Pair) bool { return p.Key.Word() == "type" && p.Value.Word() == "list" }
	if n.Word() == "list" || slices.ContainsFunc(n.Pairs, isList) {
		r.Errorf(n, "a list cannot hold another list; use the type json for it")
		return field{Type: "json"}
	}
	return r.field(n)
}

func (r *reader) limits(o yamldoc.Object, f *field) {
	f.Min, f.Max = r.limit(o.Get("min"), f.Type), r.limit(o.Get("max"), f.Type)
	if f.Min != nil && f.Max != nil && isAbove(f.Min, f.Max) {
		r.Errorf(o.Get("max"), `"max" is below "min", so no value is allowed`)
	}
	if f.MinLength != nil && f.MaxLength != nil && *f.MinLength > *f.MaxLength {
		r.Errorf(o.Get("max_length"), `"max_length" is below "min_length", so no value is allowed`)
	}
}

// thousandsOrDecimals matches 1.000 and 25.000, which are thousands in some countries.
var thousandsOrDecimals = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}\.000$`)

func (r *reader) limit(n *yamldoc.Node, fieldType string) json.RawMessage {
	if n == nil {
		return nil
	}
	if whole, _, _ := strings.Cut(n.Word(), "."); thousandsOrDecimals.MatchString(n.Word()) {
		r.Errorf(n, "%s could mean %s or %[2]s000; write one of those", n.Word(), whole)
		return nil
	}
	return r.fieldValue(n, field{Type: fieldType})
}

// isAbove compares two numbers or two dates.
func isAbove(a, b json.RawMessage) bool {
	x, xIsNumber := new(big.Rat).SetString(string(a))
	y, yIsNumber := new(big.Rat).SetString(string(b))
	if xIsNumber && yIsNumber {
		return x.Cmp(y) > 0
	}
	return string(a) > string(b)
}

func (r *reader) size(n *yamldoc.Node) *int {
	if n == nil {
		return nil
	}
	return new(r.Count(n, 0))
}

// pattern reads a regular expression. White space in it counts, so it is not trimmed.
func (r *reader) pattern(n *yamldoc.Node) string {
	if n == nil {
		return ""
	}
	if n.Kind != yamldoc.Scalar || n.Text == "" {
		r.Errorf(n, "expected the pattern as text; put it in single quotes")
		return ""
	}
	size, err := patternSize(n.Text)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		r.Errorf(n, "the pattern is not valid RE2: %s in %s", mistake.Code, yamldoc.Quote(mistake.Expr))
		return ""
	}
	if r.patternsSize += size; size > maxPatternSize || r.patternsSize > maxPatternsSize {
		r.Errorf(n, `the pattern is too large; simplify it, and use "max_length" in place of a long repetition`)
		return ""
	}
	if strings.HasSuffix(n.Text, "\n") {
		r.Warnf(n, "the pattern ends with a line break, so values must too; write it on one line, in single quotes")
	}
	return n.Text
}

func patternSize(pattern string) (int, error) {
	// The pattern must be valid alone too, or "a)|(b" would escape its anchors.
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return 0, err
	}
	program, err := compilePattern(pattern)
	if err != nil {
		return 0, err
	}
	return len(program.Inst), nil
}

func compilePattern(pattern string) (*syntax.Prog, error) {
	parsed, err := syntax.Parse(anchored(pattern), syntax.Perl)
	if err != nil {
		return nil, err
	}
	return syntax.Compile(parsed.Simplify())
}

func anchored(pattern string) string { return `\A(?:` + pattern + `)\z` }

// wholeValue compiles a pattern that the reader or checkKnown has accepted.
func wholeValue(pattern string) *regexp.Regexp { return regexp.MustCompile(anchored(pattern)) }
