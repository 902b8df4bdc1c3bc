import { useState } from "react";
import { useLocation } from "wouter";
import {
  CancelTaskDocument,
  ClearDecisionsDocument,
  DeleteTaskDocument,
  MoveTaskDocument,
  SupersedeDecisionsDocument,
  WorkflowDocument,
} from "../api/generated";
import { useGraph } from "../api/hooks";
import { DialogButton } from "../ui/Dialog";
import { Checkbox, Field, textOf, WorkflowOptions } from "../ui/forms";
import { capitalize, stepTitle } from "../ui/words";
import type { Task } from "./load";
import type { Reading } from "./reading";
import { verdicts } from "./verdicts";
import { LaterDecisions, ReceiptWarning, RunningJobWarning } from "./warnings";

export function StepOptions({ steps }: { steps: { name: string; title: string }[] }) {
  return steps.map(({ name, title }) => (
    <option key={name} value={name}>
      {capitalize(title)}
    </option>
  ));
}

function Reason({ optional }: { optional?: boolean }) {
  return (
    <Field label="Reason" optional={optional} hint="It is recorded with your name.">
      <input name="reason" required={!optional} autoComplete="off" />
    </Field>
  );
}

export function CancelTask({ task }: { task: Task }) {
  return (
    <DialogButton
      label="Cancel task"
      title="Cancel this task"
      confirm="Cancel task"
      danger
      onSubmit={(send, form) =>
        send(CancelTaskDocument, { input: { taskId: task.id, reason: textOf(form, "reason") || null } })
      }
    >
      <p>It closes where it is. Only a manager can open it again.</p>
      <RunningJobWarning task={task} doing="Cancelling" />
      <Reason optional />
    </DialogButton>
  );
}

export function MoveTask({ task, reading }: { task: Task; reading: Reading }) {
  return (
    <DialogButton
      label={task.outcome ? "Reopen" : "Move"}
      title={task.outcome ? "Reopen this task" : "Move this task"}
      confirm="Move task"
      onSubmit={async (send, form) => {
        const { moveTask } = await send(MoveTaskDocument, {
          input: {
            taskId: task.id,
            step: textOf(form, "step"),
            reason: textOf(form, "reason"),
            workflow: textOf(form, "workflow"),
            version: Number(form.get("version")),
            expectedEntryId: textOf(form, "entry"),
          },
        });
        reading.advance(moveTask?.task);
      }}
    >
      <p>
        Moving back stops the decisions from that step on from counting. A move to any step after the start of the
        review can skip approvals, so the task and its next receipt are marked as overridden.
      </p>
      <ReceiptWarning task={task} doing="Reopening" />
      <RunningJobWarning task={task} doing={task.outcome ? "Reopening" : "Moving"} />
      <Destination task={task} />
      <Reason />
    </DialogButton>
  );
}

function Destination({ task }: { task: Task }) {
  const [entryId, setEntryId] = useState(task.entry.id);
  const [name, setName] = useState(task.workflow.name);
  const [upgrade, setUpgrade] = useState(false);
  const newest = useGraph(WorkflowDocument, { name }).data?.workflow;
  const same = name === task.workflow.name;
  const target = same && !upgrade ? task.workflow : newest;
  return (
    <>
      <input type="hidden" name="entry" value={entryId} />
      <input type="hidden" name="version" value={target?.version ?? ""} />
      {entryId !== task.entry.id && (
        <p className="note warn" role="alert">
          <span className="grow">The task has just moved to {capitalize(task.step.title)}.</span>
          <button type="button" onClick={() => setEntryId(task.entry.id)}>
            Move it from there
          </button>
        </p>
      )}
      <Field label="Workflow">
        <select name="workflow" value={name} onChange={(event) => setName(event.target.value)}>
          <WorkflowOptions chosen={name} />
        </select>
      </Field>
      {same && newest && newest.version > task.workflow.version && (
        <Checkbox
          label={`Change from version ${task.workflow.version} to version ${newest.version}`}
          checked={upgrade}
          onChange={(event) => setUpgrade(event.target.checked)}
        />
      )}
      <Field label="To step">
        <select name="step" required key={name}>
          <option value="">Choose…</option>
          <StepOptions steps={target?.steps ?? []} />
        </select>
      </Field>
    </>
  );
}

export function SupersedeDecisions({ task }: { task: Task }) {
  return (
    <DialogButton
      label="Supersede decisions"
      title="Supersede decisions"
      confirm="Supersede"
      onSubmit={(send, form) =>
        send(SupersedeDecisionsDocument, {
          input: {
            taskId: task.id,
            decisionId: form.get("decision") === "all" ? null : textOf(form, "decision"),
            reason: textOf(form, "reason"),
          },
        })
      }
    >
      <p>A superseded decision stops counting and stays in the history.</p>
      <LaterDecisions task={task} />
      <Field label="Decision">
        <select name="decision" required>
          <option value="">Choose…</option>
          {task.decisions.nodes.map(({ id, decider, verdict, step }) => (
            <option key={id} value={id}>
              {decider.name} {verdicts[verdict].past} at {stepTitle(task.workflow, step)}
            </option>
          ))}
          <option value="all">Every active decision</option>
        </select>
      </Field>
      <Reason />
    </DialogButton>
  );
}

export function ClearDecisions({ task }: { task: Task }) {
  return (
    <DialogButton
      label="Clear decisions"
      title="Clear a step's decisions"
      confirm="Clear decisions"
      danger
      onSubmit={(send, form) =>
        send(ClearDecisionsDocument, {
          input: { taskId: task.id, step: textOf(form, "step"), reason: textOf(form, "reason") },
        })
      }
    >
      <p>They are deleted from the task. The event log still shows them, and the task does not move back.</p>
      <LaterDecisions task={task} />
      <Field label="Step">
        <select name="step" defaultValue={task.step.name}>
          <StepOptions steps={task.workflow.steps.filter((step) => !step.outcome)} />
        </select>
      </Field>
      <Reason />
    </DialogButton>
  );
}

export function DeleteTask({ task }: { task: Task }) {
  const [, navigate] = useLocation();
  return (
    <DialogButton
      label="Delete"
      needs="administer"
      title="Delete this task"
      confirm="Delete permanently"
      danger
      onSubmit={(send) => send(DeleteTaskDocument, { input: { taskId: task.id } }).then(() => navigate("/tasks"))}
    >
      <p>This erases the task with its decisions and its history. It cannot be undone.</p>
      <ReceiptWarning task={task} doing="Deleting" />
      <RunningJobWarning task={task} doing="Deleting" />
    </DialogButton>
  );
}
