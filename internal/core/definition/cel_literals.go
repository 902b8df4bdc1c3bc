package definition

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/quorate/quorate/internal/core/approval"
)

// unwrapped looks through the calls that compiling puts around an operand.
func unwrapped(x ast.NavigableExpr) ast.NavigableExpr {
	for x.AsCall().FunctionName() == overloads.TypeConvertDyn || x.AsCall().FunctionName() == keyFunction {
		x = x.Children()[0]
	}
	return x
}

// items returns the items of a list literal, or the keys of a map literal.
func items(x ast.NavigableExpr) []ast.NavigableExpr {
	x = unwrapped(x)
	if x.Kind() == ast.ListKind {
		return x.Children()
	}
	if x.Kind() == ast.MapKind {
		var keys []ast.NavigableExpr
		for entry := range slices.Chunk(x.Children(), 2) {
			keys = append(keys, entry[0])
		}
		return keys
	}
	return nil
}

// constants returns the literals that x stands for: x itself or, for a loop variable, those that it iterates over.
func constants(x ast.NavigableExpr) []ref.Val {
	sources := []ast.NavigableExpr{unwrapped(x)}
	if list := loopOver(sources[0]); list != nil {
		sources = items(list)
	}
	var values []ref.Val
	for _, source := range sources {
		if v := constant(source); v != nil {
			values = append(values, v)
		}
	}
	return values
}

// constant returns the value of a literal other than null, or of timestamp() of a literal. Otherwise it returns nil.
func constant(x ast.NavigableExpr) ref.Val {
	x = unwrapped(x)
	if x.AsCall().FunctionName() == overloads.TypeConvertTimestamp {
		text, _ := x.Children()[0].AsLiteral().(types.String)
		if at, ok := approval.ParseTime(string(text)); ok {
			return types.Timestamp{Time: at}
		}
	}
	if v := x.AsLiteral(); v != types.NullValue && !types.IsError(v) {
		return v
	}
	return nil
}

// loopOver returns what a loop iterates over if x is that loop's variable, and otherwise nil.
func loopOver(x ast.NavigableExpr) ast.NavigableExpr {
	if x.Kind() != ast.IdentKind {
		return nil
	}
	for inner := x; ; {
		outer, ok := inner.Parent()
		if !ok {
			return nil
		}
		if outer.Kind() == ast.ComprehensionKind && outer.AsComprehension().IterVar() == x.AsIdent() && outer.AsComprehension().IterRange().ID() != inner.ID() {
			return outer.Children()[0]
		}
		inner = outer
	}
}
