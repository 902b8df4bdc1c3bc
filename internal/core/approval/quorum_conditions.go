package approval

import "fmt"

// gateConditions holds the results of a gate's conditions.
type gateConditions struct {
	Skipped      bool   `json:"skipped,omitempty"`      // The gate does not apply.
	SkippedRules []int  `json:"skippedRules,omitempty"` // The indexes of the rules that do not apply.
	Failure      string `json:"failure,omitempty"`      // Why a condition could not be evaluated.
}

// evaluateConditions returns nil for a step without conditions.
func evaluateConditions(step *Step, facts Facts) []gateConditions {
	results := make([]gateConditions, len(step.Gates))
	conditional := false
	for i, gate := range step.Gates {
		result := &results[i]
		holds := func(condition Condition) bool {
			if condition == nil {
				return true
			}
			conditional = true
			ok, err := condition(facts)
			// A gate's own condition may guard the conditions of its rules, so their errors do not matter once
			// it is false.
			if err != nil && !result.Skipped {
				result.Skipped = true
				result.Failure = fmt.Sprintf("a condition of the gate to %q cannot be evaluated: %.500s", gate.To, err)
			}
			return ok && err == nil
		}
		if !holds(gate.If) {
			result.Skipped = true
		}
		for j, rule := range gate.Rules {
			if !holds(rule.If) {
				result.SkippedRules = append(result.SkippedRules, j)
			}
		}
	}
	if !conditional {
		return nil
	}
	return results
}
