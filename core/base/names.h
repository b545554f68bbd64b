/* Interned byte strings, numbered from 0 in order of arrival. All zeros is an empty table. */
#ifndef PD_BASE_NAMES_H
#define PD_BASE_NAMES_H

#include "base/arena.h"
#include "base/interned.h"

typedef struct {
    pd_bytes text; /* Followed by a NUL and PD_PADDING; not always valid UTF-8. */
    uint32_t index;
} pd_name;

typedef struct {
    pd_arena arena;
    PD_INTERNED(const pd_name *) all;
} pd_names;

void pd_names_free(pd_names *names);
/* The one name with this text, which lives as long as the table; NULL when out of memory. */
const pd_name *pd_names_intern(pd_names *names, pd_bytes text);
/* NULL when the text was never interned. */
const pd_name *pd_names_find(const pd_names *names, pd_bytes text);
/* Sorts names by their bytes. Returns false when out of memory. */
bool pd_sort_names(const pd_name **names, size_t count);

#endif
