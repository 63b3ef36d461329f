const TURNS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** On an arrow key, moves the focus from the event's element to its neighbour in a group, round the ends. */
export function moveFocus(event: KeyboardEvent, group: Iterable<Element>): void {
  const turn = TURNS[event.key];
  if (!turn) return;
  event.preventDefault();
  const members = [...group] as HTMLElement[];
  members.at((members.indexOf(event.currentTarget as HTMLElement) + turn) % members.length)?.focus();
}
