package graph

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/quorate/quorate/graph/internal/cache"
)

// sharedFields lists, by type, the fields whose value depends only on the event, the state
// of its task and the directory, and never on the viewer or the time. A field that is not
// listed is rendered for each subscriber, so a missing field only costs speed.
var sharedFields = map[string]string{
	"Event":            "cursor type at actor via taskId task record hash",
	"TaskEvent":        "entryId fromStep step cause revision outcome reason comment amendment",
	"AmendmentDetails": "role onBehalfOf changes note comment",
	"FieldChange":      "field from to",
	"SeatEvent":        "seat",
	"DecisionEvent":    "decision reason",
	"QuorumEvent":      "quorum",
	"MarkerEvent":      "marker",
	"AdminEvent":       "subject detail",
	"SeatSnapshot":     "seatId step role holder required everyStep provenance",
	"DecisionSnapshot": "decisionId entryId step revision role decider onBehalfOf verdict note comment answers supersededBy",
	"Marker":           "entryId position task kind name state epoch operationId claimedBy claimedAt leaseExpiresAt completedAt error result",
	"Quorum":           "entryId step status gates blockers",
	"GateState":        "to applies met reachable people minPeople rules",
	"RuleState":        "role counts threshold applies seated have need met seats inOrder",
	"SeatProgress":     "holder have need",
	"Blocker":          "code message role position holders canExcuse needsMoreSeats",
	"Actor":            "id name kind",
	"Task":             "id cursor ref title body data revision answers author requestedFor workflow step entry outcome overridden quorum createdAt updatedAt closedAt",
	"Entry":            "id step sequence revision cause reason quorum createdAt endedAt",
	"Workflow":         "id name version title",
	"Step":             "id name title outcome",
}

// hashSharedSelection returns a hash of the fields that a subscription selects. ok is false if
// their values can differ between subscribers who may see an event.
func hashSharedSelection(root graphql.CollectedField) (digest [sha256.Size]byte, ok bool) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s:%s", root.Alias, root.Name)
	if !writeSelections(hash, root.Selections) {
		return digest, false
	}
	return [sha256.Size]byte(hash.Sum(nil)), true
}

// writeSelections writes selections with their fragments expanded, and reports whether they are
// all shared fields. A field with a directive or an argument is not shared, because it
// could depend on variables.
func writeSelections(out io.Writer, selections ast.SelectionSet) bool {
	fmt.Fprint(out, "{")
	defer fmt.Fprint(out, "}")
	for _, selection := range selections {
		ok := false
		switch s := selection.(type) {
		case *ast.Field:
			fmt.Fprintf(out, "%s:%s", s.Alias, s.Name)
			ok = len(s.Directives)+len(s.Arguments) == 0 && isSharedField(s) && writeSelections(out, s.SelectionSet)
		case *ast.InlineFragment:
			fmt.Fprint(out, "..."+s.TypeCondition)
			ok = len(s.Directives) == 0 && writeSelections(out, s.SelectionSet)
		case *ast.FragmentSpread:
			fmt.Fprint(out, "..."+s.Definition.TypeCondition)
			ok = len(s.Directives) == 0 && writeSelections(out, s.Definition.SelectionSet)
		}
		if !ok {
			return false
		}
	}
	return true
}

func isSharedField(field *ast.Field) bool {
	listedIn := func(typeName string) bool {
		return slices.Contains(strings.Fields(sharedFields[typeName]), field.Name)
	}
	parent := field.ObjectDefinition
	return field.Name == "__typename" || listedIn(parent.Name) || slices.ContainsFunc(parent.Interfaces, listedIn)
}

// renderingKey holds everything that a shared message depends on.
type renderingKey struct {
	selection   [sha256.Size]byte
	event, task int64 // These are cursors. task is 0 for an event without a task.
	directory   int64
}

// These limit the memory for shared messages, in the default space and in each other one.
const (
	renderingCacheBytes      = 8 << 20
	spaceRenderingCacheBytes = 1 << 20
)

// renderings holds recent messages, so that an event is rendered once for all
// subscribers who select the same fields. It checks no permissions. Callers must
// not change the data that they get from it.
type renderings = cache.Cache[renderingKey, []byte]

func newRenderings(bytes int) *renderings {
	return cache.New(bytes, func(_ renderingKey, data []byte) int { return len(data) })
}
