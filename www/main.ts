// The site around the lab: it keeps the address and the lab in step.
import { gallery } from "./api/presets.js";
import { LabElement } from "./frame/lab-element.js";
import { nextTask } from "./plots/figure.js";
import { EXAMPLE } from "./site/gallery.js";
import { fillLanding } from "./site/landing.js";
import { acceptTables } from "./tables/intake.js";

const lab = document.querySelector("unmix-lab");
if (lab instanceof LabElement) {
  lab.addEventListener("linkchange", () => {
    document.body.classList.toggle("embedded", lab.embedded);
    document.title = `${lab.heading} · Unmix`;
    // Replacing keeps a framed lab out of its host's history.
    history.replaceState(null, "", lab.address);
  });
  addEventListener("hashchange", () => follow(lab, true));
  acceptTables(document, (file) => void lab.openTable(file));
  // It is below the fold, so it gets a task of its own, unless the browser is about to scroll there.
  if (document.getElementById(location.hash.slice(1))) fillLanding(lab);
  else void nextTask().then(() => fillLanding(lab));
  follow(lab, false);
}

/** The fragment is a link, an example's name, or a section of this page. */
function follow(lab: LabElement, hasOpened: boolean): void {
  const { hash } = location;
  const preset = gallery.find(({ name }) => hash === EXAMPLE + name);
  if (preset) {
    void lab.openPreset(preset.name);
    if (!hasOpened) return;
    document.querySelector("main")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  } else if (!document.getElementById(hash.slice(1))) void lab.open(hash);
  // The browser has scrolled to the section, and the address goes back to holding the experiment.
  else if (hasOpened) history.replaceState(null, "", lab.address);
  else void lab.open();
}
