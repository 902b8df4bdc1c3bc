name: deploy-gate
title: Deploy to production
description: Two of ops approve, and one can refuse. No answer within a day means no.
requesters: [ci]
proxies: [ci]
fields:
  commit: {type: string, required: true, description: What will be deployed}
steps:
  - name: review
    seats:
      approver: [group:ops]
    gates:
      - to: rework
        need: [{role: approver, change_requests: 1}]
      - to: rejected
        need: [{role: approver, rejections: 1}]
      - to: approved
        need: [{role: approver, approvals: 2}]
    timers:
      - {after: 1d, to: expired}
  - name: rework
    on_submit: review
    timers:
      - {after: 1d, to: expired}
  - name: approved
    outcome: approved
  - name: rejected
    outcome: rejected
  - name: expired
    outcome: expired
