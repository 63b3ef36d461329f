const byNumber = new Intl.Collator("en", { numeric: true }).compare;

/** z1, z2, …, as the generator calls them. */
export function latentNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `z${index + 1}`);
}

/** What the estimate of a latent is called: ẑ1 for z1. */
export function hat(name: string): string {
  return name.replace(/^./u, "$&\u0302").normalize();
}

/** With "2" before "10". */
export function inOrder(labels: string[]): string[] {
  return [...labels].sort(byNumber);
}
