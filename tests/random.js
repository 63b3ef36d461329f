// Seeded random numbers for the tests' own tables.

/** Draws from one stream: `uniform` between 0 and 1, and `normal` standard. */
export function seeded(multiplier = 16_807) {
  let state = 1;
  function uniform() {
    state = (state * multiplier) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}
