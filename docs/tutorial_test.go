//go:build unix

package docs

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/quorate/quorate/internal/testenv"
)

// Each sh block is typed into the terminal that it names. A text block lists
// lines that then appear, with … for any text. A command that no text block
// follows must succeed before the next begins.
func TestTheTutorialRunsAsWritten(t *testing.T) {
	bin := t.TempDir()
	if err := os.Symlink(testenv.Binary(t), filepath.Join(bin, "quorate")); err != nil {
		t.Fatal(err)
	}
	env := []string{"HOME=" + t.TempDir(), "PATH=" + bin + ":" + os.Getenv("PATH"), "QUORATE_LISTEN=127.0.0.1:0"}
	terminals := map[string]*terminal{}
	blocks := readPage(t, "tutorial.md").blocks
	var name, server string
	for i, b := range blocks {
		name = cmp.Or(b.settings["terminal"], name)
		if terminals[name] == nil {
			terminals[name] = openTerminal(t, env)
		}
		term := terminals[name]
		if b.language == "sh" {
			commands := strings.ReplaceAll(b.text, "http://127.0.0.1:8080", server)
			fmt.Fprintf(term.keyboard, "{\n%s} </dev/null\necho block %d ended\n", commands, i)
			if i+1 == len(blocks) || blocks[i+1].language != "text" {
				term.await(t, fmt.Sprintf("block %d ended", i))
			}
			continue
		}
		for line := range strings.Lines(b.text) {
			// The server has a free port instead of the usual one.
			if address, ok := strings.CutPrefix(term.await(t, strings.TrimSpace(line)), "Quorate is serving on "); ok {
				server, env = address, append(env, "QUORATE_URL="+address)
			}
		}
	}
}

type terminal struct {
	keyboard io.Writer
	screen   string // The path of the file that receives the output.
	seen     int
}

func openTerminal(t *testing.T, env []string) *terminal {
	screen, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	shell := exec.Command("sh", "-e")
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = t.TempDir(), env, screen, screen
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	keyboard, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) // It may have ended already.
		_ = shell.Wait()
		shown, _ := os.ReadFile(screen.Name())
		t.Logf("a terminal showed:\n%s", shown)
	})
	return &terminal{keyboard: keyboard, screen: screen.Name()}
}

// await returns the next line that matches, once it has appeared.
func (term *terminal) await(t *testing.T, line string) (match string) {
	t.Helper()
	pattern := regexp.MustCompile("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + "\n")
	testenv.Eventually(t, "a terminal shows "+line, func() bool {
		shown, _ := os.ReadFile(term.screen) // A failed read counts as no output.
		rest := shown[min(term.seen, len(shown)):]
		at := pattern.FindIndex(rest)
		if at != nil {
			match, term.seen = string(rest[at[0]:at[1]-1]), term.seen+at[1]
		}
		return at != nil
	})
	return match
}
