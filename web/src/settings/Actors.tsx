import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { useFresh } from "../api/fresh";
import { ActorsDocument } from "../api/generated";
import { usePages } from "../api/hooks";
import { members } from "../api/json";
import { ScopeNote } from "../auth/rights";
import { useViewer } from "../auth/viewer";
import { Avatar } from "../ui/Avatar";
import { Loaded, MorePages } from "../ui/states";
import { useDebounced } from "../ui/store";
import { enumLabel } from "../ui/words";
import { EditActor, NewActor } from "./ActorForms";
import { ActorPage } from "./ActorPage";
import { Rows, Section } from "./Section";

/** The list of actors or, for an admin, the page of the one that the URL names. */
export function Actors() {
  const { admin } = useViewer();
  const [params] = useSearchParams();
  const id = params.get("actor");
  return admin && id ? <ActorPage key={id} id={id} /> : <ActorList firstSearch={params.get("search") ?? ""} />;
}

function ActorList({ firstSearch }: { firstSearch: string }) {
  const { admin } = useViewer();
  const [search, setSearch] = useState(firstSearch);
  const actors = usePages(ActorsDocument, { search: useDebounced(search, 150) || null }, (result) => result.actors);
  useFresh(ActorsDocument, ["ACTOR_CHANGED", "GROUP_CHANGED"]);
  return (
    <Section title="Actors" about="The people, agents and services that can sign in." action={<NewActor />}>
      <ScopeNote needs="directory" />
      <input
        type="search"
        aria-label="Search actors"
        placeholder="Search actors"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Loaded query={actors}>
        {({ nodes }) => (
          <Rows none="No actor matches.">
            {nodes.map((actor) => (
              <li key={actor.id}>
                <Avatar person={actor} />
                <div className="grow">
                  <strong>
                    {admin ? (
                      <Link href={`/settings/actors?actor=${encodeURIComponent(actor.id)}`}>{actor.name}</Link>
                    ) : (
                      actor.name
                    )}
                  </strong>{" "}
                  <span className="muted">{[actor.id, actor.groups.join(", ")].filter(Boolean).join(" · ")}</span>
                  {members(actor.attributes).size > 0 && (
                    <p className="muted mono attributes">{JSON.stringify(actor.attributes)}</p>
                  )}
                </div>
                {actor.kind !== "HUMAN" && <span className="badge">{enumLabel(actor.kind)}</span>}
                {actor.admin && <span className="badge accent">Admin</span>}
                {actor.auditor && <span className="badge accent">Auditor</span>}
                {!actor.active && <span className="badge warn">Inactive</span>}
                {admin && (
                  <div className="actions">
                    <Link className="button" href={`/settings/tokens?actor=${encodeURIComponent(actor.id)}`}>
                      Tokens
                    </Link>
                    <EditActor actor={actor} />
                  </div>
                )}
              </li>
            ))}
          </Rows>
        )}
      </Loaded>
      <MorePages query={actors} />
    </Section>
  );
}
