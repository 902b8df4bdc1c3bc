name: announcement
title: Publish an announcement
description: An editor approves the text, and then a worker publishes it, once.
workers: [publisher]
fields:
  slug: {type: string, required: true, description: The name of the page}
steps:
  - name: review
    seats:
      approver: [group:editors]
    gates:
      - to: rework
        need: [{role: approver, change_requests: 1}]
      - to: rejected
        need: [{role: approver, rejections: 1}]
      - to: publish
        need: [{role: approver, approvals: 1}]
  - name: rework
    on_submit: review
  - name: publish
    on_enter:
      - job: {name: publish, lease: 1m, on_failure: failed}
    gates:
      - to: published
  - name: published
    outcome: done
  - name: failed
    outcome: rejected
  - name: rejected
    outcome: rejected
