import { expect, test } from "vitest";
import { colleagues, seatsEnough, type Actor, type Workflow } from "./progress";

const token = { scopes: null, expiresAt: null };
const kim: Actor = {
  id: "kim",
  name: "Kim",
  kind: "HUMAN",
  active: true,
  groups: ["ops"],
  identity: null,
  tokens: [token],
};

test.each<[string, Partial<Actor>, boolean]>([
  ["has a token", {}, true],
  ["has single sign-on", { tokens: [], identity: { subject: "1" } }, true],
  ["has no token", { tokens: [] }, false],
  ["has an expired token", { tokens: [{ ...token, expiresAt: "2020-01-01T00:00:00Z" }] }, false],
  ["has a token that cannot decide", { tokens: [{ ...token, scopes: ["REQUEST"] }] }, false],
  ["is inactive", { active: false }, false],
  ["is a service", { kind: "SERVICE" }, false],
  ["is the viewer", { id: "lee" }, false],
  ["is the built-in admin", { id: "admin" }, false],
])("whether someone who %s is a second person", (_, change, counts) => {
  expect(colleagues([{ ...kim, ...change }], "lee", Date.parse("2026-01-01")).length > 0).toBe(counts);
});

test.each([
  ["kim", 1, true],
  ["group:ops", 1, true],
  ["group:everyone", 1, true],
  ["admin", 1, false],
  ["group:legal", 1, false],
  ["group:ops", 2, false],
])("whether a seat for %s can give %i approvals", (holder, people, enough) => {
  const workflow: Workflow = {
    name: "w",
    title: "W",
    viewerCanCreate: true,
    ways: [{ steps: ["review"], people }],
    steps: [{ name: "review", seats: [{ holder, required: true }] }],
  };
  expect(seatsEnough(workflow, [kim])).toBe(enough);
});
