// A table for tests, whose names and labels would trip up code that trusts them.

import { seeded } from "./random.js";

export const AWKWARD = ["__proto__", "<img src=x onerror=fail()>", "constructor", "1"];

/** A chain of four columns. Each of the first three is cut loose in an environment that bears its name. */
export function study(rows = 2400) {
  const { uniform } = seeded(48_271);
  const noise = () => 2 * uniform() - 1;
  const line = (_, row) => {
    let value = 0;
    const cells = AWKWARD.map((_, column) => {
      value = row % 4 === column + 1 ? noise() / 3 : value + noise();
      return value.toFixed(3);
    });
    return [...cells, ["control", ...AWKWARD][row % 4]].join(",");
  };
  return `${AWKWARD},env\n${Array.from({ length: rows }, line).join("\n")}\n`;
}
