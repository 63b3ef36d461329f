/** Has the browser keep the folder of the script at this address, where it allows that. */
export async function keepForOffline(script: string): Promise<void> {
  try {
    await navigator.serviceWorker.register(new URL("unmix-offline.js", script), { updateViaCache: "none" });
  } catch {
    // Plain HTTP, a sandbox or a strict policy refuses it, and the site still works online.
  }
}
