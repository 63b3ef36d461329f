import { html, mathml, type TemplateResult } from "lit";

const TOKENS = /"[^"]*"|\p{L}\p{M}*|\d+(?:\.\d+)?|\S/gu;

/**
 * An equation in MathML, which browsers draw themselves. Each letter is a variable, and "quotes" make a
 * word. `_` and `^` lower and raise the next symbol, or a {group}.
 */
export function math(source: string): TemplateResult {
  return html`<math displaystyle="true">${sequence([...(source.match(TOKENS) ?? [])])}</math>`;
}

/** Takes tokens up to the end of their group. */
function sequence(tokens: string[]): TemplateResult[] {
  const parts: TemplateResult[] = [];
  for (let token = tokens.shift(); token && token !== "}"; token = tokens.shift()) {
    if (token === "_") parts.push(mathml`<msub>${parts.pop()}${atom(tokens.shift(), tokens)}</msub>`);
    else if (token === "^") parts.push(mathml`<msup>${parts.pop()}${atom(tokens.shift(), tokens)}</msup>`);
    else parts.push(atom(token, tokens));
  }
  return parts;
}

function atom(token = "", rest: string[]): TemplateResult {
  if (token === "{") return mathml`<mrow>${sequence(rest)}</mrow>`;
  // MathML drops plain spaces at the ends of a word.
  if (token.startsWith('"')) return mathml`<mtext>${token.slice(1, -1).replaceAll(" ", "\u00a0")}</mtext>`;
  if (/\p{L}/u.test(token)) return mathml`<mi>${token}</mi>`;
  if (/\d/.test(token)) return mathml`<mn>${token}</mn>`;
  // Left to themselves, the bars of an absolute value are spaced like a relation.
  if (token === "|") return mathml`<mo stretchy="false" lspace="0" rspace="0">|</mo>`;
  return mathml`<mo stretchy="false">${token}</mo>`;
}
