import { useState } from "react";
import { AddSeatDocument, type AddSeatInput } from "../api/generated";
import { PersonPicker } from "../people/PersonPicker";
import { DialogButton } from "../ui/Dialog";
import { Checkbox, Field } from "../ui/forms";
import type { Task } from "./load";
import { StepOptions } from "./Manage";
import { helperRoles, useIsAuthor } from "./roles";
import { requireNoWarning, SeatWarning } from "./SeatWarning";

/** A manager may seat anyone anywhere. An author may seat only those whom the workflow lets them invite. */
export function AddSeat({ task, role: suggested }: { task: Task; role?: string | null }) {
  const { manage } = task.viewerCan;
  const author = useIsAuthor(task);
  const invitations = task.workflow.steps.flatMap((step) => step.invitations.map((offer) => ({ step, ...offer })));
  const atThisStep = task.quorum.gates.flatMap((gate) => gate.rules.map((rule) => rule.role));
  const deciding = manage
    ? [...atThisStep, ...task.workflow.roles, "approver", "reviewer"]
    : invitations.filter(() => author).map((offer) => offer.role);
  const roles = [...new Set([...deciding, ...helperRoles])];
  const offersAs = (role: string) => invitations.filter((offer) => offer.role === role);
  const stepsFor = (role: string) =>
    manage ? task.workflow.steps.filter((step) => !step.outcome) : [...new Set(offersAs(role).map(({ step }) => step))];

  function choiceOf(role: string, holder: string) {
    const here = manage ? atThisStep.includes(role) : stepsFor(role).some(({ name }) => name === task.step.name);
    const elsewhere = manage ? "" : (stepsFor(role)[0]?.name ?? "");
    return { role, holder, step: here ? task.step.name : elsewhere, everyStep: false, excuse: false };
  }
  const firstChoice = () => choiceOf(suggested ?? roles[0] ?? "", "");
  const [choice, setChoice] = useState(firstChoice);
  const change = (part: Partial<typeof choice>) => setChoice({ ...choice, ...part });

  const { role, holder, step } = choice;
  const decides = !helperRoles.includes(role);
  const managed = decides && manage;
  const invitable = offersAs(role).flatMap((offer) => (offer.step.name === step ? [offer.from] : []));
  const input: AddSeatInput = {
    taskId: task.id,
    role,
    holder,
    step: decides && step ? step : undefined,
    // Without this, seating someone who was excused would leave them excused.
    required: managed ? !choice.excuse : undefined,
    everyStep: choice.everyStep || undefined,
  };

  return (
    <DialogButton
      label="Add someone"
      title="Add someone to this task"
      confirm="Add"
      onOpen={() => setChoice(firstChoice())}
      onSubmit={async (send, form) => {
        if (managed) await requireNoWarning(send, input, form);
        await send(AddSeatDocument, { input });
      }}
    >
      <Field label="Role">
        <select value={role} onChange={(event) => setChoice(choiceOf(event.target.value, holder))}>
          {roles.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Field label="Who">
        <PersonPicker
          required
          groups={manage || !decides}
          inactive={choice.excuse}
          among={decides && !manage ? invitable : undefined}
          value={holder}
          onChange={(id) => change({ holder: id })}
        />
      </Field>
      {decides && (
        <Field label="At step">
          <select value={step} onChange={(event) => change({ step: event.target.value })}>
            {manage && <option value="">The next that asks for this role</option>}
            <StepOptions steps={stepsFor(role)} />
          </select>
        </Field>
      )}
      {managed && (
        <>
          <Checkbox
            label="At every other step too"
            checked={choice.everyStep}
            onChange={(event) => change({ everyStep: event.target.checked })}
          />
          <Checkbox
            label="Excuse them: their decision is not needed and does not count"
            checked={choice.excuse}
            onChange={(event) => change({ excuse: event.target.checked })}
          />
          <SeatWarning seat={input} canOverrule />
        </>
      )}
    </DialogButton>
  );
}
