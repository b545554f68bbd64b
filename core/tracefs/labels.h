/* The labels of a tracepoint's fields: from its print fmt, and for system calls. */
#ifndef PD_TRACEFS_LABELS_H
#define PD_TRACEFS_LABELS_H

#include "model/label.h"
#include "tracefs/print/program.h"

/* A label or NULL for each of the format's own fields. `program` may be NULL, and `arch` is as
 * `uname -m` gives it. Returns NULL when out of memory, which the arena then says. */
const pd_label **pd_tracefs_labels(const pd_tracefs_format *format, const pd_print_program *program,
                                   pd_bytes arch, pd_arena *arena);

#endif
