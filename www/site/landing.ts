// What stands under the lab on the site's own page.
import { render } from "lit";
import { homeOf } from "../embed/home.js";
import { chooser } from "./chooser.js";
import { shelves } from "./gallery.js";

export function fillLanding(lab: Element): void {
  render(shelves(), document.getElementById("examples") as HTMLElement);
  render(chooser(), document.getElementById("methods") as HTMLElement);

  // The single file has no other pages beside it, so it points at the public ones, if there are any.
  if (document.querySelector("script[data-site][src]")) return;
  const { script } = homeOf(lab);
  for (const link of document.querySelectorAll<HTMLAnchorElement>(
    'a[href="course.html"], a[href="results.html"]',
  )) {
    if (script) link.href = new URL(link.getAttribute("href") as string, script).href;
    else link.closest("li")?.remove();
  }
}
