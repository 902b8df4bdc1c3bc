// Package folding compares texts as a person who searches expects: letter case and accents do not count.
package folding

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainLetters replaces the letters that Unicode does not take apart into a letter and an accent.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th")

// Fold returns a text in lower case and without accents. Chinese and Japanese have no spaces, so
// it puts spaces around each of their characters.
//
// The index of tasks' words is stored in this form, so a change here needs a migration.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	var folded strings.Builder
	for _, r := range norm.NFKD.String(cases.Fold().String(norm.NFKD.String(text))) {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me), r == '\u00ad': // Accents and soft hyphens do not end a word.
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			folded.WriteString(" " + string(r) + " ")
		default:
			folded.WriteRune(r)
		}
	}
	return plainLetters.Replace(folded.String())
}

// A Search finds the texts that contain each of its words, in any order, whole or inside a longer word.
type Search []string

// apostrophes makes the marks that phones and word processors type equal to the one on a keyboard.
var apostrophes = strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'")

// NewSearch splits a text at its spaces. It ignores the punctuation that a mail program puts around
// a name, as in `"Silva, Ana" <ana@example.com>`.
func NewSearch(text string) Search {
	words := strings.Fields(apostrophes.Replace(Fold(text)))
	for i, word := range words {
		words[i] = cmp.Or(strings.Trim(word, `,"<>`), word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Finds reports whether each word is in one of the texts. A search without words finds everything.
func (s Search) Finds(texts ...string) bool {
	if len(s) == 0 {
		return true
	}
	folded := apostrophes.Replace(Fold(strings.Join(texts, " ")))
	return !slices.ContainsFunc(s, func(word string) bool { return !strings.Contains(folded, word) })
}
