import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const clientId = "quorate-console";

/**
 * An OpenID Connect provider on loopback. It signs in whoever `claims` describes
 * without asking, or refuses when that is null, and insists on PKCE.
 */
export async function startProvider() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const grants = new Map();

  function idToken(nonce) {
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: provider.issuer, aud: clientId, iat: now, exp: now + 600, nonce, ...provider.claims };
    const signed = [{ alg: "RS256", kid: "1" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  function authorize(query) {
    const back = new URL(query.get("redirect_uri"));
    const code = randomUUID();
    grants.set(code, query);
    back.search = new URLSearchParams({
      state: query.get("state"),
      ...(provider.claims ? { code } : { error: "access_denied" }),
    });
    return back.href;
  }

  function exchange(form) {
    const grant = grants.get(form.get("code"));
    grants.delete(form.get("code"));
    const challenge = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    if (grant?.get("code_challenge") !== challenge || grant.get("redirect_uri") !== form.get("redirect_uri")) return;
    return { access_token: "unused", token_type: "Bearer", id_token: idToken(grant.get("nonce")) };
  }

  const server = createServer(async (request, response) => {
    const { issuer } = provider;
    const url = new URL(request.url, issuer);
    if (url.pathname === "/authorize") return response.writeHead(302, { Location: authorize(url.searchParams) }).end();
    const answers = {
      "/.well-known/openid-configuration": () => ({
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
        id_token_signing_alg_values_supported: ["RS256"],
      }),
      "/keys": () => ({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256", use: "sig" }] }),
      "/token": async () => exchange(new URLSearchParams(await text(request))),
    };
    const answer = await answers[url.pathname]?.();
    response.writeHead(answer ? 200 : 400, { "Content-Type": "application/json", "Access-Control-Allow-Origin": "*" });
    response.end(JSON.stringify(answer ?? { error: "invalid_grant" }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const provider = {
    issuer: `http://127.0.0.1:${server.address().port}`,
    claims: null,
    close: () => server.close().closeAllConnections(),
  };
  return provider;
}
