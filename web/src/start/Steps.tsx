import { Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { useFresh } from "../api/fresh";
import { AnyApprovalDocument, StartPeopleDocument, StartWorkDocument, type EventType } from "../api/generated";
import { useGraph } from "../api/hooks";
import { useViewer } from "../auth/viewer";
import "../styles/start.css";
import { SecretDialog } from "../ui/Dialog";
import { ErrorNote } from "../ui/states";
import { useNow } from "../ui/Time";
import { capitalize, listOf, taskPath } from "../ui/words";
import { AddColleague, type NewToken } from "./AddColleague";
import { colleagues, isUnderWay, otherPeople, seatsEnough, type Actor, type Task, type Workflow } from "./progress";

interface Step {
  title: string;
  done: boolean;
  /** What to do, shown while this is the first step that is not done. */
  advice: ReactNode;
}

const workEvents: EventType[] = [
  "WORKFLOW_APPLIED",
  "WORKFLOW_ARCHIVED",
  "STEP_SEAT_CHANGED",
  "TASK_CREATED",
  "TASK_MOVED",
  "TASK_CLOSED",
  "TASK_DELETED",
  "QUORUM_CHANGED",
];

/** The four steps to a first approval. Each is done when the server's state says so, whoever did it and how. */
export default function Steps({ onHide }: { onHide: () => void }) {
  const viewer = useViewer();
  const now = useNow();
  const people = useGraph(StartPeopleDocument, {});
  const work = useGraph(StartWorkDocument, {});
  const [token, setToken] = useState<NewToken>();
  useFresh(StartPeopleDocument, ["ACTOR_CHANGED", "GROUP_CHANGED", "TOKEN_CHANGED"]);
  useFresh(StartWorkDocument, workEvents);
  useFresh(AnyApprovalDocument, ["TASK_CLOSED"]);
  if (!people.data || !work.data) return <ErrorNote error={people.error ?? work.error} quiet />;

  const actors = people.data.actors.nodes;
  const deciders = colleagues(actors, viewer.id, now);
  const workflows = work.data.workflows.nodes.filter(({ viewerCanCreate }) => viewerCanCreate);
  const usable = workflows.find((workflow) => seatsEnough(workflow, deciders));
  const tasks = work.data.tasks.nodes;
  const underWay = tasks.find(isUnderWay);
  const steps: Step[] = [
    {
      title: "Add a second person, with a token",
      done: deciders.length > 0,
      advice: <PersonAdvice person={otherPeople(actors, viewer.id)[0]} onToken={setToken} />,
    },
    {
      title: "Create a workflow in which they approve",
      done: !!usable || !!underWay,
      advice: <WorkflowAdvice lacking={workflows[0]} />,
    },
    { title: "Ask for an approval", done: !!underWay, advice: <TaskAdvice workflow={usable} tasks={tasks} /> },
    { title: "Have it approved", done: false, advice: underWay && <ApprovalAdvice task={underWay} /> },
  ];
  const current = steps.find(({ done }) => !done);

  return (
    <section className="start card padded stack" aria-labelledby="start">
      <div className="row">
        <h2 id="start" className="grow">
          Get your first approval
        </h2>
        <button onClick={onHide}>Hide this guide</button>
      </div>
      <ol className="stack">
        {steps.map((step, index) => (
          <li key={step.title} aria-current={step === current ? "step" : undefined}>
            <span className={`emblem ${step.done ? "good" : step === current ? "accent" : "muted"}`}>
              {step.done ? <Check role="img" aria-label="Done" /> : index + 1}
            </span>
            <div className="grow stack tight">
              <h3>{step.title}</h3>
              {step === current && step.advice}
            </div>
          </li>
        ))}
      </ol>
      {token && (
        <SecretDialog title={`The token of ${token.name}`} secret={token.secret} onClose={() => setToken(undefined)}>
          <p>They sign in with it at {location.origin}. You need it for the last step if you try this alone.</p>
        </SecretDialog>
      )}
    </section>
  );
}

function Advice({ href, action, children }: { href: string; action: string; children: ReactNode }) {
  return (
    <>
      <p>{children}</p>
      <Link href={href} className="button primary">
        {action}
      </Link>
    </>
  );
}

function PersonAdvice({ person, onToken }: { person?: Actor; onToken: (token: NewToken) => void }) {
  return (
    <>
      <p>
        {person
          ? `${person.name} has no token with which to sign in and decide.`
          : "Nobody can approve their own task, so an approval takes two people."}
      </p>
      <AddColleague person={person} onToken={onToken} />
    </>
  );
}

function WorkflowAdvice({ lacking }: { lacking?: Workflow }) {
  return lacking ? (
    <Advice href={`/editor/${lacking.name}`} action="Change its seats">
      “{lacking.title}” does not seat enough people, apart from you, who can sign in. If it chooses its approvers for
      each task, <Link href={`/new/${lacking.name}`}>try it with a task</Link>.
    </Advice>
  ) : (
    <Advice href="/editor" action="Open the editor">
      A workflow says who must approve. The editor starts with one that works as it is: review it and create it.
    </Advice>
  );
}

function TaskAdvice({ workflow, tasks }: { workflow?: Workflow; tasks: Task[] }) {
  const draft = tasks.find(({ viewerCan }) => viewerCan.submit);
  if (draft) {
    return (
      <Advice href={taskPath(draft.id)} action="Open the draft">
        “{draft.title}” is a draft. Nobody is asked until you submit it.
      </Advice>
    );
  }
  const stuck = tasks.find(({ quorum }) => quorum.status === "STUCK");
  return (
    <Advice href={`/new/${workflow?.name ?? ""}`} action="Start a task">
      A task is one request for approval.{" "}
      {stuck && (
        <>
          <Link href={taskPath(stuck.id)}>“{stuck.title}”</Link> is stuck.{" "}
          {capitalize(stuck.quorum.blockers[0]?.message ?? "")}
        </>
      )}
    </Advice>
  );
}

function ApprovalAdvice({ task }: { task: Task }) {
  const viewer = useViewer();
  const names = task.waitingOn.map(({ name }) => name);
  let text = `“${task.title}” waits on ${listOf(names, "or")}, who will find it in their inbox. To try that yourself, open this address in a private window, and sign in with their token.`;
  if (names.length === 0) text = `“${task.title}” waits on nobody's decision now. Its page says what comes next.`;
  if (task.waitingOn.some(({ id }) => id === viewer.id)) text = `“${task.title}” waits on your decision.`;
  return (
    <Advice href={taskPath(task.id)} action="Open the task">
      {text}
    </Advice>
  );
}
