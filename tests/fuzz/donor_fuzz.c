/* Any bytes as the formats of a recording that lost its own: as one format, and as tracing data. */
#include "check.h"
#include "output/host/batch.h"
#include "perf/salvage/donor.h"
#include "support/host.h"

enum { KEPT_SIZE = 8 << 10 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static pd_buffer recording;
    if (!recording.data) recording = host_load("tests/fixtures/recordings/cut-short.data");
    host killed = {.parts = {{recording.data, KEPT_SIZE}}, .part_count = 1};
    CHECK(host_open(&killed));
    pd_task *task = pd_donor_check_new(killed.trace, PD_LITERAL("donor"), PD_LITERAL("x86_64"));
    CHECK(task);
    pd_donor_add_format(task, PD_LITERAL("system"), (pd_bytes){data, size});
    pd_donor_add_strings(task, (pd_bytes){data, size});
    if (size && data[0] == 0x17) pd_donor_add_tracing_data(task, (pd_bytes){data, size});
    if (host_run(&killed, task, NULL)) {
        pd_query everything = {0};
        CHECK(host_run(
            &killed, pd_job_new(killed.trace, &everything, pd_batch_sink_new(false, NULL)), NULL));
    } else {
        CHECK(strcmp(killed.error.code, "bad-formats") == 0);
    }
    host_close(&killed);
    return 0;
}
