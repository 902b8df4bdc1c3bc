package definition

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/quorate/quorate/internal/core/approval"
)

// This file adds two names to CEL: "answers", and "before" in the condition of an amendment.

const answersType = "quorate.Answers"

// unavailableNames explains the names that an expression cannot use where it stands.
var unavailableNames = map[string]string{
	"answers": `only a step's expressions can read it, and only if another step declares "answers"`,
	"before":  `only the "if" of "amend" can read it`,
	"now":     `an expression is evaluated once, as the task enters the step, so use entered_at or created_at`,
}

// answerName is one answers.STEP.FIELD in an expression.
type answerName struct {
	step, field string
	tested      bool // It is the argument of has().
}

// withAnswers returns a language that can also read the answers of the steps. If they declare none,
// "answers" stays free, because a file may use that name for the variable of a loop.
func (l *language) withAnswers(steps []*step) *language {
	answers := map[string]map[string]field{}
	structs := objectTypes{answersType: {}}
	for _, s := range steps {
		if len(s.Answers) == 0 {
			continue
		}
		answers[s.Name] = s.Answers.byName()
		structs[answersType][s.Name] = structs.declare(answersType+"["+s.Name+"]", answers[s.Name])
	}
	if len(answers) == 0 {
		return l
	}
	extended := l.withVariable("answers", types.NewObjectType(answersType), structs)
	extended.answers = answers
	return extended
}

// withBefore returns a language that can also read the data as it was before any amendment.
func (l *language) withBefore() *language {
	if l.fields == nil {
		return l.withVariable("before", types.NewMapType(types.StringType, types.DynType), nil)
	}
	return l.withVariable("before", types.NewObjectType(dataType), nil)
}

func (l *language) withVariable(name string, t *types.Type, structs objectTypes) *language {
	extended := *l
	*l.bytes += bytesPerEnvironment
	extended.env = sync.OnceValues(func() (*cel.Env, error) {
		env, err := l.env()
		if err != nil {
			return nil, err
		}
		return env.Extend(cel.CustomTypeProvider(typeProvider{env.CELTypeProvider(), structs}), cel.Variable(name, t))
	})
	return &extended
}

// findAnswers lists the answers that a parsed expression names, and rewrites answers["a"]["b"] as
// answers.a.b. Every use must name a step and a field, so that it is known which answers are read.
func (l *language) findAnswers(tree *ast.AST, suggest suggester) ([]answerName, error) {
	if l.answers == nil {
		return nil, nil
	}
	var found []answerName
	isAnswers := func(x ast.NavigableExpr) bool { return x.Kind() == ast.IdentKind && x.AsIdent() == "answers" }
	for _, x := range ast.MatchDescendants(ast.NavigateAST(tree), isAnswers) {
		ofStep, step := selectionFrom(x)
		ofField, name := selectionFrom(ofStep)
		switch fields := l.answers[step]; {
		case ofField == nil:
			return nil, errors.New(`name a step and one of its answers, as in answers.STEP.FIELD, or answers["STEP"].FIELD if the name has a "-"`)
		case fields == nil:
			return nil, fmt.Errorf(`there is no step %q with "answers"%s`, step, suggest(step, sortedKeys(l.answers)))
		case !slices.Contains(sortedKeys(fields), name):
			return nil, fmt.Errorf("step %q has no answer %q%s", step, name, suggest(name, sortedKeys(fields)))
		}
		found = append(found, answerName{step, name, ofField.AsSelect().IsTestOnly()})
	}
	return found, nil
}

// selectionFrom returns the expression that takes a fixed key from x, and that key. It returns nil if there is none.
func selectionFrom(x ast.NavigableExpr) (ast.NavigableExpr, string) {
	if x == nil {
		return nil, ""
	}
	parent, ok := x.Parent()
	if !ok {
		return nil, ""
	}
	if args := parent.AsCall().Args(); parent.AsCall().FunctionName() == operators.Index && args[0].ID() == x.ID() {
		if key, ok := args[1].AsLiteral().(types.String); ok {
			parent.SetKindCase(ast.NewExprFactory().NewSelect(parent.ID(), args[0], string(key)))
		}
	}
	if parent.Kind() != ast.SelectKind {
		return nil, ""
	}
	return parent, parent.AsSelect().FieldName()
}

// disputedAnswer names an answer that the expression reads and on which the approvals disagreed. It
// returns "" if there is none.
func (e *expression) disputedAnswer(facts approval.Facts) string {
	for _, a := range e.answers {
		if slices.Contains(facts.Answers[a.step].Disputed, a.field) {
			return fmt.Sprintf("the approvals at %q disagree on the answer %q", a.step, a.field)
		}
	}
	return ""
}

// answersValue hands the answers to CEL. A step that has given none is an empty object, so has() is false there.
func (l *language) answersValue(facts approval.Facts) ref.Val {
	steps := map[string]any{}
	for name, fields := range l.answers {
		steps[name] = object(facts.Answers[name].Agreed, fields)
	}
	return types.NewStringInterfaceMap(types.DefaultTypeAdapter, steps)
}
