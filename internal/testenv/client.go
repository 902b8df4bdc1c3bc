package testenv

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

var httpClient = &http.Client{Timeout: Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 5 * time.Second}}

// Vars are an operation's variables, or an input object.
type Vars = map[string]any

// Client calls one server with one token. Send is safe on any goroutine. The other methods can fail
// the test, so call them only on the test's goroutine.
type Client struct {
	endpoint *Endpoint
	Token    string // Empty to send none.
	ActAs    string
}

// Client returns a client that presents a token.
func (e *Endpoint) Client(token string) *Client { return &Client{endpoint: e, Token: token} }

// Admin returns a client of the built-in admin.
func (e *Endpoint) Admin() *Client { return e.Client(cmp.Or(e.adminToken, AdminToken)) }

// InSpace returns the server as the holder of a space's admin token sees it.
func (e *Endpoint) InSpace(adminToken string) *Endpoint {
	return &Endpoint{t: e.t, server: cmp.Or(e.server, e), adminToken: adminToken}
}

// As returns the same client, sending Quorate-Act-As.
func (c *Client) As(actor string) *Client { return &Client{c.endpoint, c.Token, actor} }

// On returns the same client, calling another server.
func (c *Client) On(e *Endpoint) *Client { return &Client{e, c.Token, c.ActAs} }

// Response is the reply to an operation.
type Response struct {
	Status int `json:"-"` // The HTTP status code.
	Data   Value
	Errors []Error
}

// Error is one of a response's errors.
type Error struct {
	Message    string
	Path       []any
	Extensions Value
}

// Code is the code of the first error, or "" when there is none.
func (r Response) Code() string {
	if len(r.Errors) == 0 {
		return ""
	}
	return r.Errors[0].Extensions.Text("code")
}

// Send posts an operation. It returns an error only if no reply came, or the reply is not a GraphQL
// response.
func (c *Client) Send(query string, vars Vars) (response Response, err error) {
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	if err != nil {
		return response, err
	}
	request, err := http.NewRequest(http.MethodPost, c.endpoint.URL()+"/graphql", bytes.NewReader(body))
	if err != nil {
		return response, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if c.ActAs != "" {
		request.Header.Set("Quorate-Act-As", c.ActAs)
	}
	reply, err := httpClient.Do(request)
	if err != nil {
		return response, err
	}
	defer reply.Body.Close()
	response.Status = reply.StatusCode
	if err := json.NewDecoder(reply.Body).Decode(&response); err != nil {
		return response, fmt.Errorf("read a reply with status %d: %w", reply.StatusCode, err)
	}
	return response, nil
}

// Try is like Send, but fails the test if no reply comes.
func (c *Client) Try(query string, vars Vars) Response {
	c.endpoint.t.Helper()
	response, err := c.Send(query, vars)
	if err != nil {
		c.endpoint.t.Fatalf("%v\nin %s", err, query)
	}
	return response
}

// Do returns an operation's data, and fails the test on any error.
func (c *Client) Do(query string, vars Vars) Value {
	c.endpoint.t.Helper()
	response := c.Try(query, vars)
	if len(response.Errors) > 0 {
		c.endpoint.t.Fatalf("%v\nin %s\nwith %.500v", response.Errors, query, vars)
	}
	return response.Data
}

// Refused fails the test unless the operation is refused with the code, and returns that error.
func (c *Client) Refused(code, query string, vars Vars) Error {
	c.endpoint.t.Helper()
	response := c.Try(query, vars)
	if response.Code() != code {
		c.endpoint.t.Fatalf("want %s, got %v with data %v\nin %.500s", code, response.Errors, response.Data, query)
	}
	return response.Errors[0]
}
