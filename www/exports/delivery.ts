// Two ways to hand a file over, since a sandboxed frame may block downloads without a word.
import { html, nothing, type TemplateResult } from "lit";

/** A text box with more than this takes too long to lay out. */
const MOST_SHOWN_BYTES = 300_000;

export interface Export {
  name: string;
  blob: Blob;
  /** What to know about it. */
  remark?: string;
}

export function download({ name, blob }: Export): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A picture that can be saved from its menu, and text that can be selected. */
export async function preview(made: Export): Promise<TemplateResult> {
  const { name, blob } = made;
  const picture = blob.type.startsWith("image/")
    ? html`<img class="export-picture" alt=${name} src=${await dataAddress(blob)} />`
    : nothing;
  return html`${picture} ${blob.type === "image/png" ? nothing : await textBox(made)}
    <div class="row"><button @click=${() => download(made)}>Download ${name}</button></div>`;
}

async function textBox({ name, blob }: Export): Promise<TemplateResult> {
  let text = await blob.slice(0, MOST_SHOWN_BYTES).text();
  const isCut = blob.size > MOST_SHOWN_BYTES;
  if (isCut) text = text.slice(0, text.lastIndexOf("\n") + 1 || undefined);
  const selectAll = ({ target }: Event) => (target as HTMLTextAreaElement).select();
  const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
  return html`<textarea class="export-text" aria-label=${name} readonly rows="10" wrap="off" .value=${text} @focus=${selectAll}></textarea>
    ${isCut ? html`<p><b>This is only the first ${megabytes(MOST_SHOWN_BYTES)} of ${megabytes(blob.size)}.</b> Download the file for all of it.</p>` : nothing}`;
}

function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
