package definition

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
)

const (
	dataType   = "quorate.Data"
	authorType = "quorate.Author"

	// costLimit allows a pass over the longest list that fits in a task's data.
	costLimit  = 400_000
	maxNesting = 32
)

var (
	authorFields = map[string]*types.Type{
		"id":         types.StringType,
		"kind":       types.StringType,
		"groups":     types.NewListType(types.StringType),
		"attributes": types.NewMapType(types.StringType, types.DynType),
	}
)

// language is CEL over one workflow's fields.
type language struct {
	fields map[string]field // Nil when the file declares none.
	names  []string         // The names of the fields, sorted.
	env    func() (*cel.Env, error)

	answers map[string]map[string]field // By step. Nil where expressions cannot read answers.

	bytes *int // The memory that its expressions will take. The languages that extend it add to the same total.

	domains map[string]*domain // By path. Filled while a file is checked, never during an evaluation.
}

var baseEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(append(slices.Concat(mathAndLists(), mixedArithmetic(), actorFunctions(), untilMacro()),
		ext.Strings(),
		cel.CrossTypeNumericComparisons(true),
		cel.EnableIdentifierEscapeSyntax(),
		cel.ParserRecursionLimit(maxNesting),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	)...)
})

func newLanguage(fields map[string]field) *language {
	return &language{fields: fields, bytes: new(bytesPerEnvironment), names: sortedKeys(fields), env: sync.OnceValues(func() (*cel.Env, error) {
		base, err := baseEnv()
		if err != nil {
			return nil, err
		}
		objects := objectTypes{authorType: authorFields}
		data := types.NewMapType(types.StringType, types.DynType)
		if fields != nil {
			data = objects.declare(dataType, fields)
		}
		return base.Extend(
			cel.CustomTypeProvider(typeProvider{base.CELTypeProvider(), objects}),
			cel.Variable("data", data),
			cel.Variable("author", types.NewObjectType(authorType)),
			cel.Variable("title", types.StringType),
			cel.Variable("created_at", types.TimestampType),
			cel.Variable("entered_at", types.TimestampType),
		)
	})}
}

// typeProvider tells the type checker the fields of data, author, rows and files, which are plain maps when evaluated.
type typeProvider struct {
	types.Provider
	fields objectTypes
}

func (s typeProvider) FindStructType(name string) (*types.Type, bool) {
	if s.fields[name] != nil {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return s.Provider.FindStructType(name)
}

func (s typeProvider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	if t := s.fields[name][field]; t != nil {
		return &types.FieldType{Type: t}, true
	}
	return s.Provider.FindStructFieldType(name, field)
}

// expression is compiled CEL, or the errors that kept it from compiling.
type expression struct {
	errors  []string
	program cel.Program
	result  *types.Type
	tree    *ast.AST

	warnings []string // Filled in only when a file is checked.

	callsActors  bool // It calls actor() or chain().
	answers      []answerName
	reads, tests []string        // Fields of data: read, and tested with has().
	ofAuthor     []string        // Fields of author.
	keys         map[string]bool // Every field name and string literal in the source.
}

// suggester returns the hint that ends a message about an unknown word.
type suggester func(word string, choices []string) string

func (l *language) compile(source string, suggest suggester) *expression {
	env, err := l.env()
	if err != nil {
		return &expression{errors: []string{err.Error()}}
	}
	parsed, issues := env.Parse(source)
	if issues.Err() != nil {
		// Later syntax errors follow from the first.
		message, _, _ := strings.Cut(issues.Errors()[0].Message, " expecting {")
		if message == "invalid int literal" {
			message = "an integer does not fit in 64 bits; write a longer number with .0 at its end"
		}
		return &expression{errors: []string{fmt.Sprintf("%.200s", strings.TrimPrefix(message, "Syntax error: "))}}
	}
	if tooComplex(parsed.NativeRep()) {
		return &expression{errors: []string{"it builds lists or maps that are too complex; simplify it"}}
	}
	literals, err := exactLiterals(parsed.NativeRep(), source)
	if err != nil {
		return &expression{errors: []string{err.Error()}}
	}
	e := &expression{keys: map[string]bool{}}
	if e.answers, err = l.findAnswers(parsed.NativeRep(), suggest); err != nil {
		return &expression{errors: []string{err.Error()}}
	}
	if e.callsActors, err = findActorCalls(parsed.NativeRep()); err != nil {
		return &expression{errors: []string{err.Error()}}
	}
	comparisons := l.prepare(parsed.NativeRep(), e)
	checked, issues := checkLists(env, parsed)
	if issues.Err() != nil {
		for _, issue := range issues.Errors() {
			e.errors = append(e.errors, l.explain(issue.Message, e, suggest))
		}
		return e
	}
	tree := checked.NativeRep()
	for _, c := range comparisons {
		left, right := knownType(tree, c.left), knownType(tree, c.right)
		if c.member && len(right.Parameters()) > 0 {
			right = right.Parameters()[0]
		}
		if !canEqual(left, right) {
			e.errors = append(e.errors, fmt.Sprintf("it compares %s with %s, which are never equal%s", left, right, equalityHint(left, right)))
		}
	}
	e.result, e.tree = knownType(tree, tree.Expr()), tree
	decorator := replaceOperations(tree)
	useDecimals(tree, literals)
	e.program, err = env.Program(checked, cel.CostTracking(operatorCosts{}), cel.CostLimit(costLimit), cel.CustomDecoratorV2(decorator))
	if err != nil {
		e.errors = append(e.errors, err.Error())
	}
	return e
}

// tooComplex reports whether an expression builds values whose types would be
// slow to check: each map built in a loop can double the size of a type.
func tooComplex(tree *ast.AST) bool {
	const maxLiteralDepth, maxMapsInLoops = 4, 4
	mapsInLoops := 0
	for _, x := range ast.MatchDescendants(ast.NavigateAST(tree), isAggregate) {
		depth, inLoop := 1, false
		for parent, ok := x.Parent(); ok; parent, ok = parent.Parent() {
			inLoop = inLoop || parent.Kind() == ast.ComprehensionKind
			if isAggregate(parent) {
				depth++
			}
		}
		if inLoop && x.Kind() == ast.MapKind {
			mapsInLoops++
		}
		if depth > maxLiteralDepth || mapsInLoops > maxMapsInLoops {
			return true
		}
	}
	return false
}

func isAggregate(x ast.NavigableExpr) bool {
	return x.Kind() == ast.ListKind || x.Kind() == ast.MapKind
}

// comparison is an ==, != or in.
type comparison struct {
	left, right ast.Expr
	member      bool
}

// prepare notes what a parsed expression names, and rewrites it for the type
// checker: data["x"] becomes data.x, and the left side of each comparison
// becomes dyn, since the checker would refuse 1.0 == 1. The caller checks the
// comparisons instead.
func (l *language) prepare(tree *ast.AST, e *expression) []comparison {
	var comparisons []comparison
	factory, nextID := ast.NewExprFactory(), ast.MaxID(tree)
	isData := func(x ast.Expr) bool { return x.Kind() == ast.IdentKind && x.AsIdent() == "data" }
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(x ast.Expr) {
		if text, ok := x.AsLiteral().(types.String); ok {
			e.keys[string(text)] = true
		}
		switch name, args := x.AsCall().FunctionName(), x.AsCall().Args(); name {
		case operators.Index:
			if key, ok := args[1].AsLiteral().(types.String); ok && isData(args[0]) {
				x.SetKindCase(factory.NewSelect(x.ID(), args[0], string(key)))
			}
		case "hasAny", "hasAll", "hasOnly", "hasExactly":
			if x.AsCall().IsMemberFunction() && len(args) == 1 {
				nextID++
				x.SetKindCase(factory.NewMemberCall(x.ID(), name, x.AsCall().Target(), factory.NewCall(nextID, "dyn", args[0])))
			}
		case operators.Equals, operators.NotEquals, operators.In:
			if key, ok := args[0].AsLiteral().(types.String); ok && name == operators.In && isData(args[1]) {
				x.SetKindCase(factory.NewPresenceTest(x.ID(), args[1], string(key)))
				break
			}
			comparisons = append(comparisons, comparison{args[0], args[1], name == operators.In})
			nextID++
			x.SetKindCase(factory.NewCall(x.ID(), name, factory.NewCall(nextID, "dyn", args[0]), args[1]))
		}
		if x.Kind() != ast.SelectKind {
			return
		}
		selection := x.AsSelect()
		e.keys[selection.FieldName()] = true
		if selection.Operand().AsIdent() == "author" || selection.Operand().AsCall().FunctionName() == "actor" {
			e.ofAuthor = append(e.ofAuthor, selection.FieldName())
		}
		if isData(selection.Operand()) && selection.IsTestOnly() {
			e.tests = append(e.tests, selection.FieldName())
		} else if isData(selection.Operand()) {
			e.reads = append(e.reads, selection.FieldName())
		}
	}))
	return comparisons
}

func equalityHint(a, b *types.Type) string {
	if a.Kind() == types.TimestampKind || b.Kind() == types.TimestampKind {
		return timestampHint
	}
	return ""
}

func numeric(t *types.Type) bool {
	return t.Kind() == types.IntKind || t.Kind() == types.UintKind || t.Kind() == types.DoubleKind
}

func canEqual(a, b *types.Type) bool {
	return a.Kind() == types.DynKind || b.Kind() == types.DynKind || a.Kind() == b.Kind() || numeric(a) && numeric(b)
}

// knownType is the checker's type, except that arithmetic on an integer and a
// value of no declared type is known to give a number of some kind.
func knownType(tree *ast.AST, x ast.Expr) *types.Type {
	t, call := tree.GetType(x.ID()), x.AsCall()
	if t.Kind() != types.DynKind || !slices.Contains(arithmeticOperators, call.FunctionName()) {
		return t
	}
	for _, operand := range call.Args() {
		if t := knownType(tree, operand); numeric(t) {
			return t
		}
	}
	return t
}

// undeclared finds the parts of an expression that depend on a value of no declared type.
func undeclared(tree *ast.AST) map[int64]bool {
	found := map[int64]bool{}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(x ast.Expr) {
		found[x.ID()] = tree.GetType(x.ID()).Kind() == types.DynKind ||
			slices.ContainsFunc(x.AsCall().Args(), func(arg ast.Expr) bool { return found[arg.ID()] })
	}))
	return found
}

var (
	undefinedField = regexp.MustCompile(`^undefined field '(.*)'$`)
	undefinedName  = regexp.MustCompile(`^undeclared reference to '(.*?)'`)
	timeMeetsText  = regexp.MustCompile(`applied to '\((timestamp, string|string, timestamp)\)'`)
)

const timestampHint = `; write a date as timestamp("2027-03-09T00:00:00Z")`

// explain rewrites a message of the type checker in the terms of the workflow file.
func (l *language) explain(message string, e *expression, suggest suggester) string {
	if match := undefinedField.FindStringSubmatch(message); match != nil {
		name := match[1]
		if l.fields != nil && (slices.Contains(e.reads, name) || slices.Contains(e.tests, name)) {
			return fmt.Sprintf(`unknown field %q, which is not under "fields"%s`, name, suggest(name, l.names))
		}
		if parts := l.partNames(e); parts != nil && !slices.Contains(e.ofAuthor, name) {
			if e.callsActors {
				return fmt.Sprintf("a row, file or actor has no %q%s", name, suggest(name, slices.Concat(parts, sortedKeys(authorFields))))
			}
			return fmt.Sprintf("a row or file has no %q%s", name, suggest(name, parts))
		}
		if e.callsActors {
			return fmt.Sprintf("an actor has no %q%s", name, suggest(name, sortedKeys(authorFields)))
		}
		return fmt.Sprintf("author has no %q%s", name, suggest(name, sortedKeys(authorFields)))
	}
	if match := undefinedName.FindStringSubmatch(message); match != nil {
		if hint := unavailableNames[match[1]]; hint != "" && l.fields[match[1]].Type == "" {
			return fmt.Sprintf("unknown name %q; %s", match[1], hint)
		}
		if _, isField := l.fields[match[1]]; isField {
			return fmt.Sprintf(`unknown name %q; did you mean "data.%[1]s"?`, match[1])
		}
		return fmt.Sprintf(`unknown name %q (values come from data and author, and text goes in double quotes)`, match[1])
	}
	if timeMeetsText.MatchString(message) {
		return "it mixes a date or time with a text" + timestampHint
	}
	if mixedChoice.MatchString(message) {
		return "too many nested choices mix numbers and integers; write 2.0 for 2, and double(x) for an integer field"
	}
	return fmt.Sprintf("%.200s", message)
}
