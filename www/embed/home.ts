// Where this copy of Unmix lives. Read while the script loads, since `currentScript` is gone afterwards.

/** From the environment variable of that name, at build time. */
declare const UNMIX_PUBLIC_URL: string;

export const script = document.currentScript as HTMLScriptElement | null;

/** Whether the page is Unmix's own, rather than a host's. */
export const isSite = script?.hasAttribute("data-site") ?? false;

export interface Home {
  /** The page that opens links, without a fragment. */
  page: string;
  /** The script that defines `<unmix-lab>`. The single file has none. */
  script?: string;
  /** Whether other computers can reach it. */
  isPublic: boolean;
}

/** The address that a lab's links point at: its attribute, else the build's, else wherever the script came from. */
export function homeOf(lab: Element): Home {
  const given = lab.getAttribute("public-url") || script?.dataset.publicUrl || UNMIX_PUBLIC_URL;
  const page = siteAt(given) ?? (!isSite && script?.src ? new URL(".", script.src) : new URL(location.href));
  page.hash = "";
  const isServed = page.protocol.startsWith("http");
  const hasScript = isServed && Boolean(siteAt(given) ?? script?.src);
  return {
    page: page.href,
    script: hasScript ? new URL("unmix.js", page).href : undefined,
    isPublic: isServed && !/^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(page.hostname),
  };
}

function siteAt(address: string): URL | undefined {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  if (!/(\/|\.html?)$/.test(url.pathname)) url.pathname += "/";
  return url;
}
