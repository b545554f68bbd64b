import { DuckDBInstance } from '@duckdb/node-api';

let connection;

/** The rows of a query, as objects of plain values. */
export async function sql(query) {
  // CSV and Parquet are built in, so nothing needs downloading.
  connection ??= await (
    await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })
  ).connect();
  return (await connection.runAndReadAll(query)).getRowObjectsJS();
}
