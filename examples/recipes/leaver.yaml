name: leaver
roles: [manager, security]
steps:
  - name: review
    on_enter: [{assign: {role: manager, holder: author.attributes.manager}}]
    seats: {security: [group:security]}
    gates:
      - {to: rework, need: [{role: manager, change_requests: 1}]}
      - {to: rework, need: [{role: security, change_requests: 1}]}
      - {to: rejected, need: [{role: manager, rejections: 1}]}
      - {to: rejected, need: [{role: security, rejections: 1}]}
      - {to: approved, need: [{role: manager, approvals: 1}, {role: security, approvals: 1}]}
  - {name: rework, on_submit: review}
  - {name: approved, outcome: approved}
  - {name: rejected, outcome: rejected}
