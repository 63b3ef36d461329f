import { ruleY } from "@observablehq/plot";
import { html, nothing, type TemplateResult } from "lit";
import type { ModelView, PairView } from "../../generated/unmix.js";
import { figure } from "../../plots/figure.js";
import { cloud, plane } from "../../plots/plane.js";
import { courseOf, scatterInWords } from "../../plots/words.js";
import { axis, bands, identity, sides } from "./models.js";

/** One direction's fit with its bands, and its residuals, both against the supposed cause. */
export function equationFigures(view: PairView, model: ModelView): TemplateResult | typeof nothing {
  const { equation } = model;
  if (!equation) return nothing;
  const [cause, effect] = sides(model.cause);
  const { label, color } = identity(view, model);

  const fit = () => {
    const { areas, median } = bands(equation, color);
    const points = cloud(view.points[cause], view.points[effect], { opacity: 0.4 });
    return plane(axis(view, cause), axis(view, effect), [areas, points, median]);
  };
  const residuals = () =>
    plane(axis(view, cause), { label: "residual", domain: [-5, 5] }, [
      ruleY([0], { stroke: "var(--rule)" }),
      cloud(view.points[cause], equation.residuals, { color }),
    ]);
  return html`
    ${figure(fit, { caption: "Median, with 50% and 90% bands.", description: `The fit of ${label}. From left to right its median ${courseOf(equation.bands[2])}.` })}
    ${figure(residuals, {
      caption: "The right direction leaves no pattern.",
      description: `${scatterInWords(view.variables[cause], view.points[cause], `the residual of ${label}`, equation.residuals)} The leftover dependence below measures any pattern.`,
      height: 170,
    })}`;
}
