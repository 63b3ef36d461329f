// A control has a `data-control` id and a panel a `data-panel` id. Links hold these ids, so never rename one.
import type { Look } from "./look.js";

export type PartKind = "control" | "panel";

/** The world's controls that say nothing about its answer. */
const HARMLESS = ["rows", "noise", "sensor-noise", "seed"];
/** These tell the answer without the scene: an example's words, the files, and theory about the true world. */
const SPOILERS = [selector("control", ["example", "export"]), selector("panel", ["lesson", "theory"])].join();

function selector(kind: PartKind, ids?: string[]): string {
  return ids?.map((id) => `[data-${kind}="${CSS.escape(id)}"]`).join(",") ?? `[data-${kind}]`;
}

function hide(selector: string): string {
  return `${selector} { display: none !important }`;
}

/** Hides what is in `scope`, but for the `kept` elements, their contents and what leads to them. */
function keepOnly(scope: string, kept: string): string {
  const one = `:is(${kept})`;
  return hide(`${scope} :not(${one}, ${one} *, :has(${one}), summary, summary *)`);
}

/**
 * The style sheet that leaves only the chosen controls and panels. It keeps by id rather than hides
 * by id, so a part that a later release adds does not turn up in an old embed.
 */
export function partRules(
  { controls: chosen, panels }: Look,
  isConcealed: boolean,
  needsRun: boolean,
): string {
  const controls = chosen && needsRun ? [...chosen, "run"] : chosen;
  const [control, panel] = [selector("control", controls), selector("panel", panels)];
  const harmless = selector("control", HARMLESS);
  const covered = isConcealed ? `:not(${SPOILERS}, .world :not(${harmless}))` : "";
  const showing = `:is(${control}, ${panel})${covered}`;
  return [
    controls && keepOnly(".settings", control),
    controls && hide(`[data-control]:not(:is(${control}))`),
    panels && keepOnly(".panels", panel),
    panels && hide(`[data-panel]:not(:is(${panel}), :has(:is(${panel})))`),
    controls && hide(`:is(.side, .settings, .bar):not(:has(${showing}))`),
    isConcealed && keepOnly(".world", harmless),
    isConcealed && hide(SPOILERS),
  ]
    .filter(Boolean)
    .join("\n");
}

/** Opens the folds among the settings, so that a chosen control is not tucked away in one. */
export function unfoldSettings(root: ParentNode): void {
  for (const fold of root.querySelectorAll<HTMLDetailsElement>(":is(.settings, .world) > details"))
    fold.open = true;
}

/** The ids of what a lab has on its page, hidden or not, with the names that it shows for them. */
export type Parts = Record<"controls" | "panels", [id: string, name: string][]>;

export function partsOf(root: ParentNode): Parts {
  function all(kind: PartKind): [string, string][] {
    const names = new Map<string, string>();
    for (const part of root.querySelectorAll<HTMLElement>(`${selector(kind)}:not([hidden])`)) {
      const id = part.dataset[kind] as string;
      if (!names.has(id)) names.set(id, nameOf(part) || id);
    }
    return [...names];
  }
  return { controls: all("control"), panels: all("panel") };
}

/** Its `data-name`, or else its heading or label, without any value or badge that stands in it. */
function nameOf(part: HTMLElement): string {
  const { childNodes } = part.querySelector("h3, summary, .field > span") ?? part;
  const words = [...childNodes].filter((node) => node instanceof Text).map(({ data }) => data);
  return part.dataset.name ?? words.join("").trim();
}
