import type { Query } from 'perf-data';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { oneAtATime } from '../../state/one-at-a-time.js';
import type { Recording } from '../../state/recording.js';
import type { Picture } from './draw-tracks.js';
import { type Lane, MATCHING } from './layout.js';
import { type Scale, spanOf, viewportOf } from './spans.js';

/** The latest picture of each lane, by its track's id. */
export function usePictures(
  recording: Recording,
  query: Query | undefined,
  lanes: readonly Lane[],
  scale: Scale,
): ReadonlyMap<number, Picture> {
  const [pictures, setPictures] = useState(new Map<number, Picture>());
  const ask = useMemo(oneAtATime, []);
  const ids = lanes.map(({ track }: Lane): number => track.id);

  async function paint(): Promise<void> {
    const viewport = viewportOf(scale.span, scale.width, recording);
    const hasMatching = ids[0] === MATCHING.id;
    const [matching, others] = await Promise.all([
      // A filter that has just changed cancels the question.
      hasMatching &&
        recording.events.density(query, viewport).catch((): Uint32Array => new Uint32Array()),
      recording.time.paint(ids.slice(Number(hasMatching)), viewport),
    ]);
    const contents = matching ? [matching, ...others] : others;
    const place = { span: spanOf(viewport, recording), width: viewport.width };
    const entry = (id: number, i: number): [number, Picture] => [
      id,
      { ...place, content: contents[i] },
    ];
    setPictures(new Map(ids.map(entry)));
  }

  useLayoutEffect((): void => ask(paint), [ids.join(), ...scale.span, scale.width, query]);
  return pictures;
}
