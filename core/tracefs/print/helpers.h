/* The texts of the kernel's __print_ helpers. */
#ifndef PD_TRACEFS_PRINT_HELPERS_H
#define PD_TRACEFS_PRINT_HELPERS_H

#include "tracefs/print/evaluate.h"

/* Appends what `%s` makes of any expression. */
void pd_print_add_string(const pd_expr *expr, pd_print_event *event, pd_buffer *out);

/* Two lower-case digits for each byte, with `separator` between them unless it is 0. */
void pd_print_add_hex(pd_bytes bytes, uint8_t separator, pd_buffer *out);
/* The first `bit_count` bits of an array of `long`: "f,00000005", or as a list, "0,2,32-35". */
void pd_print_add_bitmap(pd_bytes words, uint64_t bit_count, bool as_list,
                         const pd_print_event *event, pd_buffer *out);

#endif
