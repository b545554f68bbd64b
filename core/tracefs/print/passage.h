/* Finds the part of a print fmt that puts one field into words: its label. */
#ifndef PD_TRACEFS_PRINT_PASSAGE_H
#define PD_TRACEFS_PRINT_PASSAGE_H

#include "model/spelling.h"
#include "tracefs/print/program.h"

/* Neighbouring conversions that read one field and no other, and the literals between them. */
typedef struct {
    const pd_print_piece *first;
    const pd_print_piece *end;
} pd_print_passage;

/* Sets `passages[i]` for each of the format's own fields that has a label. They must start as
 * zeros. False when out of memory. */
bool pd_print_find_passages(const pd_print_program *program, pd_print_passage *passages);

/* Appends the passage with no space around it. False, with nothing appended, if it has no value. */
bool pd_print_run_passage(const pd_print_program *program, pd_print_passage passage,
                          const pd_event *event, pd_kernel_namer *namer, pd_buffer *out);

/* As pd_label's `spell`. */
pd_pattern_places pd_print_spell_passage(pd_print_passage passage, pd_spelling *spelling,
                                         pd_pattern_places from, bool has_namer);

#endif
