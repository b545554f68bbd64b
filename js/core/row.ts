/** Where a row of core/output/batch.c has its 64-bit values, in slots from its start. */
export enum Slot {
  time = 0,
  tid = 3,
  period = 7,
  ip = 8,
  id = 9,
  record = 10,
}

/** Where it has its 32-bit ones, in words. */
export enum Word {
  shape = 2,
  flags = 3,
  cpu = 4,
  pid = 5,
  tidLow = 6,
  tidHigh = 7,
  comm = 8,
  nextRowSlot = 9,
  recordSize = 10,
  fieldsSlot = 11,
  rawStart = 12,
  rawSize = 13,
}
