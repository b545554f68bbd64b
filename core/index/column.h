/* One field's values across an index, as keys that order like the values. All zeros is empty. */
#ifndef PD_INDEX_COLUMN_H
#define PD_INDEX_COLUMN_H

#include "query/bound_path.h"

/* What a key is. Values of different classes order as these do. */
typedef enum {
    PD_CLASS_MISSING,  /* NaN counts as missing too. */
    PD_CLASS_NEGATIVE, /* An integer in two's complement. */
    PD_CLASS_NATURAL,  /* An integer from 0 up. */
    PD_CLASS_FLOAT,    /* See pd_float_of_key(). */
    PD_CLASS_TEXT,     /* Any bytes: an index into `texts`, until pd_column_rank_texts(). */
} pd_key_class;

typedef struct {
    pd_path path;
    pd_arena arena;
    pd_bound_path *bound_paths; /* By shape. */
    pd_inspection inspection;
    uint64_t *keys;
    uint8_t *classes; /* pd_key_class */
    size_t capacity;
    unsigned classes_seen; /* Has a bit for each pd_key_class. */
    bool has_wide_integers;
    pd_names texts;
} pd_column;

typedef enum { PD_COLUMN_OF_VALUES, PD_COLUMN_OF_NUMBERS, PD_COLUMN_OF_LABELS } pd_column_content;

/* Opens the column for the shapes that the trace has now. Fails with "bad-query" if none of them
 * has such values. */
bool pd_column_open(pd_column *column, pd_trace *trace, pd_bytes path, pd_column_content content,
                    pd_problem *error);
void pd_column_free(pd_column *column);

/* Leaves the event's values in `inspection.found`. Returns false if the event is only an outline,
 * and its record is needed. */
bool pd_column_read(pd_column *column, const pd_event *event, bool is_whole);
/* These three set `inspection.out_of_memory` if they fail. New entries are PD_CLASS_MISSING. */
void pd_column_grow(pd_column *column, size_t capacity);
void pd_column_set(pd_column *column, size_t at, const pd_scalar *scalar);
void pd_column_rank_texts(pd_column *column);
/* Makes every number a float. */
void pd_column_to_floats(pd_column *column);

double pd_float_of_key(uint64_t key);

#endif
