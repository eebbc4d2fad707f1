import { api, Refusal } from "../net/api";
import { text } from "../text/check";

export interface Finding {
  state: keyof typeof text.state;
  says: string;
}

const PATIENCE_MS = 8000;
const FRAME_BYTES = 8000;

/** Some filters let a socket open and then drop what it carries, so this waits for the server's own answer. */
function roundTrip(): Promise<number> {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/student/socket`);
  return new Promise<number>((resolve, reject) => {
    let sentAt = 0;
    socket.onopen = () => {
      sentAt = performance.now();
      socket.send(new Uint8Array(FRAME_BYTES));
    };
    // A frame with no hello before it is refused, which shows that it arrived.
    socket.onmessage = ({ data }) => String(data).includes("bad_message") && resolve(performance.now() - sentAt);
    socket.onclose = reject;
    setTimeout(reject, PATIENCE_MS);
  }).finally(() => socket.close());
}

/** A browser does not say why a socket failed. An empty write meets the same guard, and does. */
async function cause(): Promise<string> {
  const refusal = await api("POST", "/session", {}).then(undefined, (error: unknown) => Refusal.from(error));
  if (refusal?.code === "forbidden") return text.socket.wrongAddress(refusal.message);
  return refusal?.code === "unavailable" ? text.socket.unreachable : text.socket.blocked;
}

export async function checkSocket(): Promise<Finding> {
  try {
    return { state: "passed", says: text.socket.passed(Math.ceil(await roundTrip())) };
  } catch {
    return { state: "failed", says: await cause() };
  }
}
