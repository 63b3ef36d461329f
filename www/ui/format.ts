const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

/** A number with at most six significant digits and a true minus sign. */
export function number(value: number): string {
  const isExtreme = value !== 0 && (Math.abs(value) < 1e-5 || Math.abs(value) >= 1e9);
  return (isExtreme ? value.toExponential(2) : plain.format(value + 0)).replaceAll("-", "−");
}

export function fixed(value: number, digits: number): string {
  return Math.abs(value) < 1e6
    ? (Number(value.toFixed(digits)) + 0).toFixed(digits).replace("-", "−")
    : number(value);
}

/** The power of ten that divides a range into 100 to 1,000 parts. */
export function resolution([low, high]: [number, number]): number {
  return 10 ** (Math.floor(Math.log10(high - low)) - 2);
}

/** Rounds to what can be told apart on a plot of this range. */
export function roundWithin(value: number, range: [number, number]): number {
  const step = resolution(range);
  return Number((Math.round(value / step) * step).toPrecision(14));
}

/** A column's name, cut to fit an axis or a heading. */
export function shorten(name: string, most = 24): string {
  const letters = [...name];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}
