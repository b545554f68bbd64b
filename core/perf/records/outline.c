#include "perf/records/outline.h"

#include "perf/records/event.h"

/* False if a sample is not usual. It calls nothing, so it leaves out the shapes that payloads
 * decide. */
static bool outline_usual(pd_event_type *const *types, const uint8_t *segment,
                          const pd_entry *entries, size_t count, pd_outline *outlines,
                          bool *lacks_shapes) {
    bool has_shapes = true;
    for (size_t i = 0; i < count; i++) {
        const pd_entry *entry = &entries[i];
        pd_outline *outline = &outlines[i];
        const pd_attr *attr = (const pd_attr *)types[entry->attr_index];
        if (PD_UNLIKELY(!attr->is_usual)) return false;
        const uint8_t *record = segment + entry->offset;
        const pd_shape *shape = attr->type.shape;
        memcpy(outline->thread, record + attr->sample.tid, sizeof outline->thread);
        outline->period = pd_sample_period(attr, record, false);
        outline->cpu = pd_sample_cpu(attr, record, false);
        outline->shape = shape;
        if (PD_UNLIKELY(!shape)) has_shapes = false;
    }
    *lacks_shapes = !has_shapes;
    return true;
}

static bool find_shapes(const pd_perf *perf, const uint8_t *segment, const pd_entry *entries,
                        size_t count, pd_outline *outlines) {
    pd_event event = {0};
    for (size_t i = 0; i < count; i++) {
        if (outlines[i].shape) continue;
        pd_bytes record = {segment + entries[i].offset, entries[i].sample_size};
        event.record = record;
        pd_read_sample_tail(pd_perf_attr(perf, entries[i].attr_index), record, false, &event);
        if (!event.shape) return false;
        outlines[i].shape = event.shape;
    }
    return true;
}

pd_outline *pd_outline_samples(const pd_perf *perf, const uint8_t *segment, const pd_entry *entries,
                               size_t count) {
    pd_outline *outlines = malloc(count * sizeof *outlines);
    bool lacks_shapes = false;
    bool is_whole = outlines && outline_usual(perf->trace->types.items, segment, entries, count,
                                              outlines, &lacks_shapes);
    if (is_whole && (!lacks_shapes || find_shapes(perf, segment, entries, count, outlines)))
        return outlines;
    free(outlines);
    return NULL;
}
