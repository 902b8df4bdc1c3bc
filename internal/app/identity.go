package app

import (
	"net/http"

	"github.com/spf13/pflag"

	"github.com/quorate/quorate/internal/auth"
	"github.com/quorate/quorate/internal/receipt"
	"github.com/quorate/quorate/web"
)

func addOIDCFlags(flags *pflag.FlagSet, config *auth.OIDCConfig) {
	flags.StringVar(&config.Issuer, "oidc-issuer", "", "accept the tokens of the OpenID Connect provider at this `URL`")
	flags.StringVar(&config.Audience, "oidc-audience", "", "the audience that those tokens must name, usually the client id")
	flags.StringVar(&config.ClientID, "oidc-client-id", "", "the console's client id, if it is not --oidc-audience; its tokens are accepted too")
	flags.StringSliceVar(&config.Scopes, "oidc-scopes", []string{"openid", "profile", "email"}, "the `scopes` that the console asks the provider for")
	flags.StringVar(&config.GroupsClaim, "oidc-groups-claim", "", "the `claim` that lists a person's groups")
	flags.StringSliceVar(&config.Groups, "oidc-group", nil, "a `group` that the claim feeds, as GROUP or GROUP=VALUE; may be repeated")
}

// serveConsole lets the console's pages call the identity provider, whose token
// endpoint is known only once it has answered.
func (s *Server) serveConsole(w http.ResponseWriter, r *http.Request) {
	var endpoints []string
	if s.oidc != nil {
		endpoints = s.oidc.Endpoints(r.Context())
	}
	web.Handler(endpoints...).ServeHTTP(w, r)
}

func (s *Server) serveReceiptKeys(w http.ResponseWriter, r *http.Request) {
	keys, err := s.store.SigningKeys(r.Context())
	if err != nil {
		s.config.Logger.WarnContext(r.Context(), "cannot read the keys of receipts", "error", err)
		http.Error(w, "the database is not available", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	serveJSON(w, receipt.PublicKeys(keys))
}
