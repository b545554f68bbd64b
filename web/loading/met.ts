import type { OtherRecording } from '../state/recording.js';
import { Store } from '../state/store.js';
import type { Source } from './source.js';

function isSameFile(a: Source, b: Source): boolean {
  const [[first], [second]] = [a.held('url'), b.held('url')];
  return (
    a.name === b.name && first.size === second.size && first.lastModified === second.lastModified
  );
}

/** The recordings whose files the page holds, each under a name that no other has. */
export class Met {
  /** All but the open one. */
  readonly others = new Store<ReadonlyMap<string, OtherRecording>>(new Map());
  readonly #sources = new Map<string, Source>();
  #open: string | undefined;

  /** Returns its name. */
  add(source: Source, isOpen: boolean = false): string {
    let name = source.name;
    for (let number = 2; !isSameFile(this.#sources.get(name) ?? source, source); number++) {
      name = `${source.name} (${number})`;
    }
    // Comparing a recording with itself is allowed, under a second name.
    if (!isOpen && name === this.#open) name = `${name} (again)`;
    this.#sources.set(name, source);
    if (isOpen) this.#open = name;
    const others = new Map<string, OtherRecording>();
    for (const [key, other] of this.#sources) {
      const symbols = [...other.held('symbols'), ...other.symbols];
      if (key !== this.#open) others.set(key, { files: other.held('url'), symbols });
    }
    this.others.set(others);
    return name;
  }

  get openName(): string | undefined {
    return this.#open;
  }
}
