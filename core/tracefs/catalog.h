/* The tracepoint formats of one recording, and the kernel's strings that they refer to. */
#ifndef PD_TRACEFS_CATALOG_H
#define PD_TRACEFS_CATALOG_H

#include "tracefs/format.h"

/* `long_size` holds until tracing data gives its own. NULL when out of memory. */
pd_tracefs_catalog *pd_tracefs_catalog_new(unsigned long_size);
void pd_tracefs_catalog_free(pd_tracefs_catalog *catalog); /* Accepts NULL. */

/* Copies what it needs of perf's tracing data. False, with `error` set, when anything was lost:
 * the formats before any damage stay, and a bad format costs only itself. */
bool pd_tracefs_load_tracing_data(pd_tracefs_catalog *catalog, pd_bytes data, pd_problem *error);

/* Copies both texts. The format lives as long as the catalog, and from now on is the one found by
 * its id and name. NULL with `error` set. */
const pd_tracefs_format *pd_tracefs_add_format(pd_tracefs_catalog *catalog, pd_bytes system,
                                               pd_bytes text, pd_problem *error);
/* Copies the text of tracefs's `printk_formats`. False when out of memory. */
bool pd_tracefs_add_strings(pd_tracefs_catalog *catalog, pd_bytes text);
void pd_tracefs_set_long_size(pd_tracefs_catalog *catalog, unsigned long_size);

/* NULL when there is none. */
const pd_tracefs_format *pd_tracefs_find(const pd_tracefs_catalog *catalog, uint64_t id);
const pd_tracefs_format *pd_tracefs_find_named(const pd_tracefs_catalog *catalog, pd_bytes system,
                                               pd_bytes name);
/* The kernel's constant string at `address`, or NULL. */
const pd_bytes *pd_tracefs_find_string(const pd_tracefs_catalog *catalog, uint64_t address);

/* Sets `fields`, `common` and `render`; the rest is the caller's. All shapes of a format take one
 * arena, which must stay at its address, and the catalog alive, for as long as the shape is used.
 * NULL when out of memory. */
pd_shape *pd_tracefs_new_shape(const pd_tracefs_format *format, pd_arena *arena);

#endif
