package notify

import (
	"errors"
	"fmt"
	"net"
	"testing"
)

func TestErrorsForCustomersNameNoAddress(t *testing.T) {
	own := &net.TCPAddr{IP: net.IPv4(10, 0, 0, 5), Port: 4000}
	reset := &net.OpError{Op: "read", Net: "tcp", Source: own, Addr: own, Err: errors.New("connection reset by peer")}
	for err, want := range map[error]string{
		reset: "connection reset by peer",
		fmt.Errorf("connection broken: %w", reset):                                          "connection reset by peer",
		&net.OpError{Op: "dial", Err: &net.DNSError{Name: "a.test", Server: "10.0.0.2:53"}}: "cannot find the address of a.test",
		&net.OpError{Op: "remote error", Err: errors.New("tls: bad certificate")}:           "remote error: tls: bad certificate",
	} {
		if got := withoutAddresses(err).Error(); got != want {
			t.Errorf("%q became %q, want %q", err, got, want)
		}
	}
}
