import { knownOf, type Roles } from '../data/columns';
import { formatCount, formatNumber } from '../data/format';
import { quote } from '../data/parse-numbers';
import { numberIn, SEPARATOR_NAMES, type NumberFormat, type Reading, type Row, type Table } from '../data/table';
import type { Importer } from '../state/importing';
import { Segmented, Select } from './inputs';

interface PreviewProps {
  table: Table;
  reading: Reading;
  roles: Roles;
  importer: Importer;
  onReading: (change: Reading) => void;
  onRoles: (roles: Roles) => void;
}

const FORMATS: readonly { id: NumberFormat; label: string }[] = [
  { id: 'point', label: '1,234.5' },
  { id: 'comma', label: '1.234,5' },
];
const UNUSED = 'not used';
const [FIRST_ROWS, LAST_ROWS, MOST_COLUMNS, MOST_NOTES] = [5, 3, 100, 5];

const named = <T extends string>(ids: readonly T[]) => ids.map((id) => ({ id, label: id }));

function Questions({ table: { commas, columns }, reading, roles, onReading }: PreviewProps) {
  if (commas) {
    const choices = [
      { id: 'comma', label: 'between numbers' },
      { id: /\s/.test(commas.trim()) ? 'space' : 'none', label: 'within numbers' },
    ] as const;
    return (
      <div class="warning asking">
        {quote(commas)} can be read in two ways. The commas are
        <Segmented label="The commas are" choices={choices} onChange={(separator) => onReading({ separator })} />
      </div>
    );
  }
  const { name, twoWays, unsure, format } = columns.find(({ twoWays }, at) => twoWays && roles[at]) ?? {};
  if (!twoWays) return null;
  const choices = FORMATS.map(({ id }) => {
    const value = numberIn(twoWays, id) ?? NaN;
    return { id, label: `${value} (${twoWays.includes(id === 'point' ? '.' : ',') ? 'decimals' : 'thousands'})` };
  });
  return (
    <div class="warning asking">
      {quote(twoWays)} in “{name}” can be read in two ways. It is
      <Segmented
        label="The number is"
        value={unsure ? undefined : format}
        choices={choices}
        onChange={(chosen) => onReading({ ...reading, format: chosen })}
      />
    </div>
  );
}

function notesOf({ columns, rows, used, summary }: Table, roles: Roles, inUse: ReadonlySet<Row>): string[] {
  const skipped = rows.filter((row) => !inUse.has(row)).map(({ number }) => number);
  const ofColumns = columns.flatMap((column, at) => {
    const gaps = used.length - knownOf(column).length;
    if (!roles[at]) return column.odd ? [`“${column.name}” is not used: ${column.odd}.`] : [];
    const cause = column.odd ? `; ${column.odd}` : '';
    return gaps > 0 ? [`“${column.name}” lacks ${gaps} of its numbers${cause}. Each gap keeps its row, as NaN.`] : [];
  });
  const fate = skipped.includes(summary?.number ?? 0) ? 'Tick it to use it.' : 'Untick it to leave it out.';
  return [
    ...(summary
      ? [`Row ${summary.number} ${summary.sure ? 'is' : 'may be'} the ${summary.kind} of the rows above it. ${fate}`]
      : []),
    ...(skipped.length > 0
      ? [`Rows left out: ${skipped.slice(0, 10).join(', ')}${skipped.length > 10 ? ', …' : '.'}`]
      : []),
    ...ofColumns.slice(0, MOST_NOTES),
    ...(ofColumns.length > MOST_NOTES ? [`${ofColumns.length - MOST_NOTES} more columns have gaps or text.`] : []),
  ];
}

/** The first and last rows as they are read, with every choice that led to it. */
export function TablePreview(props: PreviewProps) {
  const { table, reading, roles, importer, onReading, onRoles } = props;
  const { rows, used } = table;
  const columns = table.columns.slice(0, MOST_COLUMNS);
  const inUse = new Set(used);
  const gap = rows.length > FIRST_ROWS + LAST_ROWS;
  const headers = table.top.map(({ number, cells }) => ({
    id: String(number),
    label: `${number}: ${quote(cells.join(' '))}`,
  }));
  const setRole = (column: number, role: string): void =>
    onRoles(
      roles.map((own, at) => {
        if (at === column) return role === UNUSED ? undefined : role;
        return own === role && role === importer.single ? undefined : own;
      }),
    );
  const line = (row: Row) => (
    <tr key={row.number} data-unused={inUse.has(row) ? undefined : ''}>
      <th scope="row">
        <label>
          <input
            type="checkbox"
            aria-label={`Use row ${row.number}`}
            checked={inUse.has(row)}
            onChange={({ currentTarget }) =>
              onReading({ used: { ...reading.used, [row.number]: currentTarget.checked } })
            }
          />
          {row.number}
        </label>
      </th>
      {columns.map(({ format, unsure }, at) => {
        const cell = row.cells[at] ?? '';
        const value = format && !unsure ? numberIn(cell, format) : undefined;
        return (
          <td key={at} data-unused={roles[at] ? undefined : ''}>
            {value === undefined ? cell.slice(0, 30) : formatNumber(value, 12)}
          </td>
        );
      })}
    </tr>
  );
  return (
    <>
      <Questions {...props} />
      <div class="actions">
        <Select
          label="Separator"
          labelled
          value={table.separator}
          choices={named(SEPARATOR_NAMES)}
          onChange={(separator) => onReading({ separator })}
        />
        <Select
          label="Header row"
          labelled
          value={String(table.header)}
          choices={[{ id: '0', label: 'none' }, ...headers]}
          onChange={(header) => onReading({ header: Number(header) })}
        />
        <span class="hint">
          {formatCount(used.length)} {used.length === 1 ? 'row' : 'rows'}
        </span>
      </div>
      <div class="table-preview">
        <table aria-label="As read">
          <thead>
            <tr>
              <th scope="col">row</th>
              {columns.map(({ name, format, unsure }, at) => (
                <th key={at} scope="col">
                  <b>{name}</b>
                  {format && (
                    <>
                      <Select
                        label={`Role of ${name}`}
                        value={roles[at] ?? UNUSED}
                        choices={named([...importer.roles, UNUSED])}
                        onChange={(role) => setRole(at, role)}
                      />
                      <Select
                        label={`Number format of ${name}`}
                        value={unsure ? undefined : format}
                        choices={FORMATS}
                        onChange={(chosen) => onReading({ formats: { ...reading.formats, [at]: chosen } })}
                      />
                    </>
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{(gap ? rows.slice(0, FIRST_ROWS) : rows).map(line)}</tbody>
          {gap && <tbody>{rows.slice(-LAST_ROWS).map(line)}</tbody>}
        </table>
      </div>
      {notesOf(table, roles, inUse).map((note) => (
        <p key={note} class="warning">
          {note}
        </p>
      ))}
    </>
  );
}
