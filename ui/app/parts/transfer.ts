/**
 * Files to and from the person's computer.
 *
 * @module
 */

/** Rejects with an `AbortError` if the person cancels. */
export function pickFile(accept: string): Promise<File> {
  return new Promise((resolve, reject) => {
    const input = Object.assign(document.createElement("input"), { type: "file", accept });
    input.onchange = () => resolve(input.files![0]);
    input.oncancel = () => reject(new DOMException("No file was chosen", "AbortError"));
    input.click();
  });
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
