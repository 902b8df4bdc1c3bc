package app

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/graph/playground"
	"github.com/quorate/quorate/internal/service/auth"
	"github.com/quorate/quorate/store"
)

const (
	defaultListen = "127.0.0.1:8080"
	// defaultRateLimit is high enough that only a runaway loop reaches it.
	defaultRateLimit = 20_000
	// minPoolSize leaves a connection free when one actor uses their half.
	minPoolSize = 2
)

// ServeCommand returns `quorate serve`.
func ServeCommand() *cobra.Command {
	var config Config
	var logLevel, logFormat string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API, the console and the playground",
		Long: "Serve the API, the console and the playground. Every flag can also be set as QUORATE_<FLAG>.\n" +
			auth.AdminTokenVariable + " (16 characters or more) signs in as the built-in admin. Without it, the first\n" +
			"start on a new database creates a token and prints it once.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Logger, err = newLogger(cmd.ErrOrStderr(), logLevel, logFormat); err != nil {
				return err
			}
			if config.Store.PoolSize < minPoolSize {
				return fmt.Errorf("--db-pool-size is %d; give %d or more connections", config.Store.PoolSize, minPoolSize)
			}
			config.AdminToken = os.Getenv(auth.AdminTokenVariable)
			return serve(cmd, config)
		},
	}
	flags := cmd.Flags()
	addListenFlag(cmd, &config)
	addDBFlag(cmd, &config.DB)
	addSpaceDBFlag(cmd, &config.SpaceDBs)
	flags.IntVar(&config.Store.PoolSize, "db-pool-size", store.DefaultPoolSize, "the most `connections` for reads from PostgreSQL; a server opens two more")
	flags.StringSliceVar(&config.AllowedOrigins, "allow-origin", nil, "another `origin` whose pages may call the API, such as https://app.example.com; may be repeated")
	flags.IntVar(&config.RateLimit, "rate-limit", defaultRateLimit, "operations per second for each actor, or 0 for no limit")
	flags.BoolVar(&config.PrivateDirectory, "private-directory", false, "prevent non-admin actors from listing actors and groups")
	flags.BoolVar(&config.NoBackground, "no-background", false, "leave timers, expired leases, recounts, webhooks, mail and Slack to other servers")
	flags.StringVar(&config.Notify.PublicURL, "public-url", "", "the `URL` at which people reach this server, for links in mail and Slack (default: the address served on)")
	flags.BoolVar(&config.Notify.AllowPrivate, "webhook-allow-private", false, "let webhooks go to loopback, private and other non-public addresses")
	flags.StringVar(&config.Notify.SMTPURL, "smtp-url", "", "send mail through this `URL`: smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465")
	flags.StringVar(&config.Notify.MailFrom, "mail-from", "", "the sender's `address` (default: quorate@ and the host of --public-url)")
	flags.StringVar(&config.Slack.BotToken, "slack-bot-token", "", "send direct messages in Slack with this bot `token`")
	flags.StringVar(&config.Slack.AppToken, "slack-app-token", "", "take decisions from Slack with this app-level `token`")
	flags.StringVar(&config.Slack.APIURL, "slack-api-url", "https://slack.com/api", "the `URL` of Slack's API")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "serve HTTPS with this PEM certificate `file`")
	flags.StringVar(&config.TLSKey, "tls-key", "", "the PEM key `file` of --tls-cert")
	addOIDCFlags(flags, &config.OIDC)
	flags.StringVar(&logLevel, "log-level", "info", "debug, info, warn or error")
	flags.StringVar(&logFormat, "log-format", "text", "text or json")
	return cmd
}

func addListenFlag(cmd *cobra.Command, config *Config) {
	cmd.Flags().StringVar(&config.Listen, "listen", defaultListen, "the `address` to serve on; port 0 picks a free one")
}

func serve(cmd *cobra.Command, config Config) error {
	tuneGC()
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	s, err := Open(ctx, config)
	if err != nil {
		return err
	}
	var secret string
	if config.AdminToken == "" {
		if secret, err = s.store.FirstToken(ctx); err != nil {
			return errors.Join(fmt.Errorf("cannot create the first token: %w", err), s.close())
		}
	}
	s.printAddresses(out)
	if secret != "" {
		fmt.Fprintf(out, "\nThe admin's token, shown only this once:\n  %s\n", secret)
	}
	return s.Run(ctx)
}

func (s *Server) printAddresses(out io.Writer) {
	fmt.Fprintf(out, "Quorate is serving on %[1]s\n  Console     %[1]s/\n  Playground  %[1]s%[2]s\n  API         %[1]s/graphql\n", s.URL(), playground.Path)
}
