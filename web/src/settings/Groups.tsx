import { GroupsDocument, MembersDocument, SetGroupMembersDocument } from "../api/generated";
import { useAll, usePages, type Send } from "../api/hooks";
import { Avatar } from "../ui/Avatar";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf } from "../ui/forms";
import { Loaded, MorePages } from "../ui/states";
import { plural } from "../ui/words";
import { Rows, Section } from "./Section";

async function save(send: Send, name: string, form: FormData) {
  // Saving replaces the members, so a form without the field would empty the group.
  if (!form.has("members")) throw new Error("The members have not loaded yet.");
  const members = textOf(form, "members")
    .split(/[\s,]+/)
    .filter(Boolean);
  return send(SetGroupMembersDocument, { input: { name, members } });
}

async function create(send: Send, form: FormData) {
  const name = textOf(form, "name");
  if ((await send(MembersDocument, { name })).group) throw new Error(`There is already a group called ${name}.`);
  return save(send, name, form);
}

export function Groups() {
  const groups = usePages(GroupsDocument, {}, (result) => result.groups);
  return (
    <Section
      title="Groups"
      about="Workflows seat a group as group:name. A change of members reaches open tasks at once."
      action={
        <DialogButton label="New group" title="New group" className="primary" confirm="Create group" onSubmit={create}>
          <Field label="Name">
            <input name="name" required autoComplete="off" autoCapitalize="none" />
          </Field>
          <MembersField ids={[]} />
        </DialogButton>
      }
    >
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
                <DialogButton
                  label="Edit"
                  title={`Members of ${name}`}
                  confirm="Save"
                  onSubmit={(send, form) => save(send, name, form)}
                >
                  <StoredMembers name={name} />
                </DialogButton>
              </li>
            ))}
          </Rows>
        )}
      </Loaded>
      <MorePages query={groups} />
    </Section>
  );
}

function StoredMembers({ name }: { name: string }) {
  return (
    <Loaded query={useAll(MembersDocument, { name }, (result) => result.group?.members)}>
      {(members) => <MembersField ids={members.map(({ id }) => id)} />}
    </Loaded>
  );
}

function MembersField({ ids }: { ids: string[] }) {
  return (
    <Field label="Members" hint="Actors' ids, one a line.">
      <textarea name="members" rows={6} spellCheck={false} autoCapitalize="none" defaultValue={ids.join("\n")} />
    </Field>
  );
}
