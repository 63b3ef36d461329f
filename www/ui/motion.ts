const reduced = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether the user has asked for less motion. Figures then hold still until a run pauses or ends. */
export function prefersStill(): boolean {
  return reduced.matches;
}
