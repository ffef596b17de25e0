const RETRY_MS = 500;
// The program sends something every second, so this much silence means that the link is dead.
const SILENCE_MS = 5000;
const NEWLINE = 10;

/** The address of one of the program's routes. It is relative, so any port or path prefix works. */
export function address(route, parameters = {}) {
  const url = new URL(route, location.href);
  url.search = new URLSearchParams({ token: "TOKEN", ...parameters });
  return url;
}

/** The WebSocket to the program. It hands each message to its handler, and reconnects if lost. */
export class Connection {
  #listener;
  #socket;
  #watchdog;
  #handled = Promise.resolve();

  constructor(listener) {
    this.#listener = listener;
    this.#open();
  }

  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  #open() {
    const url = address("socket");
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#listener.onOpen();
    socket.onclose = (event) => this.#lose(socket, event.reason);
    socket.onmessage = (event) => {
      this.#watch(socket);
      // One after another, since each picture is drawn over the one before.
      this.#handled = this.#handled
        .then(() => this.#handle(socket, new Uint8Array(event.data)))
        .catch((error) => this.#lose(socket, `${error}.`));
    };
    this.#watch(socket);
  }

  /** A message is a line of words, and then a body. */
  async #handle(socket, bytes) {
    if (socket !== this.#socket) return;
    const end = bytes.indexOf(NEWLINE);
    const [kind, ...words] = new TextDecoder().decode(bytes.subarray(0, end)).split(" ");
    await this.#listener.handlers[kind](bytes.subarray(end + 1), words);
    // The program sends more only as fast as these come back.
    if (socket.readyState === WebSocket.OPEN) socket.send("ack");
  }

  #watch(socket) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#lose(socket), SILENCE_MS);
  }

  async #lose(socket, reason) {
    if (socket !== this.#socket) return;
    this.#socket = undefined;
    socket.onmessage = null;
    socket.close();
    // A picture that is still being drawn must not uncover the screen afterwards.
    this.#handled = this.#handled.then(() =>
      this.#listener.onTrouble(`${reason || "The connection to Lumascope is lost."} Trying again…`),
    );
    if (await isRefused()) {
      this.#listener.onTrouble("Lumascope has been restarted. Open the address that it printed.");
    } else {
      setTimeout(() => this.#open(), RETRY_MS);
    }
  }
}

/** A WebSocket does not say why it failed, but a plain request does. */
async function isRefused() {
  const options = { method: "HEAD", signal: AbortSignal.timeout(SILENCE_MS) };
  const response = await fetch(address("./"), options).catch(() => undefined);
  return response?.status === 403;
}
