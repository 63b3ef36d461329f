import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { multiNodeDesign } from "../../api/designs.js";
import { graphEditor } from "../../desk/design-controls.js";
import type { MultiNode, MultiNodeDesign } from "../../generated/unmix.js";
import { Asker } from "../../ui/asker.js";
import { moveFocus } from "../../ui/keys.js";
import { latentNames } from "../../ui/names.js";
import { Part } from "../../ui/part.js";
import { targetTable } from "./targets.js";
import type { World } from "./types.js";

/** Edits the latent graph and the environment-by-target matrix. It needs no fit, so a refusal leaves it working. */
@customElement("unmix-latent-design")
export class DesignEditor extends Part {
  @property({ attribute: false }) world!: World;
  @property({ attribute: false }) seed = 0;
  @property({ attribute: false }) onEdit!: (change: (world: World) => Partial<MultiNode>) => void;
  #asker = new Asker<MultiNodeDesign & { latents: string[] }>(this);

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("world") && !changed.has("seed")) return;
    const { kind: _, ...settings } = this.world;
    const latents = latentNames(settings.latents);
    this.#asker.ask(async () => ({ ...(await multiNodeDesign(settings, this.seed)), latents }));
  }

  protected override render(): TemplateResult | typeof nothing {
    if (!this.#asker.reply) return nothing;
    const { latents, graph, targets, rank } = this.#asker.reply;
    // What was left to the seed is written out at its first edit.
    const retarget = (change: (latest: string[][]) => string[][]) =>
      this.onEdit((latest) => ({ targets: change(latest.targets ?? targets) }));
    const hits = (name: string) => targets.filter((names) => names.includes(name)).length;
    const leastHit = latents.toSorted((one, other) => hits(one) - hits(other)).slice(0, 1);
    const isDrawn = !this.world.graph && !this.world.targets;
    const isFull = rank === latents.length;
    return html`
      ${graphEditor(latents, graph, (change) => this.onEdit((latest) => ({ graph: change(latest.graph ?? graph) })))}
      <div class="field"><span>Each environment’s targets</span>${targetEditor(latents, targets, retarget)}</div>
      <p class="hint target-rank" role="status">
        <b data-outcome=${isFull ? "right" : "wrong"}>Rank ${rank} of ${latents.length}.</b>
        ${isFull ? "The targets can tell all latents apart." : "The targets cannot tell all latents apart."}
      </p>
      <button @click=${() => retarget((latest) => [...latest, leastHit])}>Add an environment</button>
      <button ?disabled=${isDrawn} @click=${() => this.onEdit(() => ({ graph: undefined, targets: undefined }))}>Let the seed draw graph and targets</button>`;
  }
}

function targetEditor(
  latents: string[],
  targets: string[][],
  retarget: (change: (latest: string[][]) => string[][]) => void,
): TemplateResult {
  const toggle = (row: number, latent: string, isOn: boolean) =>
    retarget((latest) =>
      latest.map((names, at) =>
        at === row ? latents.filter((name) => (name === latent ? isOn : names.includes(name))) : names,
      ),
    );
  // Each row has one tab stop, and the arrow keys move along it.
  const onKey = (event: KeyboardEvent) =>
    moveFocus(event, (event.currentTarget as Element).closest("tr")?.querySelectorAll("button") ?? []);
  const rows = targets.map((names, row) => {
    const label = String(row + 1);
    const cells = latents.map((latent, column) => {
      const isOn = names.includes(latent);
      return html`<button aria-label="Environment ${label} hits ${latent}" aria-pressed=${isOn} tabindex=${column ? -1 : 0}
        @click=${() => toggle(row, latent, !isOn)} @keydown=${onKey}>${isOn ? "●" : ""}</button>`;
    });
    const remove = html`<button class="remove" aria-label="Remove environment ${label}" tabindex="-1"
      @click=${() => retarget((latest) => latest.toSpliced(row, 1))} @keydown=${onKey}>×</button>`;
    return { label, cells: [...cells, remove] };
  });
  return targetTable("Each environment’s targets", latents, rows);
}
