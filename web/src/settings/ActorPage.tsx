import { useFresh } from "../api/fresh";
import { ActorPageDocument } from "../api/generated";
import { useGraph } from "../api/hooks";
import { ScopeNote, useMay } from "../auth/rights";
import { Loaded } from "../ui/states";
import { plural } from "../ui/words";
import { DelegationRows, NewDelegation } from "./Delegations";
import { Reassign } from "./Reassign";
import { Section } from "./Section";

/** What an admin needs when someone leaves: their seats, and their delegations. */
export function ActorPage({ id }: { id: string }) {
  const mayReassign = useMay("administer");
  useFresh(ActorPageDocument); // Too many kinds of event change the count of tasks to follow them.
  return (
    <Loaded query={useGraph(ActorPageDocument, { id })}>
      {({ actor, tasks }) =>
        actor ? (
          <Section
            title={actor.name}
            about={`${actor.id} is on the slate of ${plural(tasks.totalCount, "open task")}.`}
            action={!actor.active && <span className="badge warn">Inactive</span>}
          >
            <ScopeNote needs="administer" />
            {mayReassign && <Reassign from={actor.id} />}
            <div className="section-head">
              <h3 className="grow">Delegations</h3>
              <NewDelegation holder={actor} />
            </div>
            <DelegationRows delegations={actor.delegations} none="They have given and received none." />
          </Section>
        ) : (
          <p className="card none">There is no actor with the id {id}.</p>
        )
      }
    </Loaded>
  );
}
