package webhook

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/quorate/quorate/internal/core/approval"
)

// Mask is shown in place of a secret part of a URL.
const Mask = "********"

var (
	// urlParts cuts a URL where net/url does, but keeps each part exactly as it was written.
	urlParts = regexp.MustCompile(`^([^/?#]*//)(?:([^/?#]*)(@))?([^/?#]*)([^?#]*)([^#]*)(.*)$`)
	// parameterParts finds each parameter of a query: its separator, its name, the equals sign and its value.
	parameterParts = regexp.MustCompile(`([?&])([^&=]*)(=?)([^&]*)`)
	secretName     = regexp.MustCompile(`(?i)auth|code|credential|key|pass|pwd|secret|sig|token`)
)

// piece is a part of a URL's text. A secret piece has a name, which says where it belongs.
type piece struct{ text, secretName string }

// pieces cuts a URL into its secret and its public parts. Joined together, they give the URL again.
func pieces(address string, format Format) []piece {
	parts := urlParts.FindStringSubmatch(address)
	if parts == nil {
		return []piece{{address, "address"}}
	}
	scheme, user, at, host, path, query, fragment := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]
	return slices.Concat(
		[]piece{{text: scheme}}, userPieces(user), []piece{{text: at + host}},
		pathPieces(path, format), queryPieces(query), []piece{{text: fragment}},
	)
}

// userPieces treats a user without a password as the secret, because that is how an API key is usually given.
func userPieces(text string) []piece {
	user, password, _ := strings.Cut(text, ":")
	if password == "" {
		return []piece{{user, "user"}, {text: strings.TrimPrefix(text, user)}}
	}
	return []piece{{text: user + ":"}, {password, "password of " + user}}
}

// pathPieces treats the last segment of a Slack webhook's path as a secret, because it is all that Slack asks for.
func pathPieces(path string, format Format) []piece {
	if format != Slack {
		return []piece{{text: path}}
	}
	end := len(strings.TrimRight(path, "/"))
	start := strings.LastIndex(path[:end], "/") + 1
	return []piece{{text: path[:start]}, {path[start:end], "path after " + path[:start]}, {text: path[end:]}}
}

func queryPieces(query string) []piece {
	var list []piece
	seen := map[string]int{}
	for _, parts := range parameterParts.FindAllStringSubmatch(query, -1) {
		name, value := parts[2], piece{text: parts[4]}
		if secretName.MatchString(name) {
			seen[name]++
			value.secretName = fmt.Sprintf("parameter %s %d", name, seen[name])
		}
		list = append(list, piece{text: parts[1] + name + parts[3]}, value)
	}
	return list
}

func (p piece) isSecret() bool { return p.secretName != "" && p.text != "" }

// MaskedURL returns the URL with Mask in place of each secret.
func (w *Webhook) MaskedURL() string {
	var text strings.Builder
	for _, p := range pieces(w.URL, w.Format) {
		if p.isSecret() {
			p.text = Mask
		}
		text.WriteString(p.text)
	}
	return text.String()
}

// withStoredSecrets replaces each Mask in a URL with the secret that the stored webhook has there. It refuses
// a mask that stands for nothing, and it never gives a secret to another server. stored is nil for a new webhook.
func withStoredSecrets(address string, stored *Webhook) (string, error) {
	if !strings.Contains(address, Mask) || stored != nil && address == stored.URL {
		return address, nil
	}
	unknown := approval.Refuse(approval.InvalidInput,
		"url has %s in place of a secret, which is kept only if its server, user and place stay the same; write the secret itself there", Mask)
	if stored == nil || !strings.EqualFold(stored.Origin(), (&Webhook{URL: address}).Origin()) {
		return "", unknown
	}
	secrets := map[string]string{}
	for _, p := range pieces(stored.URL, stored.Format) {
		if p.isSecret() {
			secrets[p.secretName] = p.text
		}
	}
	var text strings.Builder
	for _, p := range pieces(address, stored.Format) {
		secret, found := secrets[p.secretName]
		if found && p.text == Mask {
			p.text = secret
		} else if strings.Contains(p.text, Mask) {
			return "", unknown
		}
		text.WriteString(p.text)
	}
	return text.String(), nil
}

// HideSecrets returns text with Mask in place of the URL's secrets, in each form in which a receiver gets them.
// Use it on whatever a receiver says, because some repeat the request in their errors.
func (w *Webhook) HideSecrets(text string) string {
	var secrets []string
	if parsed, err := url.Parse(w.URL); err == nil && parsed.User != nil {
		password, _ := parsed.User.Password()
		secrets = append(secrets, base64.StdEncoding.EncodeToString([]byte(parsed.User.Username()+":"+password)))
	}
	for _, p := range pieces(w.URL, w.Format) {
		if !p.isSecret() {
			continue
		}
		inPath, _ := url.PathUnescape(p.text) // Text that cannot be decoded gives "", which is left out below.
		inQuery, _ := url.QueryUnescape(p.text)
		secrets = append(secrets, p.text, inPath, inQuery)
	}
	// The longest comes first, in case one secret begins with another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if secret != "" {
			pairs = append(pairs, secret, Mask)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
