package terms

import (
	"slices"
	"strings"
	"unicode"

	"github.com/quorate/quorate/internal/core/folding"
)

// Words returns the different words of a text, sorted, in lower case and without accents.
// A word is a run of letters and digits. Chinese and Japanese have no spaces, so each of their characters is a word.
func Words(text string) []string {
	words := strings.FieldsFunc(folding.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) })
	slices.Sort(words)
	return slices.Compact(words)
}

// IndexedPart returns the beginning of a word that the index holds.
func IndexedPart(word string) string {
	const maxCharacters = 24
	characters := 0
	for i := range word {
		if characters++; characters > maxCharacters {
			return word[:i]
		}
	}
	return word
}

// AfterAll returns a text that sorts after every word that has the given beginning, and before all later words.
func AfterAll(beginning string) string { return beginning + string(unicode.MaxRune) }
