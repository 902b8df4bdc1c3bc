// Quorate is an approval server, and its command line.
package main

import (
	"os"

	"github.com/quorate/quorate/internal/app"
	"github.com/quorate/quorate/internal/cli"
	"github.com/quorate/quorate/internal/receipt/receiptcmd"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], app.ServeCommand(), app.DemoCommand(), receiptcmd.Keys(), receiptcmd.Verify()))
}
