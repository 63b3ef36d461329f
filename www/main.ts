// The site around the lab: it keeps the address and the lab in step.
import { acceptDrops } from "./ui/drop.js";
import { LabElement } from "./ui/lab-element.js";

const lab = document.querySelector("unmix-lab");
if (lab instanceof LabElement) {
  lab.addEventListener("linkchange", () => {
    document.body.classList.toggle("embedded", lab.embedded);
    document.title = `${lab.heading} · Unmix`;
    // Replacing keeps a framed lab out of its host's history.
    history.replaceState(null, "", lab.address);
  });
  addEventListener("hashchange", () => void lab.open(location.hash));
  acceptDrops(document, (file) => void lab.openTable(file));
  void lab.open(location.hash);
}
