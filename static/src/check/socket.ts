import { api, Refusal } from "../net/api";
import { openSocket } from "../net/link";
import { address } from "../net/routes";
import { text } from "../text/check";

export interface Finding {
  state: keyof typeof text.state;
  says: string;
}

const ANSWER_TIMEOUT_MS = 8000;
const FRAME_BYTES = 8000;

/** Some filters let a socket open and then drop what it carries, so this waits for the server's own answer. */
function roundTrip(): Promise<number> {
  const socket = openSocket(address("/student/socket"));
  return new Promise<number>((resolve, reject) => {
    let sentAt = 0;
    socket.onopen = () => {
      sentAt = performance.now();
      socket.send(new Uint8Array(FRAME_BYTES));
    };
    // A frame with no hello before it is refused, which shows that it arrived.
    socket.onmessage = ({ data }) => String(data).includes("bad_message") && resolve(performance.now() - sentAt);
    socket.onclose = reject;
    setTimeout(reject, ANSWER_TIMEOUT_MS);
  }).finally(() => socket.close());
}

/** A browser does not say why a socket failed. An empty write meets the same guard, and does. */
async function cause(): Promise<string> {
  // @ts-expect-error With a whole body, this would count as an attempt to sign in.
  const write = api("POST", "/session", { body: {} });
  const refusal = await write.then(() => undefined).catch((error: unknown) => Refusal.from(error));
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
