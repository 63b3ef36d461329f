import { html, nothing, type TemplateResult } from "lit";
import { isRefusal } from "../api/errors.js";
import type { Desk, Lab } from "../desk/lab.js";
import type { Player, Scene, State } from "../desk/player.js";
import type { LinkOptions, Report } from "../generated/unmix.js";
import { filePicker } from "../ui/controls.js";

const WAITING: Record<State, string> = {
  idle: "Press Run to fit the model, or Step to go a little at a time.",
  running: "Training…",
  paused: "Paused. The verdict comes when training ends.",
  error: "No verdict yet.",
  done: "",
};

interface Remedies {
  desk: Desk;
  openTable(file: File): void;
}

export function errorBox({ error, scene, isStale }: Player, remedies?: Remedies): TemplateResult {
  const code = isRefusal(error) ? error.code : undefined;
  const useCpu = () => remedies?.desk.change({ backend: "cpu" });
  return html`<div class="card error" role="alert">
    <p>${isRefusal(error) ? error.message : `Unmix has hit a bug. ${error}`}</p>
    ${scene && isStale ? html`<p class="hint">The figures below are from the last good run.</p>` : nothing}
    ${code === "no-gpu" ? html`<button @click=${useCpu}>Run on the CPU</button>` : nothing}
    ${code === "table-needed" && remedies ? filePicker("Choose the file, or drop it here", remedies.openTable) : nothing}
  </div>`;
}

export function backendLine({ scene }: Player): TemplateResult {
  const backend = scene?.status.backend;
  const workers = scene?.session.workers ?? 1;
  const name = backend?.kind === "gpu" ? "WebGPU" : `CPU (SIMD${workers > 1 ? `, ${workers} workers` : ""})`;
  return html`<p class="backend hint" data-panel="backend" data-name="CPU or GPU">${backend ? html`<b>${name}</b> ${backend.reason}` : nothing}</p>`;
}

export function verdictCard(
  lab: Lab,
  { state, isStale }: Player,
  scene: Scene | undefined,
  { options, remark }: { options?: LinkOptions; remark?: string },
): TemplateResult {
  const report = isStale && state !== "error" ? undefined : scene?.report;
  const notes = [
    ...(report?.notices.map(({ message }) => message) ?? []),
    remark,
    report && options && !isStale && replayNote(report, options),
  ].filter(Boolean);
  return html`<div class="card verdict" data-panel="verdict" data-name="Verdict" role="status" data-decided=${report ? (report.direction?.decided ?? report.claim !== "undecided") : "pending"}>
    <p class="sentence">${report?.verdict ?? WAITING[state]}</p>
    ${report ? html`<p class="hint">${lab.grounds(report)}</p>` : nothing}
    ${notes.length ? html`<ul class="hint">${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
  </div>`;
}

function replayNote(report: Report, { digest, release, gpu }: LinkOptions): string | undefined {
  if (!digest) return undefined;
  if (digest === report.digest)
    return "Reproduced exactly: these are the numbers that the link was made with.";
  const differs = "The numbers differ from those that the link was made with";
  if (release !== report.release)
    return `${differs}: it comes from release ${release}, and this is ${report.release}.`;
  if (gpu) return `${differs}: it was made on a GPU, and each GPU rounds in its own way.`;
  if (report.backend.kind === "gpu") return `${differs}, because a GPU rounds differently.`;
  return `${differs}, though both are from release ${release} on a CPU. One of the two copies of Unmix may have been changed.`;
}
