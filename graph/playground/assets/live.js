/* global graphqlWs */
// GraphiQL ends a subscription when its tab is left. Here each one runs in a
// panel under the editor until it is stopped, so that events can be watched
// while other tabs cause them.

const keptEvents = 100;
const stopByTitle = new Map();
let stopPress;

/**
 * GraphiQL unsubscribes in the same way when Stop is pressed and when a tab is left. Call this with
 * the click or key that presses Stop, before GraphiQL handles it, so that it ends the subscription.
 */
export function expectStop(event) {
  stopPress = event;
}

const isStopBeingPressed = () => stopPress !== undefined && stopPress.eventPhase !== Event.NONE;

/** Starts a subscription, and returns an observable of its results for GraphiQL. */
export function subscribe(params, headers, title) {
  stopByTitle.get(title)?.();

  const panel = document.querySelector("#subscription").content.firstElementChild.cloneNode(true);
  const heading = panel.querySelector("span");
  const events = panel.querySelector("ol");
  const setState = (state) => (heading.textContent = `${title}: ${state}`);
  setState("connecting");
  document.querySelector("#live").append(panel);

  let tab; // GraphiQL's observer, for as long as the tab that started this is shown.
  const show = (result) => {
    const item = document.createElement("li");
    item.textContent = JSON.stringify(result.errors ? result : Object.values(result.data)[0], null, 1);
    events.prepend(item);
    events.children[keptEvents]?.remove();
    tab?.next(result);
  };
  const end = () => {
    setState("ended");
    tab?.complete();
  };

  const client = graphqlWs.createClient({
    url: new URL("/graphql", location.href.replace(/^http/, "ws")).href,
    connectionParams: Object.fromEntries(headers),
    // Reconnecting without a cursor would skip events and not say so.
    retryAttempts: 0,
    on: { connected: () => setState("listening") },
  });
  const unsubscribe = client.subscribe(params, {
    next: show,
    complete: end,
    error(cause) {
      show({ errors: Array.isArray(cause) ? cause : [{ message: cause.reason || "The connection was lost." }] });
      end();
    },
  });

  const stop = () => {
    unsubscribe();
    panel.remove();
    stopByTitle.delete(title);
  };
  stopByTitle.set(title, stop);
  panel.querySelector("button").addEventListener("click", stop);

  return {
    subscribe(observer) {
      tab = observer;
      return {
        unsubscribe() {
          tab = undefined;
          if (isStopBeingPressed()) stop();
        },
      };
    },
  };
}
