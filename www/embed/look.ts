// How a lab is shown: the options that a link or an attribute gives, and that outlast edits.
import type { LinkOptions } from "../generated/unmix.js";

export type Look = Pick<
  LinkOptions,
  "embed" | "controls" | "panels" | "title" | "caption" | "theme" | "exercise"
>;

const list = (text: string) => text.split(/[\s,]+/).filter(Boolean);
const flag = (text: string) => text !== "false";

const READERS: Record<string, (text: string) => LinkOptions> = {
  embed: (text) => ({ embed: flag(text) }),
  autorun: (text) => ({ autorun: flag(text) }),
  exercise: (text) => ({ exercise: flag(text) }),
  controls: (text) => ({ controls: list(text) }),
  panels: (text) => ({ panels: list(text) }),
  // An attribute called title would put a tooltip over the whole lab.
  heading: (title) => ({ title }),
  caption: (caption) => ({ caption }),
  theme: (theme) => ({ theme: theme as LinkOptions["theme"] }),
};

export const OPTION_ATTRIBUTES = Object.keys(READERS);

/** The options that an element's attributes set. They win over a link's. */
export function optionsOf(element: Element): LinkOptions {
  const given = Object.entries(READERS).map(([name, read]) => {
    const text = element.getAttribute(name);
    return text === null ? {} : read(text);
  });
  return Object.assign({}, ...given);
}

export function lookOf({ embed, controls, panels, title, caption, theme, exercise }: LinkOptions): Look {
  return { embed, controls, panels, title, caption, theme, exercise };
}

/** Whether a list of controls or panels has this one. With no list, all show. */
export function shows(chosen: string[] | undefined, id: string): boolean {
  return chosen?.includes(id) ?? true;
}
