package notify

import (
	"context"
	"errors"
	"fmt"
	"net/textproto"
	"regexp"
	"time"
)

// This file decides what a mail server's refusal means. The command that was refused does not say
// whose fault it is: Postfix refuses a sender at RCPT, and Microsoft 365 after DATA. So a mail is given
// up only if the reply itself blames the recipient or the content. The operator can correct anything else.

const (
	// pauseAfterSignIn keeps a wrong password from locking the account.
	pauseAfterSignIn = 5 * time.Minute
	// pauseAfterSender keeps a provider from blocking the sender for repeating an error.
	pauseAfterSender = time.Minute

	temporarySignInFailure = 454
	tooLarge               = 552
)

// mailStage is a part of the conversation with a mail server, in words for an error.
type mailStage string

const (
	connecting      mailStage = "connecting and signing in"
	namingSender    mailStage = "MAIL FROM"
	namingRecipient mailStage = "RCPT TO"
	sendingContent  mailStage = "DATA"
)

var (
	// addresses matches the addresses that a reply repeats, so that their words are not taken for the server's.
	addresses = regexp.MustCompile(`\S*@\S*`)
	// The numbers are the enhanced status codes of RFC 3463, and Microsoft's additions to them.
	blamesSender    = regexp.MustCompile(`(?i)^5\.1\.[78]\b|^5\.7\.(57|60)\b|^5\.2\.25\d\b|\bsender\b|SendAsDenied|QuotaExceededException`)
	blamesRecipient = regexp.MustCompile(`(?i)^5\.1\.([12346]|10)\b|InvalidRecipientsException|` +
		`no such (user|recipient|mailbox)|(user|recipient) unknown|unknown (user|recipient)|unrouteable address`)
	// After DATA, these codes are about the sender's own mailbox.
	blamesMailbox = regexp.MustCompile(`^5\.2\.[12]\b`)
	blamesContent = regexp.MustCompile(`(?i)^5\.6\.\d|^5\.3\.4\b|^5\.2\.3\b|content rejected`)
	enhancedCode  = regexp.MustCompile(`^5\.[1-7]\.\d`)
)

// mailFailure returns the outcome of an attempt that failed at a stage.
func mailFailure(ctx context.Context, stage mailStage, err error) outcome {
	if reply, refused := errors.AsType[*textproto.Error](err); refused {
		return judgeRefusal(stage, reply)
	}
	if ctx.Err() != nil {
		return outcome{err: errNoResponse}
	}
	return outcome{err: fmt.Errorf("at %s: %w", stage, err)}
}

func judgeRefusal(stage mailStage, reply *textproto.Error) outcome {
	o := outcome{status: reply.Code, err: fmt.Errorf("at %s, the mail server answered %d %s", stage, reply.Code, reply.Msg)}
	text, permanent := addresses.ReplaceAllString(reply.Msg, ""), reply.Code >= 500
	switch {
	case stage == connecting && (permanent || reply.Code == temporarySignInFailure):
		o.pause, o.signInRefused = pauseAfterSignIn, true
	case !permanent:
	case stage == namingSender || blamesSender.MatchString(text):
		o.pause = pauseAfterSender
	case blamesRecipient.MatchString(text) || blamesContent.MatchString(text):
		o.final = true
	case stage == namingRecipient:
		o.final = blamesMailbox.MatchString(text)
	default:
		o.final = reply.Code == tooLarge && !enhancedCode.MatchString(text)
	}
	return o
}
