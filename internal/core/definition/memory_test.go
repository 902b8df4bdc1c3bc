package definition

import "testing"

func TestCompiledBytesCountConditionsAndPatterns(t *testing.T) {
	estimate := func(fields, stepKeys, gateKeys string) int {
		return checkClean(t, "name: w\n"+fields+"steps:\n  - name: review\n    seats: {approver: [ana]}\n"+stepKeys+
			"    gates:\n      - {to: done, need: [{role: approver, approvals: 1}"+gateKeys+"]}\n  - {name: done, outcome: approved}\n").CompiledBytes
	}
	// This pattern was measured at over 3 MiB.
	const letters = `{type: string, pattern: '\pL{400}'}`
	plain := estimate("", "", "")
	for what, c := range map[string]struct{ got, least int }{
		"a field":     {estimate("fields: {code: "+letters+"}\n", "", ""), 3 << 20},
		"a list":      {estimate("fields: {codes: {type: list, of: "+letters+"}}\n", "", ""), 3 << 20},
		"an answer":   {estimate("", "    answers: {code: "+letters+"}\n", ""), 3 << 20},
		"a condition": {estimate("", "", `, {role: approver, approvals: all, if: 'title == "x"'}`), 4 << 10},
	} {
		if c.got-plain < c.least {
			t.Errorf("%s adds %d bytes, want at least %d", what, c.got-plain, c.least)
		}
	}
}
