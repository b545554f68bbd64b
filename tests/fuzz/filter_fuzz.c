/* Any text as a filter and as a field's path, over tracepoints and EventHeader events. A filter and
 * its negation must share the events between them. */
#include "check.h"
#include "index/index.h"
#include "support/host.h"

enum { RECORDING_COUNT = 2 };

/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables) */
static struct {
    host source;
    pd_index *index;
} recordings[RECORDING_COUNT];

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    static const char *const paths[] = {"tests/fuzz/seeds/container/eventheader-perf",
                                        "tests/fuzz/seeds/container/lost-events"};
    (void)argc, (void)argv;
    for (size_t i = 0; i < RECORDING_COUNT; i++) {
        pd_buffer file = host_load(paths[i]);
        host *source = &recordings[i].source;
        *source = (host){.parts = {pd_buffer_bytes(&file)}, .part_count = 1};
        recordings[i].index = pd_index_new();
        CHECK(host_open(source));
        CHECK(host_run(source, pd_index_build(recordings[i].index, source->trace, &(pd_query){0}),
                       NULL));
    }
    return 0;
}

/* -1 when the filter is refused. */
static int64_t count_matches(host *source, pd_index *index, const char *before, pd_bytes text,
                             const char *after) {
    pd_query query = {0};
    pd_buffer_add_text(&query.where, before);
    pd_buffer_add_bytes(&query.where, text);
    pd_buffer_add_text(&query.where, after);
    pd_index *narrowed = pd_index_new();
    bool is_valid = host_run(source, pd_index_narrow(narrowed, index, &query), NULL);
    if (!is_valid) {
        CHECK_STR(source->error.code, "bad-query");
        CHECK(source->error.offset <= query.where.size);
    }
    int64_t count = is_valid ? (int64_t)narrowed->length : -1;
    pd_index_release(narrowed);
    pd_query_free(&query);
    return count;
}

static void use_as_path(host *source, pd_index *index, pd_bytes path) {
    pd_index *sorted = pd_index_new();
    if (host_run(source, pd_index_sort(sorted, index, path, path.size % 2), NULL)) {
        CHECK_EQ(sorted->length, index->length);
        host_run(source, pd_index_histogram(index, path, 2, false), NULL);
        host_run(source, pd_index_histogram(index, path, 2, true), NULL);
    }
    pd_index_release(sorted);
    host_run(source, pd_index_search(index, path), NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pd_bytes text = {data, size};
    for (size_t i = 0; i < RECORDING_COUNT; i++) {
        host *source = &recordings[i].source;
        pd_index *index = recordings[i].index;
        int64_t accepted = count_matches(source, index, "", text, "");
        int64_t rejected = accepted < 0 ? -1 : count_matches(source, index, "!(", text, ")");
        if (rejected >= 0) CHECK_EQ(accepted + rejected, index->length);
        use_as_path(source, index, text);
    }
    return 0;
}
