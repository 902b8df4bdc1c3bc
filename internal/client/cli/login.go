package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/quorate/quorate/internal/client/api"
)

// defaultURL is where quorate serves unless told otherwise.
const defaultURL = "http://127.0.0.1:8080"

// login is a server and the token to use there.
type login struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// loginFromFlags returns the login that the flags and the environment specify.
func loginFromFlags(cmd *cobra.Command) login {
	url, _ := cmd.Flags().GetString("url")
	token, _ := cmd.Flags().GetString("token")
	return login{
		URL:   strings.TrimSpace(cmp.Or(url, os.Getenv("QUORATE_URL"))),
		Token: strings.TrimSpace(cmp.Or(token, os.Getenv("QUORATE_TOKEN"))),
	}
}

// connect returns a client. It uses the saved login for any value that the flags and the
// environment leave out. The saved token is only sent to the server that it was saved for.
func connect(cmd *cobra.Command) (*api.Client, error) {
	chosen := loginFromFlags(cmd)
	if chosen.URL == "" || chosen.Token == "" {
		saved, err := savedLogin()
		if err != nil {
			return nil, err
		}
		chosen.URL = cmp.Or(chosen.URL, saved.URL, defaultURL)
		if chosen.Token == "" && strings.TrimRight(chosen.URL, "/") == strings.TrimRight(saved.URL, "/") {
			chosen.Token = saved.Token
		}
	}
	if chosen.Token == "" {
		return nil, fmt.Errorf("no token for %s: set QUORATE_URL and QUORATE_TOKEN, or run quorate login", chosen.URL)
	}
	return api.New(chosen.URL, chosen.Token)
}

func loginPath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "quorate", "login.json"), err
}

func savedLogin() (saved login, err error) {
	path, err := loginPath()
	if err != nil {
		// Many containers have no home folder, and then no login can have been saved.
		return login{}, nil //nolint:nilerr // A missing home folder is not a failure.
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return login{}, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &saved)
	}
	if err != nil {
		return login{}, fmt.Errorf("cannot read %s (%w); run quorate login again", path, err)
	}
	return saved, nil
}

func (l login) save() (path string, err error) {
	if path, err = loginPath(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, replaceFile(path, func(w io.Writer) error { return writeJSON(w, l) })
}

func loginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "login [URL]",
		Short: "Check a token and save it for later commands",
		Long:  "Asks for a token, or reads it from standard input, checks it with the server, and saves both in a file that only you can read.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			c, chosen := consoleOf(cmd), loginFromFlags(cmd)
			chosen.URL = cmp.Or(strings.Join(args, ""), chosen.URL, defaultURL)
			if !cmd.Flags().Changed("token") {
				typed, err := c.readToken(cmd.Context(), chosen.URL)
				if err != nil {
					return err
				}
				chosen.Token = cmp.Or(typed, chosen.Token)
			}
			if chosen.Token == "" {
				return errors.New("no token was given")
			}
			client, err := api.New(chosen.URL, chosen.Token)
			if err != nil {
				return err
			}
			reply, err := api.GetViewer(cmd.Context(), client)
			if err != nil {
				return err
			}
			path, err := chosen.save()
			if err != nil {
				return err
			}
			if os.Getenv("QUORATE_TOKEN") != "" {
				c.notef("QUORATE_TOKEN is set, and overrides the saved login.")
			}
			return c.result(reply.Viewer, "Logged in to %s as %s. Saved in %s.", chosen.URL, reply.Viewer.Id, path)
		},
	}
	addServerFlags(cmd)
	return cmd
}

func (c console) readToken(ctx context.Context, url string) (string, error) {
	fd, ok := terminal(c.in)
	if !ok {
		return interruptible(ctx, c.readLine)
	}
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	// An interrupted read would leave the echo off.
	defer func() { _ = term.Restore(fd, state) }()
	fmt.Fprintf(c.errOut, "Token for %s: ", escapeControl(url))
	defer fmt.Fprintln(c.errOut)
	return interruptible(ctx, func() (string, error) {
		token, err := term.ReadPassword(fd)
		return strings.TrimSpace(string(token)), err
	})
}

func logoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "logout",
		Short: "Forget the saved login; its token stays valid",
		Args:  exactArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := loginPath()
			if err == nil {
				err = os.Remove(path)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return consoleOf(cmd).removed(err == nil, "the saved login")
		},
	}
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func whoamiCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "whoami", Short: "Show the actor and the space that the token belongs to", Args: exactArgs()}
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) error {
		reply, err := api.GetViewer(ctx, s.api)
		if err != nil {
			return err
		}
		space, err := s.api.OtherSpace(ctx)
		if err != nil {
			return err
		}
		return s.printActor(reply.Viewer, space)
	})
}
