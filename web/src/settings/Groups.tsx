import { useFresh } from "../api/fresh";
import { ChangeGroupMembersDocument, DeleteGroupDocument, GroupsDocument, MembersDocument } from "../api/generated";
import { usePages, type Send } from "../api/hooks";
import { ScopeNote } from "../auth/rights";
import { PeoplePicker } from "../people/PeoplePicker";
import { Avatar } from "../ui/Avatar";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf, textsOf } from "../ui/forms";
import { Loaded, MorePages } from "../ui/states";
import { plural } from "../ui/words";
import { MemberFields } from "./MemberFields";
import { Rows, Section } from "./Section";

/** Sends only who was added and removed in the form, so that it undoes nobody else's change. */
function save(send: Send, name: string, form: FormData) {
  return send(ChangeGroupMembersDocument, {
    input: { name, add: textsOf(form, "add"), remove: textsOf(form, "remove") },
  });
}

async function create(send: Send, form: FormData) {
  const name = textOf(form, "name");
  if ((await send(MembersDocument, { name })).group) throw new Error(`There is already a group called ${name}.`);
  return save(send, name, form);
}

export function Groups() {
  const groups = usePages(GroupsDocument, {}, (result) => result.groups);
  useFresh(GroupsDocument, ["GROUP_CHANGED", "ACTOR_CHANGED"]);
  return (
    <Section
      title="Groups"
      about="Workflows seat a group as group:name. A change of members reaches open tasks at once."
      action={
        <DialogButton
          label="New group"
          title="New group"
          className="primary"
          confirm="Create group"
          needs="directory"
          onSubmit={create}
        >
          <Field label="Name">
            <input name="name" required autoComplete="off" autoCapitalize="none" />
          </Field>
          <Field label="Members" optional>
            <PeoplePicker name="add" />
          </Field>
        </DialogButton>
      }
    >
      <ScopeNote needs="directory" />
      <Loaded query={groups}>
        {({ nodes }) => (
          <Rows none="No groups.">
            {nodes.map(({ name, members }) => (
              <li key={name}>
                <Avatar person={{ id: `group:${name}`, name }} />
                <div className="grow">
                  <strong>{name}</strong>{" "}
                  <span className="muted">
                    {members.nodes.map((member) => member.name).join(", ")}
                    {members.totalCount > members.nodes.length && ", …"}
                  </span>
                </div>
                <span className="badge">{plural(members.totalCount, "member")}</span>
                <div className="actions">
                  <DialogButton
                    label="Edit"
                    title={`Members of ${name}`}
                    confirm="Save"
                    needs="directory"
                    onSubmit={(send, form) => save(send, name, form)}
                  >
                    <MemberFields group={name} />
                  </DialogButton>
                  <DialogButton
                    label="Delete"
                    title={`Delete ${name}`}
                    confirm="Delete group"
                    needs="directory"
                    danger
                    onSubmit={(send) => send(DeleteGroupDocument, { input: { name } })}
                  >
                    <p>
                      Only a group without members can be deleted. Workflows that name it treat it as an empty group.
                    </p>
                  </DialogButton>
                </div>
              </li>
            ))}
          </Rows>
        )}
      </Loaded>
      <MorePages query={groups} />
    </Section>
  );
}
