package docs

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/quorate/quorate/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

type page struct {
	path           string
	blocks         []block
	links, anchors []string
}

// block is fenced code. Settings follow its language, as in "graphql refused=FORBIDDEN".
type block struct {
	language, text string
	settings       map[string]string
}

func allPages(t *testing.T) (pages []page) {
	for _, pattern := range []string{"../*.md", "*.md", "../examples/*/*.md"} {
		paths, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN_ -]`)

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := page{path: path}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			words := notInAnchors.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
		case *ast.FencedCodeBlock:
			b := block{string(node.Language(source)), string(node.Lines().Value(source)), map[string]string{}}
			if node.Info != nil {
				for _, setting := range strings.Fields(string(node.Info.Value(source)))[1:] {
					name, value, _ := strings.Cut(setting, "=")
					b.settings[name] = value
				}
			}
			p.blocks = append(p.blocks, b)
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, p := range allPages(t) {
		for _, link := range p.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", p.path, err)
			}
			if err != nil || address.IsAbs() {
				continue
			}
			target, anchors := filepath.Join(filepath.Dir(p.path), address.Path), p.anchors
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %s leads to no file", p.path, link)
				continue
			}
			if address.Path != "" && address.Fragment != "" {
				anchors = readPage(t, target).anchors
			}
			if address.Fragment != "" && !slices.Contains(anchors, address.Fragment) {
				t.Errorf("%s: %s leads to no heading", p.path, link)
			}
		}
	}
}
