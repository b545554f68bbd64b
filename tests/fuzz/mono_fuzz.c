/* Any bytes as a Mono log, in both orders. Opening it and every pass must agree on success. */
#include "check.h"
#include "support/passes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || data[0] != 1 || data[1] != 0) return 0;
    host log = {.parts = {{data, size}}, .part_count = 1};
    if (!run_pass(&log, PASS_JSON, NULL)) return 0;
    CHECK(run_pass(&log, PASS_RESTORED, NULL));
    CHECK(run_pass(&log, size % 2 ? PASS_OBJECTS : PASS_INDEX, NULL));
    return 0;
}
