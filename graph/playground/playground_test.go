package playground

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func get(path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

func TestExampleTabsAreValidAgainstTheSchema(t *testing.T) {
	source, err := os.ReadFile("../../schema.graphqls")
	if err != nil {
		t.Fatal(err)
	}
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: string(source)})
	var tabs []string
	if err := json.Unmarshal(get(Path+"/examples.json").Body.Bytes(), &tabs); err != nil || len(tabs) == 0 {
		t.Fatalf("got %d tabs, error %v", len(tabs), err)
	}
	for _, tab := range tabs {
		if _, problems := gqlparser.LoadQueryWithRules(schema, tab, nil); problems != nil {
			t.Errorf("%v in\n%s", problems, tab)
		}
	}
}

func TestPageLoadsOnlyFilesOfTheBinary(t *testing.T) {
	page := get(Path)
	if policy := page.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "script-src 'self';") {
		t.Errorf("the policy is %q", policy)
	}
	links := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page.Body.String(), -1)
	if len(links) == 0 {
		t.Fatalf("the page links to nothing:\n%s", page.Body)
	}
	for _, link := range links {
		if target := link[1]; target != "/" && target != "data:," && get(target).Code != http.StatusOK {
			t.Errorf("%s is not served", target)
		}
	}
}

func TestOtherPathsAreNotFound(t *testing.T) {
	for _, path := range []string{"/nothing.js", "/third_party", "/../examples/1-start.graphql"} {
		if code := get(Path + path).Code; code != http.StatusNotFound {
			t.Errorf("%s: status %d", path, code)
		}
	}
}
