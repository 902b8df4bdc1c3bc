package definition

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/quorate/quorate/internal/core/approval"
)

// build makes the definition that the rules work with. copyKeys copies the plain values,
// so the build methods only handle the keys that are marked as converted.
func (f *file) build() *approval.Definition {
	def := &approval.Definition{VisibleToAll: f.Visibility == "everyone"}
	copyKeys(def, f)
	if f.Fields != nil {
		def.Fields = []approval.Field{}
	}
	lang := newLanguage(f.Fields)
	for _, name := range lang.names {
		def.Fields = append(def.Fields, f.Fields[name].build(name))
	}
	for _, v := range f.Validate {
		built := approval.Validation{That: lang.condition(v.ThatText)}
		copyKeys(&built, v)
		def.Validations = append(def.Validations, built)
	}
	lang = lang.withAnswers(f.Steps)
	for _, s := range f.Steps {
		def.Steps = append(def.Steps, s.build(lang))
	}
	def.CompiledBytes = *lang.bytes + patternBytes(def.Fields...)
	for _, s := range def.Steps {
		def.CompiledBytes += patternBytes(s.Answers...)
	}
	def.FollowFlow()
	return def
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func (f field) build(name string) approval.Field {
	built := approval.Field{Name: name, Type: approval.FieldType(strings.ToUpper(f.Type))}
	copyKeys(&built, f)
	for _, choice := range f.OneOf {
		var text string
		if json.Unmarshal(choice, &text) != nil {
			text = string(choice) // A number's digits.
		}
		built.OneOf = append(built.OneOf, text)
	}
	if f.Pattern != "" {
		built.Matcher = wholeValue(f.Pattern)
	}
	if f.Of != nil {
		built.Of = new(f.Of.build(name))
	}
	built.Fields = f.Fields.build()
	return built
}

func (s *step) build(lang *language) *approval.Step {
	digest := sha256.Sum256(encode(s.OnEnter))
	built := &approval.Step{Outcome: approval.Outcome(strings.ToUpper(s.Outcome)), Digest: hex.EncodeToString(digest[:])}
	copyKeys(built, s)
	s.buildDeciderKeys(built, lang)
	for _, role := range sortedKeys(s.Seats) {
		for _, seat := range s.Seats[role] {
			fileSeat := approval.FileSeat{Role: role}
			copyKeys(&fileSeat, seat)
			built.Seats = append(built.Seats, fileSeat)
		}
	}
	for _, role := range sortedKeys(s.Invite) {
		for _, from := range s.Invite[role] {
			built.Invitations = append(built.Invitations, approval.Invitation{Role: role, From: from})
		}
	}
	for _, a := range s.OnEnter {
		built.OnEnter = append(built.OnEnter, a.build(lang))
	}
	for _, g := range s.Gates {
		built.Gates = append(built.Gates, g.build(lang))
	}
	for _, t := range s.Timers {
		timer := approval.Timer{At: lang.moment(t.AtText)}
		copyKeys(&timer, t)
		if t.Seat != nil {
			copyKeys(&timer, t.Seat)
		}
		built.Timers = append(built.Timers, timer)
	}
	return built
}

func (a action) build(lang *language) approval.Action {
	var built approval.Action
	copyKeys(&built, a)
	switch {
	case a.ClearDecisions:
		built.Kind = approval.ActionClearDecisions
	case a.EnsureSeat != nil:
		built.Kind = approval.ActionEnsureSeat
		copyKeys(&built, a.EnsureSeat)
	case a.Assign != nil:
		built.Kind = approval.ActionAssign
		built.Holders, built.ReadsDirectory = lang.holders(a.Assign.Holder)
		copyKeys(&built, a.Assign)
	case a.Job != nil:
		built.Kind = approval.ActionJob
		copyKeys(&built, a.Job)
	}
	return built
}

func (g gate) build(lang *language) approval.Gate {
	built := approval.Gate{If: lang.condition(g.IfText)}
	copyKeys(&built, g)
	for _, r := range g.Need {
		rule := r.counted()
		rule.If, rule.PerSeat = lang.condition(r.IfText), r.Per != ""
		copyKeys(&rule, r)
		built.Rules = append(built.Rules, rule)
	}
	return built
}
