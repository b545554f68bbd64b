/* Any bytes as the copy of tracefs that perf stores. */
#include "support/formats.h"

/* Above the ids of the seeds. */
enum { ID_COUNT = 512 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    pd_bytes data = {bytes, size};
    pd_tracefs_catalog *catalog = pd_tracefs_catalog_new(8);
    pd_problem error = {0};
    pd_tracefs_load_tracing_data(catalog, data, &error);
    for (uint64_t id = 0; id < ID_COUNT; id++) {
        const pd_tracefs_format *format = pd_tracefs_find(catalog, id);
        if (format) exercise_format(format, data);
    }
    pd_tracefs_catalog_free(catalog);
    return 0;
}
