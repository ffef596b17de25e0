import { address } from "./connection.js?token=TOKEN";

/** Has the browser save a file that the program offers. */
export function download(id, name) {
  const link = document.createElement("a");
  link.href = address("download", { id });
  link.download = name;
  link.click();
}

/** Sends the program the files that are dropped or pasted on the page, for it to open. */
export function uploadDroppedFiles(remark) {
  const take = async (event, { files }) => {
    if (files.length === 0) return;
    event.preventDefault();
    const failures = [];
    for (const file of [...files]) {
      remark(`Sending ${file.name}…`);
      await upload(file).catch((error) => failures.push(`${file.name}: ${error.message}`));
    }
    remark(failures.join(" "));
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}

async function upload(file) {
  const url = address("upload", { name: file.name });
  const response = await fetch(url, { method: "POST", body: file }).catch(() => {
    throw new Error("it could not be sent. Is it a folder, or over 1 GiB?");
  });
  if (!response.ok) throw new Error(await response.text());
}
