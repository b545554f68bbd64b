/* C's literals. Each function takes one from the front of `text`, and is false if it is malformed.
 */
#ifndef PD_TRACEFS_PRINT_LITERAL_H
#define PD_TRACEFS_PRINT_LITERAL_H

#include "tracefs/print/expr.h"

/* 10, 0x1fUL, 0755, with the type that C gives it. */
bool pd_scan_integer_literal(pd_bytes *text, unsigned long_size, pd_expr *number);
bool pd_scan_character_literal(pd_bytes *text, pd_expr *number);
/* Adjacent strings are joined. */
bool pd_scan_string_literal(pd_bytes *text, pd_arena *arena, pd_bytes *content);

/* Passes over a string or character literal. */
bool pd_skip_quoted(pd_bytes *text);

#endif
