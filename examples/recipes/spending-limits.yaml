name: spending-limits
roles: [manager]
fields:
  amount: {type: number, required: true, min: 0.01, decimals: 2}
steps:
  - name: managers
    on_enter:
      - assign:
          role: manager
          holder: chain(author.id, "manager").until(m, m.attributes.limit >= data.amount).map(m, m.id)
    gates:
      - {to: rework, need: [{role: manager, change_requests: 1}]}
      - {to: rejected, need: [{role: manager, rejections: 1}]}
      - {to: approved, need: [{role: manager, approvals: 1, per: seat, in_order: true}]}
  - {name: rework, on_submit: managers}
  - {name: approved, outcome: approved}
  - {name: rejected, outcome: rejected}
