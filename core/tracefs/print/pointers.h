/* The kernel's extensions of %p. */
#ifndef PD_TRACEFS_PRINT_POINTERS_H
#define PD_TRACEFS_PRINT_POINTERS_H

#include "tracefs/print/evaluate.h"

/* Takes the letters that follow a %p. None are returned for those that show a plain address. */
pd_bytes pd_scan_pointer_extension(pd_bytes *string);

/* Whether the field width is the size of what the pointer points to. */
static inline bool pd_extension_takes_width(pd_bytes extension) {
    return extension.size && (extension.data[0] == 'h' || extension.data[0] == 'b');
}

static inline bool pd_extension_names_code(pd_bytes extension) {
    uint8_t kind = extension.data[0];
    return (kind | 0x20) == 's' || (kind | 0x20) == 'f' || kind == 'B';
}

/* Whether it makes more of this argument than a number, with only what is recorded. */
bool pd_extension_makes_label(pd_bytes extension, const pd_expr *argument);

/* `width` is negative when there is none. */
void pd_print_add_extension(pd_bytes extension, const pd_expr *argument, int32_t width,
                            pd_print_event *event, pd_buffer *out);

#endif
