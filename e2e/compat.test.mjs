import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { buildSchema, findBreakingChanges, findDangerousChanges, isInputObjectType } from "graphql";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const current = read("../schema.graphqls");

// A changed default changes what an old request means. graphql-js looks only at those of arguments.
function changedInputDefaults(before, after) {
  const defaultIn = (schema, type, field) => JSON.stringify(schema.getType(type.name)?.getFields?.()[field]?.defaultValue);
  return Object.values(before.getTypeMap())
    .filter(isInputObjectType)
    .flatMap((type) =>
      Object.keys(type.getFields())
        .filter((field) => defaultIn(before, type, field) !== defaultIn(after, type, field))
        .map((field) => `${type.name}.${field} has another default.`),
    );
}

function breaks(released, edited) {
  const [before, after] = [buildSchema(released), buildSchema(edited)];
  const defaults = findDangerousChanges(before, after).filter((change) => change.type === "ARG_DEFAULT_VALUE_CHANGE");
  const changes = [...findBreakingChanges(before, after), ...defaults];
  return [...changes.map((change) => change.description), ...changedInputDefaults(before, after)];
}

for (const release of readdirSync(new URL("../compat/testdata", import.meta.url))) {
  test(`the schema keeps the promises of ${release}`, () => {
    assert.deepEqual(breaks(read(`../compat/testdata/${release}/schema.graphqls`), current), []);
  });
}

for (const [change, from, to] of [
  ["a removed field", "  overridden: Boolean!", "  renamed: Boolean!"],
  ["a retyped field", "overridden: Boolean!", "overridden: Int!"],
  ["a field that may now be null", "viewer: Actor!", "viewer: Actor"],
  ["a removed argument", "leaves: ID, ", ""],
  ["a new required argument", "seat(id: ID!", "seat(why: String!, id: ID!"],
  ["a removed enum value", "  ABSTAIN\n", ""],
  ["a new required input", "input SubmitTaskInput {", "input SubmitTaskInput { why: String!"],
  ["an argument's new default", "timeoutSeconds: Int! = 30", "timeoutSeconds: Int! = 5"],
  ["an input's lost default", "max: Int! = 1", "max: Int!"],
]) {
  test(`${change} is caught`, () => assert.notDeepEqual(breaks(current, current.replace(from, to)), []));
}

test("an added field is allowed", () => {
  assert.deepEqual(breaks(current, `${current}\nextend type Task { colour: String }`), []);
});
