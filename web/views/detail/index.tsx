import type { JSX } from 'preact';
import { showEventOnTimeline } from '../../state/jump.js';
import type { ViewProps } from '../../state/recording.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { counted, formatCount } from '../../text/numbers.js';
import { formatSeconds, formatTime } from '../../text/time.js';
import { Button, SignButton } from '../../widgets/button.js';
import { type Fact, Facts } from '../../widgets/facts.js';
import { Fold } from '../../widgets/fold.js';
import { Unanswered } from '../../widgets/notice.js';
import type { Detail } from '../../worker/detail.js';
import type { Listing } from '../../worker/event-reader.js';
import type { FieldNode } from '../../worker/field-tree.js';
import { marked } from '../events/marked.js';
import { Fields } from './fields.js';
import { FieldHistogram } from './histogram.js';
import { Block, HeaderFacts, hexDump, Stack } from './sections.js';
import { attributeValue } from './value.js';

interface Props extends Pick<ViewProps, 'recording' | 'address'> {
  listing: Listing;
  /** `undefined` while it is being looked for. */
  row: number | undefined;
  onClose(): void;
}

function factsOf(detail: Detail, { recording }: Props): Fact[] {
  const { time, cpu, pid, tid, comm, period } = detail;
  const isTimed = time !== undefined;
  const hasWallTime = isTimed && recording.wallOffset !== undefined;
  return [
    [
      'Time',
      isTimed && `${formatTime(time, recording, 'relative')} s (clock ${formatSeconds(time)})`,
    ],
    ['Wall time', hasWallTime && `${formatTime(time, recording, 'wall')} UTC`],
    ['Thread', attributeValue('comm', comm)],
    ['TID', attributeValue('tid', tid)],
    ['PID', attributeValue('pid', pid)],
    ['CPU', attributeValue('cpu', cpu)],
    ['Fault', detail.error],
    ['Period', period !== undefined && period > 1 && formatCount(period)],
  ];
}

export function DetailPane(props: Props): JSX.Element {
  const { recording, address, listing, row, onClose } = props;
  const answer = useAnswer(async (): Promise<Detail> => {
    if (row === undefined) return new Promise<never>((): void => {});
    return recording.events.detail(listing, row);
  }, [listing, row, useStore(recording.symbolsVersion)]);
  const detail = answer.value;
  if (!detail) return <Unanswered answer={answer} />;

  const { name, time, text, fields, header, stack, format, bytes, others } = detail;
  const draw = (node: FieldNode): JSX.Element => (
    <FieldHistogram
      {...{ recording, address }}
      query={listing.query}
      event={name}
      path={node.path}
      isHex={node.text?.startsWith('0x') === true}
    />
  );
  return (
    <section class="detail" aria-label="The selected event">
      <header>
        <h2>{attributeValue('name', name)}</h2>
        {time !== undefined && (
          <Button onClick={(): Promise<void> => showEventOnTimeline(recording, time, detail)}>
            Show on timeline
          </Button>
        )}
        <SignButton sign="×" label="Close the details" onClick={onClose} />
      </header>
      {text && (
        <p class="event-text" tabIndex={0}>
          {marked(text, address.find)}
        </p>
      )}
      <Facts facts={factsOf(detail, props)} />
      {fields.length > 0 && (
        <Fold title="Fields" isOpen>
          <Fields nodes={fields} charts={{ path: address.chart, draw }} />
        </Fold>
      )}
      {header && (
        <Fold title="EventHeader" isOpen>
          <HeaderFacts header={header} />
        </Fold>
      )}
      {stack && stack.length > 0 && (
        <Fold title="Stack" isOpen>
          <Stack frames={stack} />
        </Fold>
      )}
      {others.length > 0 && (
        <Fold title="Sample">
          <Facts facts={others} />
        </Fold>
      )}
      {format && (
        <Fold title="Format">
          <Block text={format} />
        </Fold>
      )}
      {bytes.length > 0 && (
        <Fold
          title={`${detail.isPayload ? 'Payload' : 'Record'}, ${counted(bytes.length, 'byte')}`}
        >
          <Block text={hexDump(bytes)} />
        </Fold>
      )}
    </section>
  );
}
