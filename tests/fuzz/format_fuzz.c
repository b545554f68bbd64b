/* Any bytes as a tracefs format file. */
#include "support/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    pd_bytes text = {bytes, size};
    pd_tracefs_catalog *catalog = pd_tracefs_catalog_new(size % 2 ? 4 : 8);
    pd_problem error = {0};
    const pd_tracefs_format *format = pd_tracefs_add_format(catalog, PD_LITERAL("s"), text, &error);
    if (format) exercise_format(format, text);
    pd_tracefs_catalog_free(catalog);
    return 0;
}
