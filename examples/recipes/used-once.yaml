name: used-once
workers: [group:runners]
fields:
  command: {type: string, required: true, min_length: 1}
steps:
  - name: review
    seats: {approver: [group:ops]}
    gates:
      - {to: rework, need: [{role: approver, change_requests: 1}]}
      - {to: rejected, need: [{role: approver, rejections: 1}]}
      - {to: ready, need: [{role: approver, approvals: 1}]}
  - {name: rework, on_submit: review}
  - name: ready
    on_enter: [{job: {name: run, attempts: 1, on_failure: failed}}]
    gates: [{to: used}]
    timers: [{after: 1h, to: expired}]
  - {name: used, outcome: done}
  - {name: failed, outcome: rejected}
  - {name: rejected, outcome: rejected}
  - {name: expired, outcome: expired}
