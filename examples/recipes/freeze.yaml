name: freeze
roles: [lead]
workers: [deploy-bot]
fields:
  emergency: {type: boolean, default: false}
steps:
  - name: review
    seats: {approver: [group:ops], lead: [group:leads]}
    gates:
      - {to: rework, need: [{role: approver, change_requests: 1}]}
      - {to: rework, need: [{role: lead, change_requests: 1}]}
      - {to: rejected, need: [{role: approver, rejections: 1}]}
      - {to: rejected, need: [{role: lead, rejections: 1}]}
      - to: approved
        if: data.emergency
        need: [{role: approver, approvals: 1}, {role: lead, approvals: 1}]
      - {to: approved, during: deploys, need: [{role: approver, approvals: 1}]}
  - {name: rework, on_submit: review}
  - {name: approved, outcome: approved, on_enter: [{job: deploy}]}
  - {name: rejected, outcome: rejected}
