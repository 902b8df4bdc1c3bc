import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { hasCode } from "../api/client";
import { FindPersonDocument, GroupNamesDocument, SearchPeopleDocument, type CandidateFragment } from "../api/generated";
import { useAll, useConnection, useGraph } from "../api/hooks";
import { useDebounced } from "../ui/store";

/** Who may be chosen. Without any of these, every active actor may. */
export interface Allowed {
  /** Offers groups too. A group's value is `group:NAME`. */
  groups?: boolean;
  /** Offers only those whom one of these holders covers. A holder is an id or `group:NAME`. */
  among?: string[];
  /** Never offers these, such as the viewer in a choice of their own delegate. */
  except?: string[];
  /** Offers inactive actors too, as a filter on old tasks should. */
  inactive?: boolean;
}

export const isGroup = (holder: string) => holder.startsWith("group:");

/** The API trims and lower-cases every id that it is sent. */
export const asId = (text: string) => text.trim().toLowerCase();

/** Whether a text could be an id. One with a space, a comma or an accent can only be a search. */
export const couldBeId = (text: string) => /^[!-+\--~]*$/.test(text.trim());

const groupCandidate = (id: string): CandidateFragment => ({ id, name: id, email: null, active: true });

const canLookUp = (id: string) => id !== "" && couldBeId(id) && !isGroup(id);

/** Looks up one id, which works even where the directory is private. It is null if nobody has the id. */
export function usePerson(id: string) {
  return useGraph(FindPersonDocument, canLookUp(id) ? { id } : null).data?.actor;
}

/** Whether an actor fits `among` and `except`. */
export function isAllowed({ id, groups }: { id: string; groups: string[] }, { among, except }: Allowed): boolean {
  const holders = [id, "group:everyone", ...groups.map((name) => `group:${name}`)];
  return !except?.includes(id) && (!among || among.some((holder) => holders.includes(holder)));
}

const mostPeople = 8;
const mostGroups = 4;

/** Finds those who match a text and may be chosen. It asks the server only while `wanted` is set. */
export function useCandidates(text: string, allowed: Allowed, wanted: boolean) {
  const { among, except = [], inactive } = allowed;
  const { send } = useConnection();
  const search = useDebounced(text.trim(), 150);
  const variables = { search, among, active: inactive ? null : true, first: Math.min(mostPeople + except.length, 200) };
  const found = useQuery({
    queryKey: [SearchPeopleDocument.toString(), variables],
    enabled: wanted,
    placeholderData: keepPreviousData,
    // Null stands for a private directory.
    queryFn: () =>
      send(SearchPeopleDocument, variables).then(
        ({ actors }) => actors,
        (error: unknown) => {
          if (hasCode(error, "FORBIDDEN")) return null;
          throw error;
        },
      ),
  });
  const listsGroups = allowed.groups && !among && found.data;
  const groups = useAll(GroupNamesDocument, listsGroups ? {} : null, (result) => result.groups);
  const exact = usePerson(asId(search));
  const loading = found.isPlaceholderData || found.isPending || (exact === undefined && canLookUp(asId(search)));

  // Someone whose whole id was typed comes first, however many names contain it.
  const first = exact && (exact.active || inactive) && isAllowed(exact, allowed) ? [exact] : [];
  const others = found.data?.nodes.filter(({ id }) => id !== exact?.id && !except.includes(id)) ?? [];
  const people = [...first, ...others];
  const hasNextPage = (found.data?.totalCount ?? 0) > variables.first;
  const groupIds = among?.filter(isGroup) ?? groups.data?.map(({ name }) => `group:${name}`) ?? [];
  const named = (id: string) => (isGroup(asId(search)) ? id : id.slice("group:".length)).includes(asId(search));
  const matchingGroups = allowed.groups ? groupIds.filter((id) => named(id) && !except.includes(id)) : [];
  return {
    candidates: [...people.slice(0, mostPeople), ...matchingGroups.slice(0, mostGroups).map(groupCandidate)],
    hasMore: hasNextPage || people.length > mostPeople || matchingGroups.length > mostGroups,
    /** Whether the candidates are those for this text, and not for what was typed before. */
    current: search === text.trim() && !loading,
    isPrivate: found.data === null,
    error: found.error,
  };
}
