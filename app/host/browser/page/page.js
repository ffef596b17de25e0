// The program draws the whole viewer. This page shows its frames, and sends input back.

import { Connection } from "./connection.js?token=TOKEN";
import { download, uploadDroppedFiles } from "./files.js?token=TOKEN";
import { forwardKeyboard, forwardMouse } from "./input.js?token=TOKEN";
import { Screen } from "./screen.js?token=TOKEN";

const canvas = document.getElementById("screen");
const keyboard = document.getElementById("keyboard");
const note = document.getElementById("note");
const veil = document.getElementById("veil");

const text = (bytes) => new TextDecoder().decode(bytes);
const screen = new Screen(canvas, reportSize);
let title = document.title;

// What the program can say. Each gets the message's body, and the words after its first.
const handlers = {
  async frame(body, words) {
    await screen.draw(body, words);
    if (!document.hidden) uncover();
  },
  // Exact pixels, for parts of the last frame that came as JPEG.
  detail: (body, words) => screen.draw(body, words),
  title(body) {
    title = text(body);
    if (veil.hidden || document.hidden) document.title = title;
  },
  cursor: (body) => (canvas.style.cursor = text(body)),
  // Not awaited: a browser may first ask the user.
  copy: (body) => void navigator.clipboard?.writeText(text(body)),
  download: (body, [id]) => download(id, text(body)),
  ping() {},
};

const connection = new Connection({ handlers, onOpen: reportSize, onTrouble: cover });
const send = (...words) => connection.send(words.join(" "));

/** Hides a picture, and a verdict in the title, that may be out of date. */
function cover(why) {
  veil.textContent = why;
  veil.hidden = false;
  document.title = "Lumascope";
}

function uncover() {
  if (veil.hidden) return;
  veil.hidden = true;
  document.title = title;
}

/** Shows a line of text, or with none, takes it away. */
function remark(words) {
  note.textContent = words;
  note.hidden = !words;
}

function reportSize() {
  if (document.hidden) send("hidden");
  else send("size", screen.room.width, screen.room.height, devicePixelRatio);
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) cover("Waiting for a new frame…");
  reportSize();
});
// Of several tabs, the one in use sets the frame's size.
addEventListener("focus", reportSize);
addEventListener("pointerdown", () => remark(""));

forwardMouse(canvas, keyboard, send);
forwardKeyboard(keyboard, send);
uploadDroppedFiles(remark);
