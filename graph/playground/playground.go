// Package playground serves GraphiQL from the binary, with example tabs. The
// page loads nothing from the network. It calls /graphql, and offers the people
// that /config.json lists under "demo", or else a field for a token.
package playground

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Path is where the playground is served. Route both it and all below it to Handler.
const Path = "/playground"

// GraphiQL's dialogs add style elements, and its style sheet holds its fonts.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"font-src data:; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

//go:embed assets examples
var files embed.FS

// Handler serves the page at Path and its files below it.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "this is a page; send operations to /graphql", http.StatusMethodNotAllowed)
		return
	}
	name := strings.Trim(strings.TrimPrefix(r.URL.Path, Path), "/")
	if name == "" {
		name = "index.html"
	}
	content, err := read(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func read(name string) ([]byte, error) {
	if name == "examples.json" {
		return examples()
	}
	return files.ReadFile("assets/" + name)
}

// examples returns the text of each tab, in the order of their file names.
var examples = sync.OnceValues(func() ([]byte, error) {
	names, err := fs.Glob(files, "examples/*.graphql")
	if err != nil {
		return nil, err
	}
	tabs := make([]string, len(names))
	for i, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		tabs[i] = string(text)
	}
	return json.Marshal(tabs)
})
