import type { StartPeopleQuery, StartWorkQuery } from "../api/generated";

export type Actor = StartPeopleQuery["actors"]["nodes"][number];
export type Workflow = StartWorkQuery["workflows"]["nodes"][number];
export type Task = StartWorkQuery["tasks"]["nodes"][number];

/** The account that every server starts with. It belongs to whoever set the server up, so it is no second person. */
const builtInAdmin = "admin";

export function otherPeople(actors: Actor[], viewer: string) {
  return actors.filter(({ id, kind, active }) => id !== viewer && id !== builtInAdmin && kind === "HUMAN" && active);
}

/** The people, apart from the viewer, who can sign in and decide. */
export function colleagues(actors: Actor[], viewer: string, now: number) {
  const canDecide = ({ scopes, expiresAt }: Actor["tokens"][number]) =>
    (!scopes || scopes.includes("DECIDE")) && (!expiresAt || Date.parse(expiresAt) > now);
  return otherPeople(actors, viewer).filter(({ identity, tokens }) => identity !== null || tokens.some(canDecide));
}

/**
 * Whether some way to approval seats as many of these people as it needs. This is an estimate from the step seats:
 * only a task shows whom a workflow assigns or its author invites.
 */
export function seatsEnough({ ways, steps }: Workflow, people: Actor[]) {
  return ways.some((way) => {
    const seats = steps.filter(({ name }) => way.steps.includes(name)).flatMap((step) => step.seats);
    const holders = new Set(seats.filter(({ required }) => required).map(({ holder }) => holder));
    const seated = people.filter(
      ({ id, groups }) => holders.has(id) || ["everyone", ...groups].some((name) => holders.has(`group:${name}`)),
    );
    return seated.length >= way.people;
  });
}

/** Whether a task has been sent for approval, and can get it. */
export function isUnderWay({ quorum }: Task) {
  return quorum.status === "WAITING" || quorum.status === "MET";
}
