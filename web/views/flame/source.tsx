import type { ProfileLine } from 'perf-data/analysis';
import type { ComponentChild, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { pick } from '../../shell/picker.js';
import { navigate } from '../../state/address.js';
import { useStore } from '../../state/store.js';
import { useAnswer } from '../../state/use-answer.js';
import { baseName, visible } from '../../text/names.js';
import { Button } from '../../widgets/button.js';
import type { Option } from '../../widgets/choice.js';
import { shareColumn } from '../../widgets/list-columns.js';
import { Select } from '../../widgets/select.js';
import { Table } from '../../widgets/table.js';
import type { Column } from '../../widgets/table-head.js';
import type { Tables } from '../../worker/stacks/tables.js';
import { NOT_HERE, SubjectNote } from './calls.js';
import { type SourceText, sourceOf } from './source-files.js';
import type { Stage } from './stage.js';

const LONGEST_LINE = 500;
const LETTER_PIXELS = 7.3;

interface Row {
  readonly line: number;
  readonly hot: ProfileLine | undefined;
}

interface FileProps {
  stage: Stage;
  /** The hottest is first. */
  lines: readonly ProfileLine[];
  total: number;
}

/** One file with the weight of each line, or without the file only the lines that have any. */
function SourceFile({ stage, lines, total }: FileProps): JSX.Element {
  const [{ file }] = lines;
  const given = useStore(stage.recording.sourceFiles);
  const answer = useAnswer(
    (): Promise<SourceText | undefined> => sourceOf(given, file, stage.recording.modified),
    [given, file],
  );
  const byNumber = useMemo(
    (): Map<number, ProfileLine> =>
      new Map(lines.map((hot: ProfileLine): [number, ProfileLine] => [hot.line, hot])),
    [lines],
  );
  const found = answer.value;
  const isShort =
    found && lines.some(({ line }: ProfileLine): boolean => line > found.lines.length);
  const source = isShort ? undefined : found;
  const [chosen, setChosen] = useState<number>();

  const isBySamples = stage.shown.weight === 'samples';
  function share(title: string, part: 'self' | 'total'): Column<Row> {
    const weight = ({ hot }: Row): number =>
      hot?.[`${part}${isBySamples ? 'Samples' : 'Period'}`] ?? 0;
    const { cell, ...column } = shareColumn(title, weight, total);
    return {
      ...column,
      width: '66px',
      isSortable: false,
      cell: (row: Row): ComponentChild => weight(row) > 0 && cell(row),
    };
  }
  const textOf = ({ line }: Row): string =>
    visible(source?.lines[line - 1]?.slice(0, LONGEST_LINE).replaceAll('\t', '    ') ?? '');
  function textColumn(inView: Row[]): Column<Row> {
    const longest = Math.max(10, ...inView.map((row: Row): number => textOf(row).length));
    const cell = (row: Row): JSX.Element => <code>{textOf(row)}</code>;
    const width = `${Math.ceil((longest + 3) * LETTER_PIXELS)}px`;
    return { id: 'Source', title: 'Source', width, grows: true, cell };
  }
  const columns = (inView: Row[]): Column<Row>[] => [
    share('Self %', 'self'),
    share('Total %', 'total'),
    {
      id: 'Line',
      title: 'Line',
      width: '56px',
      isNumeric: true,
      cell: ({ line }: Row): number => line,
    },
    textColumn(inView),
  ];
  const rowAt = (index: number): Row =>
    source
      ? { line: index + 1, hot: byNumber.get(index + 1) }
      : { line: lines[index].line, hot: lines[index] };
  const lack = isShort
    ? `${found.path} is too short to be the source of`
    : 'There is no source for';
  return (
    <div class="column source-lines" aria-busy={answer.isPending}>
      <Table
        label="Source lines"
        {...{ columns, rowAt }}
        length={(source?.lines ?? lines).length}
        content={source}
        selected={chosen ?? (source && lines[0].line - 1)}
        onSelect={setChosen}
      />
      <div class="pane-note source-path" id="source-path">
        <span class="one-line" title={visible(file)}>
          {visible(source ? source.path : answer.isPending ? file : `${lack} ${file}.`)}
        </span>
        {source?.isNewer && <strong>Newer than the recording, so lines may have moved</strong>}
        <Button class="link" onClick={(): void => pick('source')}>
          Choose a folder
        </Button>
      </div>
    </div>
  );
}

function SourceFiles({ stage, lines, total }: FileProps): JSX.Element {
  const files = [...new Set(lines.map(({ file }: ProfileLine): string => file))];
  const file = files.includes(stage.address.source) ? stage.address.source : files[0];
  const ofFile = useMemo(
    (): ProfileLine[] => lines.filter((line: ProfileLine): boolean => line.file === file),
    [lines, file],
  );
  const option = (path: string): Option<string> => ({ value: path, title: baseName(path) });
  return (
    <>
      {files.length > 1 && (
        <div class="pane-note">
          <Select
            label="Source file"
            options={files.map(option)}
            value={file}
            onChange={(source: string): void => navigate({ source })}
          />
        </div>
      )}
      <SourceFile key={`${file}:${lines[0].line}`} {...{ stage, total }} lines={ofFile} />
    </>
  );
}

/** The selected function's lines, in all stacks. */
export function Source({ stage, subject }: { stage: Stage; subject: string }): JSX.Element {
  const { value, failure, isPending } = useAnswer(
    (): ReturnType<Tables['lines']> => stage.recording.stacks.tables.lines(subject),
    [stage.shown.flame, subject],
  );
  const lack = value
    ? 'It has no lines. Drop a binary that was built with -g, or its debug file.'
    : (failure?.message ?? NOT_HERE);
  return (
    <div class="column" aria-busy={isPending}>
      {value && <SubjectNote stage={stage} subject={value} />}
      {value && value.lines.length > 0 ? (
        <SourceFiles stage={stage} lines={value.lines} total={value.total} />
      ) : (
        !isPending && <p class="pane-note">{lack}</p>
      )}
    </div>
  );
}
