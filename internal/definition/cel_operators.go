package definition

import (
	"math"
	"regexp"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// strictOperators replaces the operators that would let a mistyped value pass
// for an answer: in plain CEL "5000" != 5000 is true, and so is "5000" < "900".
// It also makes 5 and 5.0 behave alike where no field says which to expect.
func strictOperators(undeclared map[int64]bool) interpreter.InterpretableDecoratorV2 {
	return func(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		call, ok := i.(interpreter.InterpretableCall)
		if !ok {
			return i, nil
		}
		operator := alwaysStrict[call.Function()]
		if operator == nil && undeclared[call.ID()] {
			operator = strictIfUndeclared[call.Function()]
		}
		if operator == nil {
			return i, nil
		}
		return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(),
			func(args ...ref.Val) ref.Val { return operator(args[0], args[1]) }), nil
	}
}

type operator func(a, b ref.Val) ref.Val

var (
	alwaysStrict = map[string]operator{operators.Equals: equal, operators.NotEquals: unequal, operators.In: member}

	strictIfUndeclared = map[string]operator{
		operators.Less:          ordering(func(order types.Int) bool { return order < 0 }),
		operators.LessEquals:    ordering(func(order types.Int) bool { return order <= 0 }),
		operators.Greater:       ordering(func(order types.Int) bool { return order > 0 }),
		operators.GreaterEquals: ordering(func(order types.Int) bool { return order >= 0 }),
		operators.Add:           arithmetic(traits.Adder.Add),
		operators.Subtract:      arithmetic(traits.Subtractor.Subtract),
		operators.Multiply:      arithmetic(traits.Multiplier.Multiply),
		operators.Divide:        divide,
	}
)

func isNumber(v ref.Val) bool {
	t, ok := v.Type().(*types.Type)
	return ok && numeric(t)
}

func mismatch(a, b ref.Val) ref.Val {
	return showf("a value has the wrong type: %s meets %s", a.Type().TypeName(), b.Type().TypeName())
}

func equal(a, b ref.Val) ref.Val {
	if a.Type().TypeName() == b.Type().TypeName() || isNumber(a) && isNumber(b) || a == types.NullValue || b == types.NullValue {
		return types.Equal(a, b)
	}
	return mismatch(a, b)
}

func unequal(a, b ref.Val) ref.Val {
	result := equal(a, b)
	if same, ok := result.(types.Bool); ok {
		return !same
	}
	return result
}

// member fails when it finds no match in a list and one of the items was of another type.
func member(value, container ref.Val) ref.Val {
	if keys, ok := container.(traits.Mapper); ok {
		return keys.Contains(value)
	}
	candidates, ok := container.(traits.Lister)
	if !ok {
		return mismatch(value, container)
	}
	var result ref.Val = types.False
	for it := candidates.Iterator(); it.HasNext() == types.True; {
		if same := equal(value, it.Next()); same == types.True {
			return same
		} else if same != types.False {
			result = same
		}
	}
	return result
}

var looksLikeAmount = regexp.MustCompile(`^\s*[+-]?\d[\d.,' ]*$`)

func ordering(holds func(order types.Int) bool) operator {
	return func(a, b ref.Val) ref.Val {
		for _, v := range []ref.Val{a, b} {
			if text, ok := v.(types.String); ok && len(text) < 100 && looksLikeAmount.MatchString(string(text)) {
				return showf("a value has the wrong type: a number was sent as a string")
			}
		}
		if left, ok := a.(traits.Comparer); ok {
			if order, ok := left.Compare(b).(types.Int); ok {
				return types.Bool(holds(order))
			}
		}
		return mismatch(a, b)
	}
}

func arithmetic[Trait any](apply func(Trait, ref.Val) ref.Val) operator {
	return func(a, b ref.Val) ref.Val {
		if isNumber(a) && isNumber(b) && a.Type() != b.Type() {
			a, b = a.ConvertToType(types.DoubleType), b.ConvertToType(types.DoubleType)
		}
		if left, ok := a.(Trait); ok {
			return apply(left, b)
		}
		return mismatch(a, b)
	}
}

// divide keeps the fraction, so that 1500 / 1000 is not taken for 1.
func divide(a, b ref.Val) ref.Val {
	if !isNumber(a) || !isNumber(b) {
		return mismatch(a, b)
	}
	x, xWhole := a.(types.Int)
	y, yWhole := b.(types.Int)
	if xWhole && yWhole && y != 0 && x%y == 0 {
		return x.Divide(y)
	}
	quotient := a.ConvertToType(types.DoubleType).(types.Double) / b.ConvertToType(types.DoubleType).(types.Double)
	if math.IsNaN(float64(quotient)) || math.IsInf(float64(quotient), 0) {
		return showf("division by zero")
	}
	return quotient
}

// operatorCosts charges for what CEL would count as one unit whatever its
// size: nested values being compared, and operands of no declared type.
type operatorCosts struct{}

func (operatorCosts) CallCost(function, overload string, args []ref.Val, _ ref.Val) *uint64 {
	cost := uint64(1)
	switch {
	case function == operators.Equals || function == operators.NotEquals:
		cost = weight(args[0]) + weight(args[1])
	case function == operators.In:
		if _, isList := args[1].(traits.Lister); isList {
			cost = weight(args[1])
		}
	case overload == "":
		for _, arg := range args {
			if _, isText := arg.(types.String); isText {
				cost += weight(arg)
			}
		}
	default:
		return nil
	}
	return &cost
}

// weight is about how many steps it takes to go through a value. It stops counting past costLimit.
func weight(v ref.Val) uint64 {
	const bytesPerStep = 100
	var total uint64
	var walk func(ref.Val)
	walk = func(v ref.Val) {
		total++
		switch v := v.(type) {
		case types.String:
			total += uint64(len(v) / bytesPerStep)
		case traits.Iterable:
			for it := v.Iterator(); total <= costLimit && it.HasNext() == types.True; {
				item := it.Next()
				walk(item)
				if values, isMap := v.(traits.Mapper); isMap {
					walk(values.Get(item))
				}
			}
		}
	}
	walk(v)
	return total
}
