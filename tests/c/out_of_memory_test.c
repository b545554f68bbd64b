/* Fails each allocation of a pass in turn. The pass must then say that it ran out of memory, or
 * give its usual output, and leak nothing. The linker sends the core's allocations here. */
#include "check.h"
#include "support/library.h"
#include "support/passes.h"

#include <sanitizer/common_interface_defs.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables) */
static struct {
    long countdown;
    bool shows_stack;
} failure = {.countdown = -1};

static bool fails(void) {
    if (failure.countdown-- != 0) return false;
    if (failure.shows_stack) __sanitizer_print_stack_trace();
    return true;
}

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return fails() ? NULL : __real_realloc(old, size);
}

static void fail_each_allocation(const char *path, pass_kind kind) {
    pd_buffer file = host_load(path);
    host files = {.parts = {pd_buffer_bytes(&file)}, .part_count = 1};
    pd_buffer wanted = {0};
    CHECK(run_pass(&files, kind, &wanted));
    pd_buffer got = {0};
    CHECK(pd_buffer_reserve(&got, 2 * wanted.size));

    for (long failing = 0, has_failed = true; has_failed; failing++) {
        got.size = 0;
        failure.countdown = failing;
        bool is_whole = run_pass(&files, kind, &got);
        has_failed = failure.countdown < 0;
        failure.countdown = -1;
        /* The tapes of objects and tables have padding of any value. */
        bool is_text = kind == PASS_JSON || kind == PASS_RESTORED || kind == PASS_SCRIPT;
        bool is_same = is_text ? pd_bytes_equal(pd_buffer_bytes(&got), pd_buffer_bytes(&wanted))
                               : got.size == wanted.size;
        if (is_whole ? is_same : strcmp(files.error.code, "out-of-memory") == 0) continue;
        fprintf(stderr, "%s, pass %d, allocation %ld: %s\n", path, kind, failing,
                is_whole ? "the output differs" : files.error.message);
        failure.countdown = failing;
        failure.shows_stack = true;
        run_pass(&files, kind, NULL);
        abort();
    }
    pd_buffer_free(&got);
    pd_buffer_free(&wanted);
    pd_buffer_free(&file);
}

static pass_summary read_with_library(const char *path, const char *symbols) {
    perf_data_problem error;
    perf_data *recording = perf_data_open(path, PERF_DATA_NO_FIND_SYMBOLS, &error);
    bool is_ready = recording && (!symbols || perf_data_add_symbols(recording, symbols, &error));
    pass_summary summary = {.error = is_ready ? NULL : error.code};
    if (is_ready) summary = summarize(recording, &(perf_data_query){.where = "$tid != 1"});
    perf_data_close(recording);
    return summary;
}

static void fail_each_allocation_of_library(const char *path, const char *symbols) {
    pass_summary wanted = read_with_library(path, symbols);
    CHECK(!wanted.error && wanted.count > 0);
    for (long failing = 0, has_failed = true; has_failed; failing++) {
        failure.countdown = failing;
        pass_summary got = read_with_library(path, symbols);
        has_failed = failure.countdown < 0;
        failure.countdown = -1;
        if (got.error ? strcmp(got.error, "out-of-memory") == 0 : got.hash == wanted.hash) continue;
        failure.countdown = failing;
        failure.shows_stack = true;
        read_with_library(path, symbols);
        abort();
    }
}

int main(void) {
    static const char *const paths[] = {
        "tests/fuzz/seeds/container/eventheader-perf",
        "tests/fuzz/seeds/container/s390x-cpu-clock",
        "tests/fuzz/seeds/container/tracepoint-callchains-pipe",
        "tests/fuzz/seeds/container/perf61-profile-zstd",
        "tests/fuzz/seeds/mono/every-block",
    };
    for (size_t i = 0; i < PD_COUNT(paths); i++) {
        for (pass_kind kind = 0; kind < PASS_COUNT; kind++) fail_each_allocation(paths[i], kind);
    }
    fail_each_allocation("tests/fuzz/seeds/container/stat-record", PASS_CSV);
    fail_each_allocation_of_library(paths[0], NULL);
    fail_each_allocation_of_library(FIXTURES "evidence/relay.data", FIXTURES "evidence");
    return 0;
}
