package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{"../graph", "../internal", "../store"} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			files, err := filepath.Glob(filepath.Join(path, "*.go"))
			byName, byPath := "`"+entry.Name()+"`", "`"+strings.TrimPrefix(filepath.ToSlash(path), "../")+"`"
			if len(files) > 0 && !strings.Contains(string(page), byName) && !strings.Contains(string(page), byPath) {
				t.Errorf("architecture.md does not name the package %s", byPath)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
