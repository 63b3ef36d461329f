// Copies what the page shows into plain SVG, which needs no stylesheet, script or HTML.
import { svgElement } from "./plane.js";

const FONT = ["font-family", "font-size", "font-weight", "font-style"];
const INHERITED = [
  ...FONT,
  ...["fill", "fill-opacity", "fill-rule", "paint-order", "text-anchor", "dominant-baseline", "visibility"],
  ...["", "-width", "-opacity", "-dasharray", "-linecap", "-linejoin"].map((part) => `stroke${part}`),
];
const FOR_THE_PAGE = /^(class|style|color|role|tabindex|aria-.*|data-.*)$/;
const UNPAINTED = "button, details, input, select, style";
const CLEAR = "rgba(0, 0, 0, 0)";

/** Paints elements at their places in the viewport, and keeps the box around all that it has painted. */
export class Painter {
  readonly shapes: SVGElement[] = [];
  readonly bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  #colors = new Map<string, string>();
  #pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  paint(node: Node): void {
    if (node instanceof Text) return void this.#text(node);
    if (!(node instanceof Element) || node.matches(UNPAINTED)) return;
    const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
    // Text for screen readers alone is clipped away.
    if (style.display === "none" || style.clipPath !== "none") return;
    if (node instanceof SVGSVGElement) return void this.#add(this.#drawing(node), box);
    if (node instanceof HTMLCanvasElement) {
      return void this.#add(svgElement("image", { href: node.toDataURL() }), box);
    }
    if (style.backgroundColor !== CLEAR) {
      const radius = style.borderRadius.endsWith("%") ? box.width / 2 : Number.parseFloat(style.borderRadius);
      this.#add(svgElement("rect", { fill: this.#color(style.backgroundColor), rx: radius }), box);
    }
    const rule = Number.parseFloat(style.borderTopWidth);
    if (rule && !Number.parseFloat(style.borderLeftWidth)) {
      const line = svgElement("rect", { fill: this.#color(style.borderTopColor) });
      this.#add(line, new DOMRect(box.x, box.y, box.width, rule));
    }
    for (const child of node.childNodes) this.paint(child);
  }

  #add(shape: SVGElement, box: DOMRect): void {
    for (const side of ["x", "y", "width", "height"] as const) shape.setAttribute(side, box[side].toFixed(1));
    this.#include(shape, box);
  }

  #include(shape: SVGElement, box: DOMRect): void {
    this.shapes.push(shape);
    for (const side of ["left", "top"] as const) this.bounds[side] = Math.min(this.bounds[side], box[side]);
    for (const side of ["right", "bottom"] as const)
      this.bounds[side] = Math.max(this.bounds[side], box[side]);
  }

  #drawing(source: SVGSVGElement): SVGElement {
    const copy = this.#copy(source);
    copy.setAttribute("overflow", "visible");
    return copy;
  }

  #copy(source: SVGElement, inherited?: CSSStyleDeclaration): SVGElement {
    const [copy, style] = [source.cloneNode() as SVGElement, getComputedStyle(source)];
    for (const name of copy.getAttributeNames()) {
      if (FOR_THE_PAGE.test(name) || INHERITED.includes(name)) copy.removeAttribute(name);
    }
    for (const name of INHERITED) {
      const value = style.getPropertyValue(name);
      if (value === inherited?.getPropertyValue(name)) continue;
      copy.setAttribute(name, name === "fill" || name === "stroke" ? this.#color(value) : value);
    }
    if (style.opacity !== "1") copy.setAttribute("opacity", style.opacity);
    for (const child of source.childNodes) {
      if (child instanceof Text && child.data.trim()) copy.append(child.data);
      if (!(child instanceof SVGElement) || child.matches(UNPAINTED)) continue;
      copy.append(this.#copy(child, style));
    }
    if (style.display === "none") copy.setAttribute("display", "none");
    return copy;
  }

  /** SVG cannot wrap text, so each of the browser's lines becomes a text of its own. */
  #text(node: Text): void {
    const [range, lines] = [new Range(), [] as { start: number; end: number; top: number }[]];
    const boxOf = (start: number, end: number) => {
      range.setStart(node, start);
      range.setEnd(node, end);
      return range.getBoundingClientRect();
    };
    for (const { index, 0: letter } of node.data.matchAll(/\S/gu)) {
      const [end, line] = [index + letter.length, lines.at(-1)];
      const { top, height } = boxOf(index, end);
      if (line && top < line.top + height / 2) line.end = end;
      else if (height) lines.push({ start: index, end, top });
    }
    const style = getComputedStyle(node.parentElement as Element);
    const font = Object.fromEntries(FONT.map((name) => [name, style.getPropertyValue(name)]));
    for (const { start, end } of lines) {
      const box = boxOf(start, end);
      const place = { x: box.x.toFixed(1), y: (box.y + 0.8 * box.height).toFixed(1) };
      // The length holds the line in its place when the viewer has another font.
      const length = { textLength: box.width.toFixed(1), lengthAdjust: "spacingAndGlyphs" };
      const text = svgElement("text", { ...font, ...place, ...length, fill: this.#color(style.color) });
      text.textContent = node.data.slice(start, end).replace(/\s+/g, " ");
      this.#include(text, box);
    }
  }

  /** Few editors know the newer colour spaces, so those are turned into RGB. */
  #color(color: string): string {
    if (color === CLEAR) return "none";
    if (/^(rgb|none|url)/.test(color) || !this.#pixel) return color;
    if (!this.#colors.has(color)) {
      this.#pixel.clearRect(0, 0, 1, 1);
      this.#pixel.fillStyle = color;
      this.#pixel.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha = 255] = this.#pixel.getImageData(0, 0, 1, 1).data;
      const channels = `${red}, ${green}, ${blue}`;
      this.#colors.set(
        color,
        alpha < 255 ? `rgba(${channels}, ${(alpha / 255).toFixed(2)})` : `rgb(${channels})`,
      );
    }
    return this.#colors.get(color) as string;
  }
}
