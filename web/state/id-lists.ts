// Lists of the timeline's rows, as the address holds them: ids joined by dots, which need no escape.

export function idsIn(list: string): number[] {
  return [...new Set(list.match(/-?\d{1,9}/g)?.map(Number))];
}

export function withId(list: string, id: number | undefined, isIn: boolean): string {
  const others = idsIn(list).filter((other: number): boolean => other !== id);
  return (isIn && id !== undefined ? [...others, id] : others).join('.');
}
