// How the address names functions and boxes. It cannot use their numbers, because every range,
// filter and file of symbols makes a new tree with different numbers.
import { baseName } from '../../text/names.js';
import { scatter } from '../../widgets/palette.js';
import { type Code, type Flame, ROOT } from './flame.js';

const SEPARATOR = ';';

/** Two keys: the name alone, and the name with what tells it apart from others of that name. */
function keysOf(code: Code): string[] {
  const { name, fullName = name, binary = '', buildId, offset = '', isInline } = code;
  // Inlined code has no offset, and its full name would make the address too long.
  const place = isInline ? scatter(fullName).toString(36).slice(2, 8) : offset;
  return [name, `${name}@${buildId?.slice(0, 8) ?? binary}+${place}`];
}

/** One caller can have both a call of a function and an inlined copy of it. */
function stepOf(flame: Flame, node: number, key: string): string {
  return key.replaceAll(SEPARATOR, ':') + (flame.isInline(node) ? '_[i]' : '');
}

/** Whether the key is the name that the function had while its binary had no symbols. */
function wasNamed({ binary, offset }: Code, key: string): boolean {
  const name = binary ? baseName(binary).replace(/^\[|\].*/g, '') : 'unknown';
  return key === `[${name}]` || key === `[${name}+${offset}]`;
}

export function keyOf(code: Code): string {
  return keysOf(code)[code.qualifier ? 1 : 0];
}

/** The function that a key names. A thread is none. */
export function functionAt<T extends Code>(functions: readonly T[], key: string): T | undefined {
  return functions.find(
    (code: T): boolean => !code.isThread && key.startsWith(code.name) && keysOf(code).includes(key),
  );
}

/** The name in a key, which is all that another build can share. */
export function nameInKey(key: string): string {
  return key.replace(/@[^@]*\+\w*$/, '');
}

export function stepTo(flame: Flame, node: number): string {
  return stepOf(flame, node, keyOf(flame.function(node) as Code));
}

export function joinSteps(steps: readonly string[]): string {
  return steps.filter(Boolean).join(SEPARATOR);
}

export function pathOf(flame: Flame, node: number): string {
  return joinSteps(flame.lineage(node).map((at: number): string => stepTo(flame, at)));
}

/** The children that a step can mean, the likeliest first. Code that had no symbols may have them now. */
function childrenFor(flame: Flame, node: number, key: string): number[] {
  const children = flame.children(node, true);
  const codeOf = (child: number): Code => flame.function(child) as Code;
  const isNamed = (child: number): boolean =>
    keysOf(codeOf(child)).some((own: string): boolean => stepOf(flame, child, own) === key);
  const isRenamed = (child: number): boolean =>
    !isNamed(child) && !flame.isInline(child) && wasNamed(codeOf(child), key);
  return [...children.filter(isNamed), ...children.filter(isRenamed)];
}

/** The box at a path, or at as much of it as this tree has. */
export function nodeAtPath(flame: Flame, path: string): number {
  let nodes = [ROOT];
  for (const key of path ? path.split(SEPARATOR) : []) {
    const below = nodes.flatMap((node: number): number[] => childrenFor(flame, node, key));
    if (below.length === 0) break;
    nodes = below;
  }
  return nodes[0];
}
