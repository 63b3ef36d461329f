// The HTML that goes into a course page.
import { fetchPack } from "../embed/delivery.js";
import { packScript } from "./pack-script.js";

function quoted(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * A frame needs no script, which course systems strip. `data-external` keeps Quarto from inlining it,
 * `data-autoplay` has reveal.js announce its slide, and the link stays where an editor drops the frame.
 */
export function frameSnippet(address: string, title: string, height: number): string {
  const [source, name] = [quoted(address), quoted(title)];
  return `<iframe src="${source}" title="${name}" width="100%" height="${height}" style="border: 0" allow="clipboard-write" loading="lazy" data-external="1" data-autoplay></iframe>
<p><a href="${source}" target="_blank" rel="noopener">Open “${name}” in a new tab</a></p>`;
}

export function scriptSnippet(script: string, fragment: string): string {
  return `<script src="${quoted(script)}" defer></script>
<unmix-lab link="${fragment}"></unmix-lab>`;
}

/** The build wraps the whole bundle in this function, and puts in index.html and the packs' names. */
declare function unmixBundle(): void;
declare const UNMIX_PAGE: string;
declare const UNMIX_PACKS: string[];

/**
 * The single file, opening on a link. It is made from the running script's own source and its packs,
 * so it works from another origin, under a strict policy, and from the single file itself.
 */
export async function demoFile(fragment: string, publicUrl?: string): Promise<string> {
  const home = publicUrl ? ` data-public-url="${quoted(publicUrl)}"` : "";
  const packs = UNMIX_PACKS.map(
    async (name) => `<script>${packScript(name, await fetchPack(name))}</script>`,
  );
  const script = `<script data-site data-link="${fragment}"${home}>(${unmixBundle})()</script>`;
  const scripts = (await Promise.all(packs)).join("") + script;
  return UNMIX_PAGE.replace(/<script src="unmix\.js".*?<\/script>/, () => scripts);
}
