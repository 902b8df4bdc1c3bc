package approval

import (
	"cmp"
	"slices"
	"strings"
)

// headcount is how many actors are on a slate, and how many of them are active.
type headcount struct{ seated, active int }

// headcount starts from the count for the group seats alone, which the directory caches. It then
// corrects that count for the few actors whom the task names or excludes.
func (s *slate) headcount() headcount {
	count := s.groupHeadcount()
	for _, actor := range s.singledOut() {
		count.add(s.correctionFor(actor), s.dir.active(actor))
	}
	count.add(len(s.stillCounted()), false)
	return count
}

// stillCounted lists the actors who would be on the slate if an earlier revision had not named them in
// a contributor field. They cannot decide, but count in its size, as inactive actors do. Otherwise an
// author could lower "all" to one friend, by naming each of the others in turn.
func (s *slate) stillCounted() []string {
	return filter(s.onceNamed, func(actor string) bool {
		seat := s.winningSeat(actor)
		return seat != nil && seat.Required && !s.prior.has(actor)
	})
}

func (h *headcount) add(n int, active bool) {
	h.seated += n
	if active {
		h.active += n
	}
}

func (s *slate) groupHeadcount() headcount {
	if len(s.groups) == 0 {
		return headcount{}
	}
	if len(s.groups) == 1 {
		return s.countGroupSeats() // This is one lookup, so it is not worth caching.
	}
	key := s.groupSeatsKey()
	if known, ok := s.dir.headcounts.load(key); ok {
		return known.(headcount)
	}
	count := s.countGroupSeats()
	s.dir.headcounts.store(key, count)
	return count
}

// groupSeatsKey is the same for slates whose group seats are the same.
func (s *slate) groupSeatsKey() string {
	var key strings.Builder
	for _, seat := range s.groups {
		if !seat.Required {
			key.WriteByte('!')
		}
		key.WriteString(seat.Holder + " ")
	}
	return key.String()
}

// countGroupSeats starts from the count that the directory keeps for the largest group,
// and corrects it for the members of the other groups.
func (s *slate) countGroupSeats() (count headcount) {
	largest := slices.MaxFunc(s.groups, func(a, b *Seat) int {
		return cmp.Compare(s.dir.heads.at(a.Holder).seated, s.dir.heads.at(b.Holder).seated)
	})
	if largest.Required {
		count = s.dir.heads.at(largest.Holder)
	}
	seen, afterLargest := map[string]bool{}, false
	for _, seat := range s.groups {
		if seat.Holder == largest.Holder {
			afterLargest = true
			continue
		}
		for _, actor := range s.dir.Members(seat.Holder) {
			inLargest := s.dir.covers(largest.Holder, actor)
			if seen[actor] || inLargest && afterLargest {
				continue // An earlier seat has won.
			}
			seen[actor] = true
			if inLargest && largest.Required {
				count.add(-1, s.dir.active(actor))
			}
			if seat.Required {
				count.add(1, s.dir.active(actor))
			}
		}
	}
	return count
}
