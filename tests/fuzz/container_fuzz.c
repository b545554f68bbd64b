/* Any bytes as a recording: every record decoded, in both orders, from a file and from a stream.
 * PART_MARK splits the input into the files of a directory. */
#include "check.h"
#include "support/passes.h"

#define PART_MARK PD_LITERAL("-next-part-")

static host split(pd_bytes input) {
    host files = {.parts = {input}, .part_count = 1};
    for (size_t at = 0; at < input.size && files.part_count < HOST_MAX_PARTS; at++) {
        pd_bytes rest = {input.data + at, input.size - at};
        if (rest.data[0] != '-' || !pd_bytes_start_with(rest, PART_MARK)) continue;
        files.parts[files.part_count - 1].size -= rest.size;
        at += PART_MARK.size;
        files.parts[files.part_count++] = (pd_bytes){input.data + at, input.size - at};
    }
    return files;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    host files = split((pd_bytes){data, size});
    pd_buffer from_file = {0};
    pd_buffer from_stream = {0};
    bool is_read = run_pass(&files, PASS_JSON, &from_file);
    if (is_read) {
        run_pass(&files, PASS_OBJECTS, NULL);
        run_pass(&files, PASS_SCRIPT, NULL);
        static const pass_kind others[] = {PASS_TABLES, PASS_CSV, PASS_RESTORED, PASS_SELECTED,
                                           PASS_LABELS};
        run_pass(&files, others[size % PD_COUNT(others)], NULL);
    }
    host stream = {.parts = {{data, size}}, .part_count = 1, .chunk_size = 1 + size % 997};
    if (files.part_count == 1 && run_pass(&stream, PASS_JSON, &from_stream) && is_read) {
        CHECK(pd_bytes_equal(pd_buffer_bytes(&from_file), pd_buffer_bytes(&from_stream)));
    }
    pd_buffer_free(&from_file);
    pd_buffer_free(&from_stream);
    return 0;
}
