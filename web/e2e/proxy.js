import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";

/** What a proxy can do with a request for a websocket. `open` passes the request on, and returns that connection. */
const upgrades = {
  pass: (client, open) => client.pipe(open()).pipe(client),
  refuse: (client) => client.end("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n"),
  hang: () => {},
  // The server's acceptance gets through, and nothing after it.
  silence: (client, open) => open().once("data", (acceptance) => client.write(acceptance)),
};

/**
 * Starts an HTTP/1.1 proxy in front of a server. It holds each reply until that is complete, so server-sent events
 * cannot pass either. `setWebsockets` names one of `upgrades`, and cuts the websockets that are open.
 */
export async function startProxy(origin, websockets) {
  const { hostname, port } = new URL(origin);
  const sockets = new Set();
  function track(socket) {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  }

  const proxy = createServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const forwarded = request({ hostname, port, method, path, headers }, async (reply) => {
      const body = Buffer.concat(await reply.toArray());
      outgoing.writeHead(reply.statusCode, reply.headers).end(body);
    });
    incoming.pipe(forwarded.on("error", () => outgoing.writeHead(502).end()));
  });
  proxy.on("upgrade", (incoming, client) => {
    upgrades[websockets](track(client), () => {
      const upstream = track(connect(port, hostname));
      const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
      return upstream;
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    origin: `http://127.0.0.1:${proxy.address().port}`,
    setWebsockets(next) {
      websockets = next;
      cut();
    },
    close() {
      cut();
      proxy.close().closeAllConnections();
    },
  };
}
