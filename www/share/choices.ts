// The Share dialog's form.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { shows } from "../embed/look.js";
import type { Parts } from "../embed/parts.js";
import type { LinkOptions, Theme } from "../generated/unmix.js";
import { type Choices, select, toggles } from "../ui/controls.js";

type Choose = (changes: LinkOptions) => void;

const THEMES: Choices<Theme> = [
  ["auto", "The reader’s own"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export function tick(label: string, isOn: boolean, change: (isOn: boolean) => void): TemplateResult {
  return html`<label class="tick">
    <input type="checkbox" .checked=${live(isOn)} @change=${() => change(!isOn)} /> ${label}
  </label>`;
}

export function choices(options: LinkOptions, parts: Parts, choose: Choose): TemplateResult {
  const typed = (key: "title" | "caption") => (event: Event) =>
    choose({ [key]: (event.target as HTMLInputElement).value || undefined });
  // A lesson belongs to an example's name, which a link does not hold.
  const panels = parts.panels.filter(([id]) => id !== "lesson");
  const setTheme = (theme: Theme) => choose({ theme: theme === "auto" ? undefined : theme });
  return html`
    <div class="row">
      <label class="field"><span>Title</span>
        <input maxlength="200" .value=${options.title ?? ""} @input=${typed("title")} />
      </label>
      ${select("Theme", THEMES, options.theme ?? "auto", setTheme)}
    </div>
    <label class="field"><span>Caption</span>
      <textarea rows="2" maxlength="2000" .value=${options.caption ?? ""} @input=${typed("caption")}></textarea>
    </label>
    ${tick("Run when it comes into view", options.autorun ?? true, (autorun) => choose({ autorun }))}
    ${tick("Exercise: hide the truth until it is revealed", options.exercise ?? false, (exercise) => choose({ exercise }))}
    ${options.exercise ? html`<p class="hint">Until then, the controls that would give it away are hidden too.</p>` : nothing}
    ${picker("Controls", parts.controls, options.controls, (controls) => choose({ controls }))}
    ${picker("Panels", panels, options.panels, (panels) => choose({ panels }))}`;
}

function picker(
  noun: string,
  offered: Choices<string>,
  chosen: string[] | undefined,
  change: (chosen?: string[]) => void,
): TemplateResult {
  const shown = offered.map(([id]) => id).filter((id) => shows(chosen, id));
  // A chosen part may be absent for now, as a what-if panel is while a fit runs.
  const others = (id: string) => (chosen ?? shown).filter((other) => other !== id);
  const label = `${noun} to show`;
  return html`<div class="field share-picker">
    <span>${label}
      <span>
        <button aria-label="All ${noun.toLowerCase()}" @click=${() => change(undefined)}>All</button>
        <button aria-label="None of the ${noun.toLowerCase()}" @click=${() => change([])}>None</button>
      </span>
    </span>
    ${toggles(label, offered, shown, (id, isOn) => change(isOn ? [...others(id), id] : others(id)))}
  </div>`;
}
