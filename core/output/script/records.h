/* A record that is not a sample, with its fields decoded. */
#ifndef PD_OUTPUT_SCRIPT_RECORDS_H
#define PD_OUTPUT_SCRIPT_RECORDS_H

#include "output/script/state.h"

typedef struct {
    pd_script *script;
    const pd_schema *schema;
    const pd_value *tape;
    pd_buffer *out;
} pd_script_decoded;

/* Zeros where the record has no such field. */
pd_value pd_script_field(const pd_script_decoded *record, const char *name);

/* counts.c: for a thread_map, a stat and a stat_round record. */
void pd_script_note_threads(const pd_script_decoded *record);
void pd_script_note_count(const pd_script_decoded *record);
void pd_script_add_counts(const pd_script_decoded *round);

#endif
