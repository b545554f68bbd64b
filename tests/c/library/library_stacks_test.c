/* Stacks against perf's, with the symbols brought in each way and found on this machine. */
#include "support/library.h"

#include <inttypes.h>

#define PROFILE "examples/profile.data"
#define SYMBOLS "examples/symbols"
#define CALC "/opt/demo/bin/calc"

/* Compares the frames of each binary whose path starts with `prefix`, and closes the recording. */
static void check_stacks(perf_data *recording, const char *prefix) {
    char *whole =
        output_of(NULL, "gzip -dc " RECORDINGS "profile-fp.stacks.txt.gz | tr -s ' \\t' ' '");
    char *rest = whole;
    size_t checked = 0;
    perf_data_reader *reader = start_pass(recording, NULL);
    for (const perf_data_event *event; (event = perf_data_next(reader));) {
        CHECK(strstr(take_line(&rest), "cpu-clock"));
        const perf_data_frame *frames;
        size_t count = perf_data_event_stack(event, 0, &frames);
        for (const perf_data_frame *frame = frames; frame < frames + count; frame++) {
            const char *wanted = take_line(&rest);
            if (strncmp(strrchr(wanted, '(') + 1, prefix, strlen(prefix)) != 0) continue;
            /* perf names a caller by its return address, which may begin the next function. */
            if (strstr(wanted, "[unknown]") || (frame > frames && strstr(wanted, "+0x0 ")))
                continue;
            char got[512];
            snprintf(got, sizeof got, " %" PRIx64 " %.*s+0x%" PRIx64 " (%.*s)", frame->address,
                     PERF_DATA_SPAN_ARGS(frame->symbol), frame->offset,
                     PERF_DATA_SPAN_ARGS(frame->binary));
            CHECK_STR(got, wanted);
            CHECK_EQ(frame->is_kernel, *prefix == '[');
            checked++;
        }
        CHECK_STR(take_line(&rest), "");
    }
    CHECK(checked > 400 && !perf_data_reader_error(reader));
    CHECK(find_warning(recording, "symbols-missing"));
    perf_data_close(recording);
    free(whole);
}

static perf_data *profile_with(const char *symbols) {
    perf_data *recording = open_recording(PROFILE);
    CHECK(perf_data_add_symbols(recording, symbols, NULL));
    return recording;
}

/* No binary has been loaded yet, so the pass has to stop for each. */
static void check_filter(void) {
    char *count = output_of(NULL, "gzip -dc " RECORDINGS "profile-fp.stacks.txt.gz | "
                                  "awk -v RS= '/ parse_term\\+/ { n++ } END { print n }'");
    perf_data *recording = profile_with(SYMBOLS);
    pass_summary summary =
        summarize(recording, &(perf_data_query){.where = "$stack == \"parse_term\""});
    CHECK(!summary.error && summary.count > 0);
    CHECK_EQ(summary.count, strtoul(count, NULL, 10));
    perf_data_close(recording);
    free(count);
}

static void check_brought(const char *folder) {
    check_stacks(profile_with(SYMBOLS), "/opt/demo/");
    check_stacks(profile_with(SYMBOLS), "[kernel");
    check_stacks(profile_with(SYMBOLS CALC), CALC);

    size_t size;
    char *packed = output_of(&size, "gzip -c " SYMBOLS CALC);
    perf_data *recording = open_recording(PROFILE);
    CHECK(perf_data_add_symbols_memory(recording, "calc.gz", packed, size, NULL));
    perf_data_problem error;
    CHECK(!perf_data_add_symbols_memory(recording, "cut.gz", packed, size / 2, &error));
    CHECK_STR(error.message, "cut.gz: The gzip data is cut short.");
    CHECK(!perf_data_add_symbols(recording, "absent", &error));
    CHECK_STR(error.code, "io");
    CHECK(perf_data_add_symbols(recording, "README.md", NULL));
    CHECK(find_warning(recording, "symbols-unusable"));
    check_stacks(recording, CALC);
    free(packed);

    /* Only its build id shows what this file is. */
    free(output_of(NULL, "mkdir -p %s/a/b && cp " SYMBOLS CALC " %s/a/b/renamed", folder, folder));
    check_stacks(profile_with(folder), CALC);
}

/* The first frame in calc. Its spans outlast its event. */
static perf_data_frame frame_in_calc(perf_data *recording, unsigned flags) {
    perf_data_reader *reader = start_pass(recording, NULL);
    for (;;) {
        const perf_data_event *event = perf_data_next(reader);
        CHECK(event);
        const perf_data_frame *frames;
        if (perf_data_event_stack(event, flags, &frames) && frames->binary.size == strlen(CALC) &&
            memcmp(frames->binary.data, CALC, strlen(CALC)) == 0) {
            return *frames;
        }
    }
}

static void check_found_in_cache(const char *folder) {
    perf_data *unaided = open_recording(PROFILE);
    perf_data_span id = frame_in_calc(unaided, 0).build_id;
    char hex[41];
    CHECK_EQ(id.size, 20);
    for (size_t i = 0; i < id.size; i++) snprintf(hex + 2 * i, 3, "%02x", (uint8_t)id.data[i]);
    perf_data_close(unaided);
    free(output_of(NULL, "mkdir -p %s" CALC "/%s && cp " SYMBOLS CALC " %s" CALC "/%s/elf", folder,
                   hex, folder, hex));
    setenv("PERF_BUILDID_DIR", folder, true); /* NOLINT(concurrency-mt-unsafe) */
    check_stacks(perf_data_open(PROFILE, 0, NULL), CALC);
    unaided = open_recording(PROFILE);
    CHECK_EQ(frame_in_calc(unaided, 0).symbol.size, 0);
    perf_data_close(unaided);
}

/* This recording has no build ids, so a survey of its stacks tells the two builds apart. */
static void check_evidence(const char *binary, const char *innermost) {
    perf_data *recording = open_recording(FIXTURES "evidence/relay.data");
    CHECK(perf_data_add_symbols(recording, binary, NULL));
    const perf_data_frame *frames;
    CHECK(perf_data_event_stack(perf_data_next(start_pass(recording, NULL)), 0, &frames) > 10);
    CHECK_TEXT(frames->symbol.data, frames->symbol.size, innermost);
    perf_data_close(recording);
}

/* Gives the frames of a sample at 0x4012a1 in sorter. */
static size_t stack_in_sorter(perf_data *recording, unsigned flags,
                              const perf_data_frame **frames) {
    perf_data_query query = {.from = 926886106941, .to = 926886106941};
    return perf_data_event_stack(perf_data_next(start_pass(recording, &query)), flags, frames);
}

static void check_lines(perf_data *recording) {
    /* What llvm-symbolizer gives for that address. */
    static const char *const wanted[] = {"rnd /opt/demo/src/common.h:9",
                                         "fill /opt/demo/src/sorter.c:4"};
    const perf_data_frame *frames;
    size_t plain_count = stack_in_sorter(recording, 0, &frames);
    CHECK(!frames->is_inline && frames->line == 0);
    CHECK(stack_in_sorter(recording, PERF_DATA_STACK_LINES | PERF_DATA_STACK_INLINES, &frames) >
          plain_count);
    for (size_t i = 0; i < PD_COUNT(wanted); i++) {
        char got[256];
        snprintf(got, sizeof got, "%.*s %.*s:%" PRIu32, PERF_DATA_SPAN_ARGS(frames[i].symbol),
                 PERF_DATA_SPAN_ARGS(frames[i].file), frames[i].line);
        CHECK_STR(got, wanted[i]);
        CHECK_EQ(frames[i].is_inline, i + 1 < PD_COUNT(wanted));
    }
    perf_data_close(recording);
}

/* Only the first files stay open. These differ in size, so none stands in for another. */
static perf_data *profile_with_many_files(const char *last) {
    perf_data *recording = open_recording(PROFILE);
    for (int i = 1; i <= 70; i++) {
        free(output_of(NULL, "rm -f %s; (cat " SYMBOLS CALC "; head -c %d /dev/zero) >%s", last, i,
                       last));
        CHECK(perf_data_add_symbols(recording, last, NULL));
    }
    free(output_of(NULL, "rm %s; cp " SYMBOLS "/opt/demo/bin/sorter %s", last, last));
    CHECK(perf_data_add_symbols(recording, last, NULL));
    return recording;
}

static void check_reading_again(const char *folder) {
    char path[256];
    snprintf(path, sizeof path, "%s/binary", folder);
    check_lines(profile_with(SYMBOLS));
    check_lines(profile_with_many_files(path));

    perf_data *recording = profile_with(path);
    free(output_of(NULL, "echo changed >>%s", path));
    const perf_data_frame *frames;
    CHECK(stack_in_sorter(recording, PERF_DATA_STACK_LINES, &frames) && frames->line == 0);
    CHECK(find_warning(recording, "debug-data-damaged"));
    perf_data_close(recording);
}

int main(void) {
    char *folder = output_of(NULL, "mktemp -d | tr -d '\\n'");
    check_brought(folder);
    check_filter();
    check_found_in_cache(folder);
    check_reading_again(folder);
    check_evidence(FIXTURES "evidence/relay", "finish");
    check_evidence(FIXTURES "evidence", "finish");
    check_evidence(FIXTURES "evidence/other", "");
    free(output_of(NULL, "rm -r %s", folder));
    free(folder);
    return 0;
}
