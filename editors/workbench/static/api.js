// Requests to the server, and what the page says when they fail.

/** It tells this tab's edits from another's. */
const tab = crypto.randomUUID();

/** The request has no answer, and the user need not be told again. */
export class Unanswered extends Error {}
addEventListener("unhandledrejection", (event) => event.reason instanceof Unanswered && event.preventDefault());

/** `onLost` is given the reason, or "" once the server answers again. */
export const server = { lost: "", onLost: () => {} };

function setLost(reason) {
  if (server.lost === reason) return;
  server.lost = reason;
  server.onLost(reason);
}

/** The server's answer, which may be `{error}`. */
export async function ask(name, parameters = {}) {
  let response, body;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(parameters) });
    body = await response.text();
  } catch {
    setLost("The workbench has stopped. Start it again, and open the address that it prints.");
    throw new Unanswered();
  }
  if (response.status === 403) {
    setLost("The workbench was started again. Open the new address that it printed.");
    throw new Unanswered();
  }
  setLost("");
  if (!response.ok) return { error: "the workbench failed; its terminal says why" };
  const answer = JSON.parse(body);
  if (answer.isSuperseded) throw new Unanswered();
  return answer;
}

/** Asks about the rules, for one part of the page. Only its latest request is ever answered. */
export function asker() {
  let latest = 0;
  return async (name, parameters) => {
    const own = ++latest;
    const answer = await ask(name, { tab, ...parameters });
    if (own !== latest) throw new Unanswered();
    return answer;
  };
}
