// Quorate is an approval server, and its command line.
package main

import (
	"os"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], app.ServeCommand(), app.DemoCommand()))
}
