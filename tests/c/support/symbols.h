/* A machine with no recording behind it. */
#ifndef PD_TESTS_SYMBOLS_H
#define PD_TESTS_SYMBOLS_H

#include "machine/state.h"

/* Loads `bytes` as a file called `name`, then looks up and names every symbol of it. Fails a check
 * if a table is out of order or the loading fails. */
void check_symbol_file(const char *name, pd_bytes bytes);

#endif
