name: break-glass
requesters: [pager]
workers: [access-bot]
fields:
  engineer: {type: actor, required: true, contributor: true}
  reason: {type: string, required: true, min_length: 10}
steps:
  - name: check
    gates:
      - {to: access, if: '"on-call" in actor(data.engineer).groups'}
      - {to: refused}
  - name: access
    on_enter: [{job: grant}]
    timers: [{after: 1h, to: review}]
  - name: review
    on_enter: [{job: {name: revoke, attempts: 3}}]
    seats: {reviewer: [group:security]}
    require_note: [approve, reject]
    gates:
      - {to: unjustified, need: [{role: reviewer, rejections: 1}, {role: reviewer, change_requests: none}]}
      - {to: justified, need: [{role: reviewer, approvals: 1}, {role: reviewer, rejections: none}]}
    timers: [{after: 1d, every: 1d, remind: true}]
  - {name: justified, outcome: done}
  - {name: unjustified, outcome: rejected}
  - {name: refused, outcome: rejected}
