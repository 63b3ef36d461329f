// The HTML that goes into a course page.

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

/** The build wraps the whole bundle in this function, and puts in the text of index.html. */
declare function unmixBundle(): void;
declare const UNMIX_PAGE: string;

/**
 * The single file, opening on a link. It is made from the running script's own source, so it needs no
 * request: it works from another origin, under a strict policy, and from the single file itself.
 */
export function demoFile(fragment: string, publicUrl?: string): string {
  const home = publicUrl ? ` data-public-url="${quoted(publicUrl)}"` : "";
  const script = `<script data-site data-link="${fragment}"${home}>(${unmixBundle})()</script>`;
  return UNMIX_PAGE.replace(/<script src="unmix\.js".*?<\/script>/, () => script);
}
