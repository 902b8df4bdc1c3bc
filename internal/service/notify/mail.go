package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/wneessen/go-mail"
	"golang.org/x/net/idna"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/mailing"
)

// mailer sends mail, each over a connection of its own.
type mailer struct {
	host        string
	implicitTLS bool
	options     []mail.Option
	from        *netmail.Address
	publicURL   string
	account     *mailAccount
}

// newMailer returns nil when no mail server is set.
func newMailer(config Config) (*mailer, error) {
	if config.SMTPURL == "" {
		if config.MailFrom != "" {
			return nil, errors.New("--mail-from needs --smtp-url; give both, or neither")
		}
		return nil, nil
	}
	// The parser's own error would show the password.
	malformed := errors.New("--smtp-url is not a valid mail server address; write it as smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465, " +
		"with any special character in the password percent-encoded")
	u, err := url.Parse(config.SMTPURL)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(config.SMTPURL, "?#") {
		return nil, malformed
	}
	usualPort, known := map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme]
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usualPort), 10, 16)
	if !known || err != nil || port == 0 {
		return nil, malformed
	}

	m := &mailer{host: u.Hostname(), implicitTLS: u.Scheme == "smtps", publicURL: config.PublicURL, account: newMailAccount()}
	if m.from, err = netmail.ParseAddress(cmp.Or(config.MailFrom, defaultSender(config.PublicURL))); err != nil {
		return nil, fmt.Errorf("--mail-from %q is not a valid mail address; write it as approvals@example.com or as 'Approvals <approvals@example.com>'", config.MailFrom)
	}
	if m.from.Address, err = withASCIIDomain(m.from.Address); err != nil {
		return nil, fmt.Errorf("--mail-from cannot be used: %w", err)
	}
	policy := mail.TLSOpportunistic
	if u.User == nil && isLoopback(m.host) {
		// A local relay seldom has a certificate for this name, and the connection never leaves the machine.
		m.options = append(m.options, mail.WithTLSConfig(&tls.Config{ServerName: m.host, InsecureSkipVerify: true})) //nolint:gosec // See above.
	}
	if u.User != nil {
		password, _ := u.User.Password()
		policy = mail.TLSMandatory
		m.options = append(m.options, mail.WithUsername(u.User.Username()), mail.WithPassword(password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	}
	if m.implicitTLS {
		m.options = append(m.options, mail.WithSSL())
	}
	m.options = append(m.options, mail.WithTLSPolicy(policy), mail.WithPort(int(port)), mail.WithTimeout(attemptTimeout))
	return m, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// withASCIIDomain writes the international domain of an address in the form that every mail server takes.
func withASCIIDomain(address string) (string, error) {
	at := strings.LastIndex(address, "@") + 1
	if isASCII(address[at:]) {
		return address, nil
	}
	domain, err := idna.Lookup.ToASCII(address[at:])
	if err != nil {
		return "", fmt.Errorf("the address has an invalid international domain: %w", err)
	}
	return address[:at] + domain, nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func defaultSender(publicURL string) string {
	domain := "localhost"
	if u, err := url.Parse(publicURL); err == nil && u.Hostname() != "" && net.ParseIP(u.Hostname()) == nil {
		domain = strings.TrimSuffix(u.Hostname(), ".")
	}
	return "Quorate <quorate@" + domain + ">"
}

// prepare writes a mail. One that is no longer relevant to its recipient counts as delivered.
func (m *mailer) prepare(msg message) sendFunc {
	v := msg.dir.Viewer(approval.As(msg.Recipient), msg.now)
	if v.Actor.MailAddress() == "" || !mailing.ShouldSend(v, msg.Occasion, msg.event, msg.task) {
		return finished(outcome{})
	}
	to, err := withASCIIDomain(v.Actor.MailAddress())
	if err != nil {
		return finished(outcome{err: err, final: true})
	}
	email := m.compose(msg, v, to)
	return func(ctx context.Context) outcome { return m.send(ctx, to, email) }
}

func (m *mailer) compose(msg message, v *approval.Viewer, to string) *mail.Msg {
	subject, body := mailText(msg, v, m.publicURL)
	domain := m.from.Address[strings.LastIndex(m.from.Address, "@")+1:]
	email := mail.NewMsg(mail.WithNoDefaultUserAgent())
	email.SetAddrHeaderFromMailAddress(mail.HeaderFrom, m.from)
	email.SetAddrHeaderFromMailAddress(mail.HeaderTo, &netmail.Address{Address: to})
	// A title that looks like an encoded word would be decoded by the reader, into anything.
	email.Subject(strings.ReplaceAll(subject, "=?", "= ?"))
	// A repeated mail has the same id, and a task's mails make one thread.
	email.SetMessageIDWithValue(msg.ID + "@" + domain)
	email.SetGenHeader(mail.HeaderReferences, "<"+msg.task.ID+"@"+domain+">")
	email.SetGenHeader("Auto-Submitted", "auto-generated")
	email.SetBodyString(mail.TypeTextPlain, body)
	return email
}
