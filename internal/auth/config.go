package auth

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/quorate/quorate/internal/approval"
)

// OIDCConfig describes single sign-on. Without an Issuer there is none.
type OIDCConfig struct {
	Issuer   string
	Audience string
	// ClientID is the console's, and so the audience of its tokens. Empty for Audience.
	ClientID string
	Scopes   []string // What the console asks for.

	GroupsClaim string
	// Groups are those that the claim feeds, each as GROUP or GROUP=VALUE.
	Groups []string
}

// Check refuses a configuration that is incomplete or unsafe, in one line for an operator.
func (c OIDCConfig) Check() error {
	if c.Issuer == "" {
		if c.Audience != "" || c.ClientID != "" || c.GroupsClaim != "" || len(c.Groups) > 0 {
			return errors.New("the --oidc flags need --oidc-issuer; give the provider's URL")
		}
		return nil
	}
	switch {
	case !isProtected(c.Issuer):
		return fmt.Errorf("--oidc-issuer %q is no https:// URL; plain HTTP will do only on a loopback address", c.Issuer)
	case strings.TrimSpace(c.Audience) == "":
		return errors.New("--oidc-issuer needs --oidc-audience; give the client id that the provider knows Quorate by")
	case (c.GroupsClaim == "") != (len(c.Groups) == 0):
		return errors.New("--oidc-groups-claim and --oidc-group go together; name the claim, and each group that it may feed")
	}
	for _, feed := range c.Groups {
		if group, value := splitFeed(feed); !approval.ValidName(group) || approval.GroupPrefix+group == approval.Everyone || value == "" {
			return fmt.Errorf("--oidc-group %q names no group to feed; write GROUP, or GROUP=VALUE where the claim spells it otherwise", feed)
		}
	}
	return nil
}

// splitFeed returns a fed group, and the value in the claim that makes someone a member.
func splitFeed(feed string) (group, value string) {
	group, value, spelled := strings.Cut(feed, "=")
	if !spelled {
		value = group
	}
	return approval.Normalize(group), strings.TrimSpace(value)
}

// isProtected reports whether the network cannot alter what a URL answers.
func isProtected(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http" && IsLoopbackHost(u.Host))
}

// IsLoopbackHost reports whether a host, with or without a port, is this machine's own.
func IsLoopbackHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
