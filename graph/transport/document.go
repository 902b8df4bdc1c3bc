package transport

import (
	"context"
	"maps"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/quorate/quorate/graph/limits"
)

const (
	documentCacheBytes  = 16 << 20
	persistedCacheBytes = 4 << 20
	bytesPerToken       = 400 // In a parsed document.
	maxValidationErrors = 10
)

// A document is all that follows from a query's text. It never changes once
// made, so requests share it.
type document struct {
	ast       *ast.QueryDocument
	tokens    int
	constants constants
	plans     map[*ast.OperationDefinition]plan
}

// A plan is what is known of an operation before its variables are.
type plan struct {
	introspection bool
	pages         limits.Pages
}

// documents turns the text or hash of a query into a valid document within the limits.
type documents struct {
	schema    *ast.Schema
	rules     []core.RuleFunc
	byText    *cache[*document]
	persisted extension.AutomaticPersistedQuery
}

func newDocuments(schema *ast.Schema) *documents {
	d := &documents{
		schema: schema,
		byText: newCache(documentCacheBytes, func(doc *document) int { return doc.tokens * bytesPerToken }),
	}
	d.persisted.Cache = newCache(persistedCacheBytes, func(query string) int { return len(query) })

	byName := rules.NewDefaultRules().GetInner()
	// Its suggestions take the edit distance to a string that may be a megabyte long.
	byName[rules.ValuesOfCorrectTypeRule.Name] = rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		d.rules = append(d.rules, byName[name])
	}
	return d
}

func (d *documents) find(ctx context.Context, params *graphql.RawParams, hold *limits.Hold) (*document, error) {
	if params.Extensions["persistedQuery"] != nil {
		// The extension writes its statistics to an operation context.
		scratch := graphql.WithOperationContext(ctx, &graphql.OperationContext{})
		if err := d.persisted.MutateOperationParameters(scratch, params); err != nil {
			if err.Extensions == nil {
				return nil, malformed("%s", err.Message)
			}
			return nil, gqlerror.List{err}
		}
	}
	if params.Query == "" {
		return nil, malformed(`the request has no "query"`)
	}
	if doc, ok := d.byText.Get(ctx, params.Query); ok {
		return doc, nil
	}
	doc, err := d.build(params.Query, hold)
	if err == nil {
		d.byText.Add(ctx, params.Query, doc)
	}
	return doc, err
}

func (d *documents) build(query string, hold *limits.Hold) (*document, error) {
	source := &ast.Source{Input: query}
	tokens, err := limits.CheckText(source)
	if err != nil {
		return nil, err
	}
	if err := hold.Grow(tokens * bytesPerToken); err != nil {
		return nil, err
	}
	parsed, err := parser.ParseQuery(source)
	if err != nil {
		return nil, coded(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	if err := limits.CheckShape(parsed); err != nil {
		return nil, err
	}

	literals := maskLiterals(d.schema, parsed)
	if problems := d.validate(parsed); problems != nil {
		return nil, coded(errcode.ValidationFailed, problems...)
	}
	ignoreDefer(d.schema, parsed)

	doc := &document{ast: parsed, tokens: tokens, constants: literals.lift(), plans: map[*ast.OperationDefinition]plan{}}
	for _, operation := range parsed.Operations {
		doc.plans[operation] = plan{limits.IsIntrospection(operation), limits.PagesOf(operation)}
	}
	return doc, nil
}

// validate applies the standard rules. It stops at maxValidationErrors, or at a
// long one, because each message can quote much of the query.
func (d *documents) validate(doc *ast.QueryDocument) (problems gqlerror.List) {
	type enough struct{} // The walker has no other way to stop.
	defer func() {
		if cause := recover(); cause != nil && cause != (enough{}) {
			panic(cause)
		}
	}()
	observers := &core.Events{}
	for _, rule := range d.rules {
		rule(observers, func(options ...core.ErrorOption) {
			problem := &gqlerror.Error{}
			for _, option := range options {
				option(problem)
			}
			problems = append(problems, problem)
			if len(problems) == maxValidationErrors || len(problem.Message) > maxMessageBytes {
				panic(enough{})
			}
		})
	}
	core.Walk(d.schema, doc, observers)
	return problems
}

// ignoreDefer drops @defer, as the directive allows a server to. gqlgen would
// hold the deferred fields back for a second response, which no client here gets.
func ignoreDefer(schema *ast.Schema, doc *ast.QueryDocument) {
	isDefer := func(d *ast.Directive) bool { return d.Name == "defer" }
	observers := &core.Events{}
	observers.OnInlineFragment(func(_ *core.Walker, f *ast.InlineFragment) {
		f.Directives = slices.DeleteFunc(f.Directives, isDefer)
	})
	observers.OnFragmentSpread(func(_ *core.Walker, f *ast.FragmentSpread) {
		f.Directives = slices.DeleteFunc(f.Directives, isDefer)
	})
	core.Walk(schema, doc, observers)
}

func (d *document) operation(name string) (*ast.OperationDefinition, error) {
	if operation := d.ast.Operations.ForName(name); operation != nil {
		return operation, nil
	}
	problem := gqlerror.Errorf("the query has no operation named %.100q", name)
	if name == "" {
		problem = gqlerror.Errorf(`the query has %d operations; it needs exactly one, or an "operationName"`, len(d.ast.Operations))
	}
	return nil, coded(errcode.ValidationFailed, problem)
}

// preparedDocument is the executor's query cache. It hands over the document
// that the context carries, so that the executor never parses anything itself.
type preparedDocument struct{}

func (key preparedDocument) Get(ctx context.Context, _ string) (*ast.QueryDocument, bool) {
	doc, ok := ctx.Value(key).(*ast.QueryDocument)
	return doc, ok
}

func (preparedDocument) Add(context.Context, string, *ast.QueryDocument) {}
