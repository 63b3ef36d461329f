// Any figure on the page as a file of its own, with its title, caption and legend.
import { refusal } from "../api/errors.js";
import { Painter } from "./paint.js";
import { svgElement } from "./plane.js";

const MARGIN = 16;
const PNG_SCALE = 3;
/** Some matrices are drawn as tables, each in a box that scrolls. */
const FIGURES = "figure, .panels div:has(> table:only-child):not(figure *, :has(button))";

/** The figures on show in a lab, in the page's order. */
export function figuresIn(root: ParentNode): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(FIGURES)].filter((figure) => figure.checkVisibility());
}

/** The nearest heading above the figure, without its badge. */
export function titleOf(figure: Element): string {
  for (let box = figure.parentElement; box; box = box.parentElement) {
    const heading = [...box.querySelectorAll<HTMLElement>(":scope > :is(h2, h3, h4)")].findLast(
      (one) => one.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const own = [...(heading?.childNodes ?? [])].filter((node) => node instanceof Text);
    if (heading) return tidy(own.map(({ data }) => data).join("")) || tidy(heading.textContent);
  }
  return "Figure";
}

export function descriptionOf(figure: HTMLElement): string {
  const label = figure.ariaLabel ?? figure.querySelector("[aria-label]")?.ariaLabel;
  return label ?? tidy(figure.querySelector("figcaption, caption")?.textContent);
}

function tidy(text?: string | null): string {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/** It is drawn on white, whatever the page's theme. */
export function toSvg(figure: HTMLElement): string {
  const painter = new Painter();
  whileDressed(figure, () => painter.paint(figure));
  const { left, top, right, bottom } = painter.bounds;
  const [x, y] = [Math.floor(left) - MARGIN, Math.floor(top) - MARGIN];
  const [width, height] = [Math.ceil(right) + MARGIN - x, Math.ceil(bottom) + MARGIN - y];
  const [title, description] = [svgElement("title", {}), svgElement("desc", {})];
  [title.textContent, description.textContent] = [titleOf(figure), descriptionOf(figure)];
  const svg = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" }, [
    title,
    description,
    svgElement("rect", { width, height, fill: "white" }),
    svgElement("g", { transform: `translate(${-x} ${-y})` }, painter.shapes),
  ]);
  // A column's name may hold characters that XML forbids.
  return new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");
}

export async function toPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode().catch((cause) => {
    throw refusal("image-blocked", "This page does not allow images from data: addresses. Use SVG.", cause);
  });
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Lends the figure a title, the legend or caption that it shares and the light theme. Nobody sees that. */
function whileDressed(figure: HTMLElement, use: () => void): void {
  const { dataset } = (figure.getRootNode() as ShadowRoot).host as HTMLElement;
  const { theme } = dataset;
  const title = Object.assign(document.createElement("h4"), { textContent: titleOf(figure) });
  title.style.cssText = "margin-bottom: 10px; color: var(--ink); font-size: 15px";
  const key = document.createElement("figcaption");
  key.append(...[...sharedLegends(figure), ...sharedCaption(figure)].map((part) => part.cloneNode(true)));
  try {
    dataset.theme = "light";
    figure.prepend(title);
    figure.append(key);
    use();
  } finally {
    if (theme) dataset.theme = theme;
    else delete dataset.theme;
    title.remove();
    key.remove();
  }
}

/** Those that stand by themselves in its panel, or else one that a `data-one-legend` group shares. */
function sharedLegends(figure: HTMLElement): Element[] {
  const kind = figure.querySelector("svg.graph") ? ".graph-legend" : ".legend";
  if (figure.querySelector(kind)) return [];
  const within = (selector: string) => [...(figure.closest(selector)?.querySelectorAll(kind) ?? [])];
  const free = within(".panel").filter((legend) => !legend.closest("figure"));
  return free.length ? free : within("[data-one-legend]").slice(0, 1);
}

/** A table has no caption of its own, and its panel says which way it runs. */
function sharedCaption(figure: HTMLElement): Element[] {
  const hint = figure.closest(".panel")?.querySelector(":scope > p.hint");
  return hint && !figure.matches("figure") ? [hint] : [];
}
