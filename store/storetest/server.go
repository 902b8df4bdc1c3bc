package storetest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNotInstalled says that this machine has no PostgreSQL server to start.
var ErrNotInstalled = errors.New("PostgreSQL's server programs are not installed and " + URLVariable + " is not set")

// Server is a throwaway PostgreSQL on loopback, with default durability.
type Server struct {
	URL     string // Of its postgres database.
	Address string // Host and port.

	programs, folder, options string
}

// StartServer makes and starts a server. Each setting is NAME=VALUE.
func StartServer(settings ...string) (_ *Server, err error) {
	s := &Server{}
	if s.programs, err = Programs(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.Address = listener.Addr().String()
	s.URL = "postgres://postgres@" + s.Address + "/postgres?sslmode=disable"
	s.options = fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300", listener.Addr().(*net.TCPAddr).Port)
	for _, setting := range settings {
		s.options += " -c " + setting
	}
	if s.folder, err = os.MkdirTemp("", "quorate-postgres-"); err == nil && os.Geteuid() == 0 {
		err = exec.Command("chown", unprivileged, s.folder).Run()
	}
	if err == nil {
		err = s.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	}
	if err = errors.Join(err, listener.Close()); err == nil {
		err = s.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.folder))
	}
	return s, nil
}

// Programs returns the folder of PostgreSQL's server programs, or ErrNotInstalled.
func Programs() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path), nil
		}
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/initdb", "/usr/pgsql-*/bin/initdb"} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(found[len(found)-1]), nil
		}
	}
	return "", ErrNotInstalled
}

// Start starts the server again after Stop, and waits until it answers.
func (s *Server) Start() error {
	return s.run("pg_ctl", "start", "--wait", "--log", filepath.Join(s.folder, "log"), "--options", s.options)
}

// Stop ends the server as a crash would, with no checkpoint.
func (s *Server) Stop() error { return s.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Close stops the server and removes its files.
func (s *Server) Close() error { return errors.Join(s.Stop(), os.RemoveAll(s.folder)) }

// unprivileged is who runs the server in root's place, since it refuses to run as root.
const unprivileged = "nobody"

func (s *Server) run(program string, args ...string) error {
	line := append([]string{filepath.Join(s.programs, program), "--pgdata", filepath.Join(s.folder, "data")}, args...)
	if os.Geteuid() == 0 {
		line = append([]string{"runuser", "-u", unprivileged, "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir = s.folder
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(string(output)))
	}
	return nil
}
