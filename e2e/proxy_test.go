package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"

	"github.com/quorate/quorate/internal/testenv"
	"github.com/quorate/quorate/store/storetest"
)

// A network is the way to a new PostgreSQL database, through a proxy on loopback.
type network struct {
	t     *testing.T
	db    string
	proxy *toxiproxy.Proxy
}

func newNetwork(t *testing.T) network {
	address, err := url.Parse(storetest.Postgres(t))
	must(t, err)
	proxy := toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), "postgres", "127.0.0.1:0", address.Host)
	must(t, proxy.Start())
	t.Cleanup(proxy.Stop)
	// A snag has to read what passes.
	query := address.Query()
	query.Set("sslmode", "disable")
	address.Host, address.RawQuery = proxy.Listen, query.Encode()
	return network{t, address.String(), proxy}
}

// spoil adds a toxic to every connection, "upstream" to the database or "downstream" from it.
func (n network) spoil(direction, toxic string, attributes testenv.Vars) {
	description, err := json.Marshal(testenv.Vars{"stream": direction, "type": toxic, "attributes": attributes})
	must(n.t, err)
	_, err = n.proxy.Toxics.AddToxicJson(bytes.NewReader(description))
	must(n.t, err)
}

func (n network) mend() { n.proxy.Toxics.ResetToxics(context.Background()) }

// A snag is a toxic that lets nothing through from where Text appears. It then
// closes the connection or, with Silent, leaves the far end waiting for the rest.
type snag struct {
	Text   string
	Silent bool
}

func init() { toxics.Register("snag", new(snag)) }

func (s *snag) Pipe(stub *toxics.ToxicStub) {
	for {
		select {
		case <-stub.Interrupt:
			return
		case chunk := <-stub.Input:
			if chunk == nil {
				stub.Close()
				return
			}
			var caught bool
			chunk.Data, _, caught = bytes.Cut(chunk.Data, []byte(s.Text))
			stub.Output <- chunk
			if caught && s.Silent {
				<-stub.Interrupt
				return
			} else if caught {
				stub.Close()
				return
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
