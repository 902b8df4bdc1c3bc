import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { BallotsInEntryDocument, type Verdict } from "../api/generated";
import { useConnection } from "../api/hooks";
import { verdicts } from "../task/verdicts";
import { Field, textOf } from "../ui/forms";
import { useKeys } from "../ui/keys";
import { Loaded } from "../ui/states";
import { plural } from "../ui/words";
import { decide, isFinal, planFor, readBallots, type Plan, type Result } from "./batch";
import { PlannedRow, ResultRow } from "./BatchRows";
import type { Batch, Selection } from "./selection";

interface Props {
  batch: Batch;
  selection: Selection;
  onClose: () => void;
}

/** What the viewer has confirmed. Nothing that happens afterwards changes it. */
interface Confirmed {
  verdict: Verdict;
  plans: Plan[];
  note: string;
}

const takeFocus = (heading: HTMLElement | null) => heading?.focus();

const command = (verdict: Verdict, count: number) =>
  `${verdicts[verdict].verb}${verdict === "REQUEST_CHANGES" ? " to" : ""} ${plural(count, "task")}`;

/** Shows what one verdict would do to each selected task, gives it when the viewer confirms, and shows each result. */
export default function DecideTogether({ batch, selection, onClose }: Props) {
  const [confirmed, setConfirmed] = useState<Confirmed>();
  if (!confirmed) return <Review batch={batch} onConfirm={setConfirmed} onClose={onClose} />;
  return <Results confirmed={confirmed} selection={selection} onClose={onClose} />;
}

function Review({ batch, onConfirm, onClose }: Omit<Props, "selection"> & { onConfirm: (what: Confirmed) => void }) {
  const { verdict, tasks } = batch;
  const { send } = useConnection();
  const [chosen, setChosen] = useState(new Map<string, string>());
  const asked = useQuery({
    queryKey: [BallotsInEntryDocument.toString(), tasks.map(({ entry }) => entry.id)],
    gcTime: 0,
    queryFn: () => readBallots(send, tasks),
  });
  useKeys({ Escape: onClose });

  const plans = tasks.map((task) => planFor(task, asked.data?.get(task.entry.id), verdict, chosen.get(task.id)));
  const ready = plans.flatMap((plan) => plan.ready ?? []);
  const final = ready.filter(({ effect }) => isFinal(effect));
  const closes = final.every(({ effect }) => effect.kind === "CLOSES") ? "closes" : "may close";
  const needingNote = ready.filter(({ needsNote }) => needsNote).length;
  return (
    <form
      className="batch stack"
      aria-label="Decide together"
      onSubmit={(event) => {
        event.preventDefault();
        onConfirm({ verdict, plans, note: textOf(new FormData(event.currentTarget), "note") });
      }}
    >
      <h2 ref={takeFocus} tabIndex={-1}>
        {command(verdict, tasks.length)}?
      </h2>
      <Loaded query={asked}>
        {() => (
          <>
            <ul className="card">
              {plans.map((plan) => (
                <PlannedRow
                  key={plan.task.id}
                  plan={plan}
                  onChoose={(key) => setChosen(new Map(chosen).set(plan.task.id, key))}
                />
              ))}
            </ul>
            <Field
              label="Note"
              optional={needingNote === 0}
              hint={`It goes with each decision.${needingNote > 0 ? ` It is required for ${plural(needingNote, "task")}.` : ""}`}
            >
              <input name="note" autoComplete="off" maxLength={2000} required={needingNote > 0} pattern=".*\S.*" />
            </Field>
            {ready.length < plans.length && <p>{plural(plans.length - ready.length, "task")} will be left out.</p>}
            {final.length > 0 && (
              <p className="note warn">
                <TriangleAlert />
                This {closes} {plural(final.length, "task")}. Only a manager can reopen a closed task.
              </p>
            )}
          </>
        )}
      </Loaded>
      <div className="actions">
        <button type="button" onClick={onClose}>
          Back
        </button>
        <button className={verdict === "REJECT" ? "danger" : "primary"} disabled={ready.length === 0}>
          {command(verdict, asked.data ? ready.length : tasks.length)}
        </button>
      </div>
    </form>
  );
}

/** Sends the confirmed decisions one after another. It stops when the page is left, or when one gets no reply. */
function useSending({ verdict, plans, note }: Confirmed) {
  const { send, refresh } = useConnection();
  const [results, setResults] = useState(new Map<string, Result>());
  const [round, setRound] = useState(0);
  const [busy, setBusy] = useState(true);
  const settled = useRef(new Set<string>());
  const running = useRef<AbortController>(null);

  useEffect(() => {
    const controller = (running.current = new AbortController());
    async function sendRest() {
      for (const { task, ready } of plans) {
        if (controller.signal.aborted) break;
        if (!ready || settled.current.has(task.id)) continue;
        const { role, seat, onBehalfOf } = ready.ballot;
        const place = { entryId: task.entry.id, role, seatId: seat.id, onBehalfOf: onBehalfOf?.id };
        const result = await decide(send, { ...place, verdict, note: note || null });
        setResults((earlier) => new Map(earlier).set(task.id, result));
        if (result.state === "unknown") break;
        settled.current.add(task.id);
      }
      if (running.current === controller) setBusy(false);
      void refresh();
    }
    void sendRest();
    return () => controller.abort();
  }, [send, refresh, verdict, plans, note, round]);

  function resume() {
    setBusy(true);
    setRound(round + 1);
  }
  return { results, busy, resume, stop: () => running.current?.abort() };
}

function Results({ confirmed, selection, onClose }: Omit<Props, "batch"> & { confirmed: Confirmed }) {
  const { verdict, plans } = confirmed;
  const { results, busy, resume, stop } = useSending(confirmed);
  const stateOf = ({ task }: Plan) => results.get(task.id)?.state;
  const recorded = plans.filter((plan) => stateOf(plan) === "recorded");
  const others = plans.filter((plan) => stateOf(plan) !== "recorded");
  const canResume = others.some((plan) => plan.ready && stateOf(plan) !== "refused");

  function close() {
    selection.set(
      recorded.map(({ task }) => task),
      false,
    );
    onClose();
  }
  useKeys({ Escape: busy ? stop : close });

  return (
    <section className="batch stack" aria-label="Results">
      <div className="row">
        <h2 className="grow" ref={takeFocus} tabIndex={-1} aria-live="polite" aria-busy={busy}>
          You {verdicts[verdict].past}
          {verdict === "REQUEST_CHANGES" && " to"} {recorded.length} of {plural(plans.length, "task")}
          {busy && " so far"}
        </h2>
        {busy && <button onClick={stop}>Stop</button>}
        {!busy && canResume && <button onClick={resume}>Send the rest</button>}
        {!busy && (
          <button className="primary" onClick={close}>
            Back to the inbox
          </button>
        )}
      </div>
      <ul className="card">
        {/* At the end, those that still need attention come first. */}
        {(busy ? plans : [...others, ...recorded]).map((plan) => (
          <ResultRow key={plan.task.id} plan={plan} result={results.get(plan.task.id)} busy={busy} />
        ))}
      </ul>
    </section>
  );
}
