name: code-owners
roles: [owner]
requesters: [ci]
proxies: [ci]
fields:
  paths: {type: list, required: true, min_length: 1, of: {type: string}}
steps:
  - name: review
    on_enter:
      - assign:
          role: owner
          holder: >-
            data.paths.map(path,
              path.startsWith("billing/") ? "group:acme/payments" :
              path.startsWith("infra/") ? "group:acme/platform" :
              "group:acme/maintainers")
    gates:
      - {to: rework, need: [{role: owner, change_requests: 1}]}
      - {to: rejected, need: [{role: owner, rejections: 1}]}
      - {to: approved, need: [{role: owner, approvals: 1, per: seat}]}
  - {name: rework, on_submit: review}
  - {name: approved, outcome: approved}
  - {name: rejected, outcome: rejected}
