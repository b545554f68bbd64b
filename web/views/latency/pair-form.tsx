import type { EventSummary } from 'perf-data';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Address, navigate } from '../../state/address.js';
import type { ViewProps } from '../../state/recording.js';
import { sentence } from '../../text/warnings.js';
import { Button } from '../../widgets/button.js';
import type { Option } from '../../widgets/choice.js';
import { Fold } from '../../widgets/fold.js';
import { Select } from '../../widgets/select.js';

/** Other spans make other tracks, so the ids of the timeline's rows no longer hold. */
const NO_ROWS = { track: undefined, at: undefined, open: '', closed: '', pins: '' } as const;

function choose(pair: Pick<Address, 'pair' | 'on' | 'by'>): void {
  navigate({ ...pair, ...NO_ROWS });
}

function Form({ address, eventTypes, timeline }: ViewProps): JSX.Element {
  const names = [
    ...new Set(eventTypes.value?.map(({ name }: EventSummary): string => name)),
  ].sort();
  const given = address.pair ? address.pair.split(',') : [];
  const [typed, setTyped] = useState({
    start: given[0],
    end: given[1],
    on: address.on,
    by: address.by,
  });
  const { start = names[0], end = names[1] ?? names[0], on, by } = typed;
  const fault = timeline.value?.pairFault;

  function event(key: 'start' | 'end', title: string, value: string): JSX.Element {
    const options = [...new Set([...names, value ?? ''])].map(
      (name: string): Option<string> => ({ value: name, title: name }),
    );
    const onChange = (name: string): void => setTyped({ ...typed, [key]: name });
    return (
      <div class="labelled">
        <span aria-hidden="true">{title}</span>
        <Select label={title} {...{ options, value, onChange }} />
      </div>
    );
  }

  function fields(key: 'on' | 'by', title: string, placeholder: string): JSX.Element {
    const onInput = ({ target }: Event): void =>
      setTyped({ ...typed, [key]: (target as HTMLInputElement).value });
    return (
      <label class="labelled">
        {title}
        <input class="field" spellcheck={false} value={typed[key]} {...{ placeholder, onInput }} />
      </label>
    );
  }

  function onSubmit(submit: Event): void {
    submit.preventDefault();
    choose({ pair: `${start},${end}`, on, by });
  }

  return (
    <form class="pair-form" onSubmit={onSubmit}>
      {event('start', 'Start event', start)}
      {event('end', 'End event', end)}
      {fields('on', 'Fields that must be equal', '$tid')}
      {fields('by', 'Field to name it by', 'none')}
      <button type="submit" class="button primary">
        Time them
      </button>
      {address.pair && (
        <Button onClick={(): void => choose({ pair: '', on: '', by: '' })}>Remove the pair</Button>
      )}
      {fault && <p role="alert">{sentence(fault)}</p>}
      <p class="muted">
        List the fields with commas. <code>pid=next_pid</code> is the start's pid and the end's
        next_pid. Your pair takes the place of the other spans, here and on the timeline.
      </p>
    </form>
  );
}

/** Lets the user time any two events, as `--pair` does. */
export function PairCard(props: ViewProps): JSX.Element {
  const { pair, on, by } = props.address;
  return (
    <section class="card pairing">
      <Fold title="Time any two events" isOpen={pair !== ''}>
        <Form key={[pair, on, by].join()} {...props} />
      </Fold>
    </section>
  );
}
