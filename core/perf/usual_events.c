#include "perf/usual_events.h"

#include "perf/records/event.h"

/* Each has a loop of its own. The first two call nothing, so their state stays in registers, and
 * all are small enough for a WebAssembly engine to optimize within a few milliseconds. */
typedef enum { OUTLINES, TRACEPOINTS, OTHER_SAMPLES } sample_source;

PD_HOT_INLINE bool is_tracepoint(const pd_attr *attr) {
    return attr->is_usual && attr->has_plain_raw && attr->type.shape;
}

PD_HOT_INLINE bool read_sample(pd_event_type *const *types, const pd_segment *segment,
                               const pd_entry *entry, pd_event *event, sample_source source) {
    if (!segment->scanned.block || !entry->sample_size) return false;
    const pd_attr *attr = (const pd_attr *)types[entry->attr_index];
    if (source == TRACEPOINTS ? !is_tracepoint(attr) : !attr->is_usual) return false;
    pd_bytes record = {segment->scanned.bytes.data + entry->offset, entry->sample_size};
    event->position = pd_segment_position(segment, entry);
    pd_read_fixed_parts(attr, record, false, true, event);
    if (source == TRACEPOINTS) return pd_read_plain_raw(attr, record, false, event);
    return pd_read_sample_tail(attr, record, false, event) == PD_SAMPLE_IS_WHOLE;
}

PD_HOT_INLINE pd_event *make_events(pd_perf *perf, pd_tournament *begun, uint64_t bound,
                                    pd_event *event, const pd_event *end, sample_source source) {
    pd_event_type *const *types = perf->trace->types.items;
    pd_turn *nodes = begun->nodes;
    size_t top = begun->top;
    for (pd_turn turn = nodes[top]; event < end && turn.key < bound; event++) {
        pd_segment *segment = turn.segment;
        const pd_entry *entry = segment->next;
        if (entry + 1 == segment->end) break;
        event->time = turn.key;
        if (source == OUTLINES) {
            if (!segment->outlines) break;
            pd_read_outline(&segment->outlines[entry - segment->entries], event);
        } else if (!read_sample(types, segment, entry, event, source)) {
            break;
        }
        const pd_recent_thread *recent =
            pd_threads_recent(&perf->threads, (int32_t)event->tid, turn.key);
        if (!recent) break;
        event->comm = recent->name;
        segment->next = ++entry;
        turn = pd_tournament_replay(nodes, top, segment->leaf, (pd_turn){entry->key, segment});
    }
    return event;
}

#define DEFINE_LOOP(name, source)                                                                  \
    PD_COLD pd_event *name(pd_perf *perf, pd_tournament *begun, uint64_t bound, pd_event *event,   \
                           const pd_event *end) {                                                  \
        return make_events(perf, begun, bound, event, end, source);                                \
    }

DEFINE_LOOP(from_outlines, OUTLINES)
DEFINE_LOOP(from_tracepoints, TRACEPOINTS)
DEFINE_LOOP(from_other_samples, OTHER_SAMPLES)

pd_event *pd_make_usual_events(pd_perf *perf, pd_tournament *begun, uint64_t bound, pd_event *event,
                               const pd_event *end) {
    pd_turn winner = pd_tournament_winner(begun);
    if (winner.key >= bound) return event;
    if (winner.segment->outlines) return from_outlines(perf, begun, bound, event, end);
    const pd_entry *entry = winner.segment->next;
    if (!entry->sample_size) return event;
    bool has_shape = is_tracepoint(pd_perf_attr(perf, entry->attr_index));
    return (has_shape ? from_tracepoints : from_other_samples)(perf, begun, bound, event, end);
}
