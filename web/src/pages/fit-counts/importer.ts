import { stack } from '../../data/columns';
import { adoptSource } from '../../data/files';
import { npyBlob } from '../../data/npy';
import type { Importer } from '../../state/importing';
import { COUNTS, PREDICTOR, proposeRoles } from './columns';

const MAX_COLUMNS = 100;

export const tableImporter = (onTable: () => void): Importer => ({
  name: 'a table',
  roles: [PREDICTOR, COUNTS],
  single: COUNTS,
  propose: proposeRoles,
  async take(imported) {
    if ('array' in imported) throw new Error('Expected a table, such as a CSV file or cells from a spreadsheet.');
    const { name = 'Pasted table', columns, roles } = imported;
    if (columns.length > MAX_COLUMNS) throw new Error(`Expected up to ${MAX_COLUMNS} columns, got ${columns.length}.`);
    const values = columns.map((column) => column.values);
    const table = { roles, columns: columns.map((column) => ({ ...column, values: undefined })) };
    const notices = await adoptSource('table', name, npyBlob(stack(values, values[0]?.length ?? 0)), { table });
    onTable();
    return notices;
  },
});
