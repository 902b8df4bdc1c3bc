schema: ../../schema.graphqls
operations:
  - operations/*.graphql
generated: generated.go
package: client
optional: pointer
bindings:
  Time:
    type: time.Time
  Cursor:
    type: string
  # Raw, so that numbers keep their digits.
  JSON:
    type: encoding/json.RawMessage
