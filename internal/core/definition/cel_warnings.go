package definition

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/yamldoc"
)

// impossibleValues warns about each comparison with a value that cannot occur. Such
// a mistake is dangerous: data.env != "Production" lets production through.
func (l *language) impossibleValues(tree *ast.AST, suggest suggester) []string {
	c := &valueCheck{language: l, suggest: suggest, seen: map[string]bool{}}
	for _, x := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.CallKind)) {
		switch function, operands := x.AsCall().FunctionName(), x.Children(); function {
		case operators.Equals, operators.NotEquals:
			c.equality(operands[0], operands[1])
		case operators.In:
			c.membership(operands[0], items(operands[1]))
			c.canBe(c.placeDomain(c.placeOf(operands[1]).item()), constants(operands[0]))
		case "hasAny", "hasAll", "hasOnly", "hasExactly":
			for _, item := range items(operands[1]) {
				c.canBe(c.placeDomain(c.placeOf(operands[0]).item()), constants(item))
			}
		case operators.Index:
			if operands[0].Kind() == ast.MapKind {
				c.membership(operands[1], items(operands[0]))
			}
		case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
			c.order(function, operands[0], operands[1])
		case overloads.StartsWith, overloads.EndsWith, overloads.Contains, overloads.Matches:
			c.textTest(function, operands[0], operands[1])
		}
	}
	c.optionalColumns(ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.SelectKind)))
	return c.warnings
}

// optionalColumns warns about each optional column of a list that is read but never tested with has().
func (c *valueCheck) optionalColumns(selections []ast.NavigableExpr) {
	tested := map[string]bool{}
	for _, x := range selections {
		if x.AsSelect().IsTestOnly() {
			tested[x.AsSelect().FieldName()] = true
		}
	}
	for _, x := range selections {
		row, column := c.placeOf(x.Children()[0]), c.placeOf(x)
		if row != nil && row.isRow && column != nil && !column.field.Required && column.field.Default == nil && !tested[x.AsSelect().FieldName()] {
			c.warn(column.path+" is optional, and a row without it cannot be evaluated", func() string { return "; test it with has() first, or give it a default" })
		}
	}
}

// valueCheck collects the warnings of one expression.
type valueCheck struct {
	*language
	suggest  suggester
	seen     map[string]bool
	warnings []string
}

// warn adds a warning, unless it has been given or there are many. Only then
// does it ask for the advice, which can be slow to find.
func (c *valueCheck) warn(message string, advice func() string) {
	const mostWarnings = 20
	if !c.seen[message] && len(c.warnings) < mostWarnings {
		c.seen[message] = true
		c.warnings = append(c.warnings, message+advice())
	}
}

func (c *valueCheck) equality(a, b ast.NavigableExpr) {
	a, b = unwrapped(a), unwrapped(b)
	if a.Kind() == ast.ListKind && b.Kind() == ast.ListKind {
		left, right := a.Children(), b.Children()
		for i := range min(len(left), len(right)) {
			c.equality(left[i], right[i])
		}
		return
	}
	c.canBe(c.domainOf(a), constants(b))
	c.canBe(c.domainOf(b), constants(a))
}

func (c *valueCheck) membership(x ast.NavigableExpr, candidates []ast.NavigableExpr) {
	own := c.domainOf(x)
	var domains []*domain
	for _, candidate := range candidates {
		if own != nil {
			c.canBe(own, constants(candidate))
		}
		domains = append(domains, c.domainOf(candidate))
	}
	// In "a" in [data.x, data.y], it is enough that one of the fields can be "a".
	for _, value := range constants(x) {
		if !slices.ContainsFunc(domains, func(d *domain) bool { return d == nil || d.allows(value) }) {
			for _, d := range domains {
				c.canBe(d, []ref.Val{value})
			}
		}
	}
}

func (c *valueCheck) canBe(d *domain, values []ref.Val) {
	if d == nil {
		return
	}
	for _, value := range values {
		if !d.allows(value) {
			c.warn(fmt.Sprintf("%s can never be %s", d.name, showConstant(value)), func() string { return c.advice(d, value) })
		}
	}
}

func (c *valueCheck) advice(d *domain, value ref.Val) string {
	text, isText := value.(types.String)
	if d.values != nil && isText {
		return c.suggest(string(text), d.texts)
	}
	if d.values != nil {
		return d.listing()
	}
	if d.problem != nil {
		return ", since the field " + d.problem(value)
	}
	if d.fold != nil {
		for _, near := range []string{d.fold(string(text)), approval.Normalize(string(text))} {
			if d.allows(types.String(near)) {
				return fmt.Sprintf(", since %s; did you mean %s?", d.rule, yamldoc.Quote(near))
			}
		}
	}
	return ", since " + d.rule
}

// listing ends a message with the domain's values.
func (d *domain) listing() string {
	const mostListed = 16
	if len(d.texts) > mostListed {
		return ""
	}
	return fmt.Sprintf("; it is one of: %.300s", strings.Join(d.texts, ", "))
}

// order warns about a comparison that none of a field's values passes.
func (c *valueCheck) order(operator string, left, right ast.NavigableExpr) {
	d, other, direction := c.domainOf(left), right, 1
	if d == nil {
		d, other, direction = c.domainOf(right), left, -1
	}
	bound := constant(other)
	if d == nil || bound == nil {
		return
	}
	passes := func(v ref.Val) bool {
		order, ok := compareConstants(v, bound)
		return !ok || orderings[operator](direction*order)
	}
	// The value that is most likely to pass is at one end of the field's range.
	end, reason := d.most, "; the field's max is "
	if orderings[operator](-direction) {
		end, reason = d.least, "; the field's min is "
	}
	switch {
	case d.isShort() && !slices.ContainsFunc(d.values, passes):
		reason = strings.Replace(d.listing(), "it is", "the field is", 1)
	case end != nil && !passes(end):
		reason += showConstant(end)
	default:
		return
	}
	sides := []string{d.name, showConstant(bound)}
	if direction < 0 {
		slices.Reverse(sides)
	}
	c.warn(strings.Join(sides, " "+strings.Trim(operator, "_")+" ")+" is never true", func() string { return reason })
}

// compareConstants gives -1, 0 or 1 for two numbers or two times.
func compareConstants(a, b ref.Val) (order int, ok bool) {
	if x, isTime := a.(types.Timestamp); isTime {
		y, ok := b.(types.Timestamp)
		return x.Time.Compare(y.Time), ok
	}
	x, xIsNumber := asDecimal(a)
	y, yIsNumber := asDecimal(b)
	if !xIsNumber || !yIsNumber {
		return 0, false
	}
	return x.exact.Cmp(y.exact), true
}

// textTest warns about a startsWith, endsWith, contains or matches that no value passes.
func (c *valueCheck) textTest(function string, subject, argument ast.NavigableExpr) {
	d := c.domainOf(subject)
	literal, isText := argument.AsLiteral().(types.String)
	if d == nil || !isText {
		return
	}
	part := string(literal)
	message := fmt.Sprintf("%s(%s) is never true of %s", function, yamldoc.Quote(part), d.name)
	if d.isShort() && !slices.ContainsFunc(d.texts, textPasses(function, part)) {
		c.warn(message, d.listing)
	}
	if d.fold != nil && function != overloads.Matches && d.fold(part) != part {
		c.warn(message, func() string { return fmt.Sprintf(", since %s; did you mean %s?", d.rule, yamldoc.Quote(d.fold(part))) })
	}
}

func textPasses(function, part string) func(text string) bool {
	switch function {
	case overloads.StartsWith:
		return func(text string) bool { return strings.HasPrefix(text, part) }
	case overloads.EndsWith:
		return func(text string) bool { return strings.HasSuffix(text, part) }
	case overloads.Contains:
		return func(text string) bool { return strings.Contains(text, part) }
	}
	pattern, err := regexp.Compile(part)
	if err != nil {
		return func(string) bool { return true } // An invalid pattern is reported elsewhere.
	}
	return pattern.MatchString
}

func showConstant(v ref.Val) string {
	if text, ok := v.(types.String); ok {
		return yamldoc.Quote(string(text))
	}
	if d, ok := v.(decimal); ok && d.plainLength() < 60 {
		return d.plain()
	}
	return fmt.Sprintf("%.60v", v.ConvertToType(types.StringType))
}
