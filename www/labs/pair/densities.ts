import { html, nothing, type TemplateResult } from "lit";
import type { ModelView, PairView } from "../../generated/unmix.js";
import { shading } from "../../plots/contours.js";
import { figure } from "../../plots/figure.js";
import { cloud, plane } from "../../plots/plane.js";
import { axis, identity } from "./models.js";

/** One stack's density over the data, and samples from it. */
export function densityFigures(view: PairView, model: ModelView): TemplateResult | typeof nothing {
  const { density } = model;
  if (!density) return nothing;
  const { label, color } = identity(view, model);
  const [x, y] = [axis(view, 0), axis(view, 1)];

  const learned = async () =>
    plane(x, y, [await shading(density, color), cloud(...view.points, { opacity: 0.3 })]);
  const samples = () => plane(x, y, [cloud(...density.samples, { color, opacity: 0.7 })]);
  return html`
    ${figure(learned, { caption: "Learned density, over the data.", description: `The density of the ${label} stack.`, height: 200 })}
    ${figure(samples, { caption: "Samples from the flow.", description: `Samples from the ${label} stack.`, height: 170 })}`;
}
