/** Calls `open` with a file that is dropped on the target, in place of the browser's navigating to it. */
export function acceptDrops(target: EventTarget, open: (file: File) => void): void {
  target.addEventListener("dragover", (event) => {
    if ((event as DragEvent).dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  target.addEventListener("drop", (event) => {
    const file = (event as DragEvent).dataTransfer?.files[0];
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    open(file);
  });
}
