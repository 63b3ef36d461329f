// The ways in which a table gets into a lab: dropped, picked, pasted, or chosen from the examples.
import { html, nothing, type TemplateResult } from "lit";
import type { Desk } from "../desk/lab.js";
import type { TableUse } from "../desk/table-use.js";
import { type Choices, filePicker } from "../ui/controls.js";

type Open = (file: File) => void;

/** Calls `open` with a file that is dropped on the target, or with a file or cells that are pasted there. */
export function acceptTables(target: EventTarget, open: Open): void {
  target.addEventListener("dragover", (event) => {
    if ((event as DragEvent).dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  target.addEventListener("drop", (event) => take(event, (event as DragEvent).dataTransfer?.files[0], open));
  target.addEventListener("paste", (event) => {
    const isTyping = (event.composedPath()[0] as Element).matches?.("input:read-write, textarea:not(.paste)");
    const clipboard = isTyping ? null : (event as ClipboardEvent).clipboardData;
    // A spreadsheet offers a picture of its cells too, so text comes first.
    take(event, pasted(clipboard?.getData("text/plain") ?? "") ?? clipboard?.files[0], open);
  });
}

function take(event: Event, file: File | undefined, open: Open): void {
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  open(file);
}

/** One line of text is no table. */
function pasted(text: string): File | undefined {
  return /[\r\n]/.test(text.trim()) ? new File([text], "pasted table") : undefined;
}

export function tableIntake({ examples = [] }: TableUse, open: Open): TemplateResult {
  const onTyped = ({ target }: Event) => {
    const box = target as HTMLTextAreaElement;
    const file = pasted(box.value);
    if (file) open(file);
  };
  const buttons = examples.map(
    ([{ title, file }]) => html`<button @click=${() => open(file)}>${title}</button>`,
  );
  return html`<div class="field">
      ${filePicker("Drop a CSV file here, or choose one", open)}
      <textarea class="paste" rows="1" aria-label="Paste cells here" placeholder="Or paste cells here" @change=${onTyped}></textarea>
    </div>
    ${
      buttons.length
        ? html`<div class="field"><span>Real tables</span><div class="toggles" role="group" aria-label="Real tables">${buttons}</div></div>`
        : nothing
    }`;
}

/** For a lab's list of data: the table that its experiment names, or else the one that is open. */
export function tableChoice({ experiment: { data }, table }: Desk): Choices<"csv"> {
  const name = data.kind === "csv" ? data.name : table?.file.name;
  return name == null ? [] : [["csv", name]];
}
