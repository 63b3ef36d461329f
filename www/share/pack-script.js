/**
 * The script that delivers one pack of WebAssembly. The build and a downloaded demo both write it.
 * @param {string} name
 * @param {string} pack
 * @returns {string}
 */
export function packScript(name, pack) {
  return `(self.unmixPacks??={})["${name}"]="${pack}"`;
}
