/* The limit on the memory of groups, which is too large to reach through the package. */
#include "analysis/groups/groups.h"
#include "check.h"
#include "support/host.h"

static bool group_within(host *files, uint64_t limit, pd_bytes by, pd_bytes stats) {
    const pd_query everything = {0};
    pd_group_options options = {.paths = {by, PD_LITERAL("$period\0"), stats},
                                .top = UINT32_MAX,
                                .memory_limit = limit,
                                .with_labels = true,
                                .with_histograms = true};
    return host_run(files, pd_group_job(files->trace, &everything, &options), NULL);
}

int main(void) {
    pd_buffer file = host_load("examples/scheduler.data");
    host files = {.parts = {pd_buffer_bytes(&file)}, .part_count = 1};
    CHECK(host_open(&files));
    enum { SMALL = 16 << 10 };
    CHECK(group_within(&files, SMALL, PD_LITERAL("$cpu\0prev_state\0"), PD_LITERAL("$cpu\0")));

    /* Groups, their texts and their distributions each count towards it. */
    const pd_bytes costly[][2] = {
        {PD_LITERAL("$time\0"), PD_LITERAL("")},
        {PD_LITERAL("$text\0"), PD_LITERAL("")},
        {PD_LITERAL(""), PD_LITERAL("$time\0")},
    };
    for (size_t i = 0; i < PD_COUNT(costly); i++) {
        CHECK(!group_within(&files, SMALL, costly[i][0], costly[i][1]));
        CHECK_STR(files.error.code, "limit");
        CHECK(group_within(&files, PD_GROUP_MEMORY_LIMIT, costly[i][0], costly[i][1]));
    }
    host_close(&files);
    pd_buffer_free(&file);
    return 0;
}
