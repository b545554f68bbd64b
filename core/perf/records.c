#include "perf/metadata_state.h"

static const char *const kinds[] = {
    [1] = "mmap",
    "lost",
    "comm",
    "exit",
    "throttle",
    "unthrottle",
    "fork",
    "read",
    "sample",
    "mmap2",
    "aux",
    "itrace_start",
    "lost_samples",
    "switch",
    "switch_cpu_wide",
    "namespaces",
    "ksymbol",
    "bpf_event",
    "cgroup",
    "text_poke",
    "aux_output_hw_id",
    "callchain_deferred",
};

const pd_shape *pd_perf_record_shape(pd_perf *perf, uint32_t type, uint16_t misc,
                                     const pd_attr *attr) {
    (void)misc;
    pd_trace *trace = perf->trace;
    pd_perf_metadata *metadata = pd_perf_metadata_of(perf);
    if (!metadata) return NULL;
    if (type >= PD_COUNT(kinds)) type = 0;
    uint64_t key = (uint64_t)(attr ? attr->type.index + 1 : 0) << 32 | type;
    uint32_t found = pd_map_get(&metadata->record_shapes, key);
    if (found) return trace->shapes.items[found - 1];
    pd_shape *shape = pd_arena_new(&trace->arena, pd_shape, 1);
    if (!shape) return NULL;
    shape->kind = type ? kinds[type] : "unknown";
    shape->name = pd_arena_copy(&trace->arena, pd_bytes_of(shape->kind));
    shape->type = attr ? &attr->type : NULL;
    shape->fields = &pd_no_fields;
    bool added = !trace->arena.failed && pd_trace_add_shape(trace, shape) &&
                 pd_map_set(&metadata->record_shapes, key, shape->index + 1);
    return added ? shape : NULL;
}
