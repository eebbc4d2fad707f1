import type { Address } from "./routes";

/** The server speaks at least every 5 s. */
const SILENCE_MS = 12_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

interface Listener<Incoming> {
  opened?: () => void;
  received: (message: Incoming) => void;
  dropped: () => void;
}

export const openSocket = (address: Address<unknown>) => new WebSocket(location.origin.replace("http", "ws") + address);

/** A WebSocket that notices silence and reconnects until it is closed. */
export class Link<Incoming> {
  #socket?: WebSocket;
  #timer?: number;
  #failures = 0;
  #lastHeard = 0;

  constructor(
    private readonly address: Address<Incoming>,
    private readonly listener: Listener<Incoming>,
  ) {
    this.#connect();
  }

  /** Whether everything sent so far has left the browser. */
  get drained(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN && this.#socket.bufferedAmount === 0;
  }

  /** Nothing is queued while the link is down: each connection starts afresh. */
  send(message: string | Uint8Array<ArrayBuffer>) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  /** The wait is spread at random, so that a whole school does not come back in the same instant. */
  reconnect(withinMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS)) {
    this.close();
    this.#timer = setTimeout(() => this.#connect(), (withinMs * (1 + Math.random())) / 2);
  }

  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #connect() {
    const socket = openSocket(this.address);
    const startedAt = performance.now();
    this.#socket = socket;
    this.#lastHeard = startedAt;
    socket.onopen = () => this.listener.opened?.();
    socket.onclose = () => this.#drop();
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      this.#lastHeard = performance.now();
      if (this.#lastHeard - startedAt > LONGEST_RETRY_MS) this.#failures = 0;
      this.listener.received(JSON.parse(data) as Incoming);
    };
    this.#watch();
  }

  #watch() {
    const left = this.#lastHeard + SILENCE_MS - performance.now();
    if (left > 0) this.#timer = setTimeout(() => this.#watch(), left);
    else this.#drop();
  }

  #drop() {
    this.reconnect();
    this.listener.dropped();
  }
}
