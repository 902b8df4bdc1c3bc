/**
 * The file that a new workflow starts from. An author cannot approve their own task, so it seats a colleague beside the
 * viewer. If there is none yet it seats everyone, which includes whoever is added later.
 */
export function starter(viewer: string, colleague?: string) {
  const approvers = colleague ? [viewer, colleague] : ["group:everyone"];
  return `name: my-workflow
title: My workflow
steps:
  - name: draft
    on_submit: review
  - name: review
    seats:
      # Nobody can approve their own task, so seat at least two people.
      approver: [${approvers.map((holder) => JSON.stringify(holder)).join(", ")}]
    gates:
      # The first gate that is met moves the task. "rejections" counts
      # requests for changes too, so the gate that sends back comes first.
      - to: draft
        need: [{role: approver, change_requests: 1}]
      - to: rejected
        need: [{role: approver, rejections: 1}]
      - to: approved
        need: [{role: approver, approvals: 1}]
  - name: approved
    outcome: approved
  - name: rejected
    outcome: rejected
`;
}
