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

	"github.com/quorate/quorate/graph/internal/cache"
	"github.com/quorate/quorate/graph/limits"
)

const (
	documentCacheBytes  = 16 << 20
	persistedCacheBytes = 4 << 20
	bytesPerToken       = 400 // In a parsed document.
	maxValidationErrors = 10
)

// document is a parsed and validated query. It never changes after it is built, so
// requests share it.
type document struct {
	ast       *ast.QueryDocument
	tokens    int
	constants constants
	plans     map[*ast.OperationDefinition]plan
}

// plan holds the facts about an operation that do not depend on its variables.
type plan struct {
	introspection bool
	largeReply    bool
	pages         limits.Pages
}

// documents turns the text or hash of a query into a valid document within the limits.
type documents struct {
	schema *ast.Schema
	rules  []core.RuleFunc
}

// queryCaches remembers the queries of one space.
type queryCaches struct {
	byText    *cache.Cache[string, *document]
	persisted extension.AutomaticPersistedQuery
}

// newQueryCaches divides the full sizes of the caches by a number.
func newQueryCaches(divisor int) *queryCaches {
	c := &queryCaches{
		byText: cache.New(documentCacheBytes/divisor, func(query string, doc *document) int { return len(query) + doc.tokens*bytesPerToken }),
	}
	c.persisted.Cache = cache.New(persistedCacheBytes/divisor, func(hash, query string) int { return len(hash) + len(query) })
	return c
}

func newDocuments(schema *ast.Schema) *documents {
	d := &documents{schema: schema}
	byName := rules.NewDefaultRules().GetInner()
	// This rule's suggestions compute the edit distance to a string that may be a megabyte long.
	byName[rules.ValuesOfCorrectTypeRule.Name] = rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		d.rules = append(d.rules, byName[name])
	}
	return d
}

func (d *documents) find(ctx context.Context, known *queryCaches, params *graphql.RawParams, hold *limits.Hold) (*document, error) {
	if params.Extensions["persistedQuery"] != nil {
		// The extension writes its statistics to an operation context.
		scratch := graphql.WithOperationContext(ctx, &graphql.OperationContext{})
		if err := known.persisted.MutateOperationParameters(scratch, params); err != nil {
			if err.Extensions == nil {
				return nil, malformed("%s", err.Message)
			}
			return nil, gqlerror.List{err}
		}
	}
	if params.Query == "" {
		return nil, malformed(`the request has no "query"`)
	}
	if doc, ok := known.byText.Get(ctx, params.Query); ok {
		return doc, nil
	}
	doc, err := d.build(ctx, params.Query, hold)
	if err != nil {
		return nil, err
	}
	known.byText.Add(ctx, params.Query, doc)
	return doc, nil
}

func (d *documents) build(ctx context.Context, query string, hold *limits.Hold) (doc *document, err error) {
	source := &ast.Source{Input: query}
	tokens, err := limits.CheckText(source)
	if err != nil {
		return nil, err
	}
	if err := hold.Grow(tokens * bytesPerToken); err != nil {
		return nil, err
	}
	if tokens <= costlyQueryTokens {
		return d.parse(source, tokens)
	}
	err = inCostlyTurn(ctx, func() (err error) {
		doc, err = d.parse(source, tokens)
		return err
	})
	return doc, err
}

func (d *documents) parse(source *ast.Source, tokens int) (*document, error) {
	parsed, err := parser.ParseQuery(source)
	if err != nil {
		return nil, withCode(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	if err := limits.CheckShape(parsed); err != nil {
		return nil, err
	}

	literals := maskLiterals(d.schema, parsed)
	if problems := d.validate(parsed); problems != nil {
		return nil, withCode(errcode.ValidationFailed, problems...)
	}
	ignoreDefer(d.schema, parsed)

	doc := &document{ast: parsed, tokens: tokens, constants: literals.toVariables(), plans: map[*ast.OperationDefinition]plan{}}
	for _, operation := range parsed.Operations {
		doc.plans[operation] = plan{limits.IsIntrospection(operation), limits.HasLargeReply(operation), limits.PagesOf(operation)}
	}
	return doc, nil
}

// validate applies the standard rules. It stops after maxValidationErrors problems, or
// after a long message, because each message can quote much of the query.
func (d *documents) validate(doc *ast.QueryDocument) (problems gqlerror.List) {
	stopped := false
	observers := &core.Events{}
	for _, rule := range d.rules {
		rule(observers, func(options ...core.ErrorOption) {
			if stopped {
				return
			}
			problem := &gqlerror.Error{}
			for _, option := range options {
				option(problem)
			}
			problems = append(problems, problem)
			if len(problems) == maxValidationErrors || len(problem.Message) > maxMessageBytes {
				stopped = true
				*observers = core.Events{} // The walk continues, but calls no more rules.
			}
		})
	}
	core.Walk(d.schema, doc, observers)
	return problems
}

// ignoreDefer removes @defer, which a server is allowed to ignore. Otherwise gqlgen would
// keep the deferred fields for a second response, which these transports never send.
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
	return nil, withCode(errcode.ValidationFailed, problem)
}

// preparedDocument gives gqlgen's executor the document that is stored in the context. It
// has the form of a query cache because the executor accepts a parsed document in no other
// way. A real cache does not work: on a miss the executor parses the text again, and
// numbers lose their digits (TestQueryTooLargeToCacheKeepsItsDigits).
type preparedDocument struct{}

func (key preparedDocument) Get(ctx context.Context, _ string) (*ast.QueryDocument, bool) {
	doc, ok := ctx.Value(key).(*ast.QueryDocument)
	return doc, ok
}

func (preparedDocument) Add(context.Context, string, *ast.QueryDocument) {}
