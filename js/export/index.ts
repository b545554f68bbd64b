export { exportFile, exportFiles, exportZip } from './files.js';
export { drawComparison } from './flame-graph/difference.js';
export {
  type ExportOptions,
  type FilePiece,
  type Format,
  type FormatName,
  formats,
} from './formats.js';
export { exportDataset, type Recording } from './tables/dataset.js';
