#include "perf/usual_events.h"

#include "perf/records/event.h"

/* Each has a loop of its own. The first two call nothing, so their state stays in registers, and
 * all are small enough for a WebAssembly engine to optimize within a few milliseconds. */
typedef enum { OUTLINES, TRACEPOINTS, OTHER_SAMPLES } sample_source;

PD_HOT_INLINE bool is_tracepoint(const pd_attr *attr) {
    return attr->is_usual && attr->has_plain_raw && attr->type.shape;
}

PD_HOT_INLINE bool name_thread(const pd_perf *perf, uint64_t time, pd_event *event) {
    const pd_recent_thread *recent = pd_threads_recent(&perf->threads, (int32_t)event->tid, time);
    if (recent) event->comm = recent->name;
    return recent != NULL;
}

/* False leaves the entry to the reader. */
PD_HOT_INLINE bool make_event(const pd_perf *perf, pd_event_type *const *types,
                              const pd_segment *segment, const pd_entry *entry, pd_event *event,
                              sample_source source) {
    uint64_t time = event->time = entry->key;
    if (source == OUTLINES ? !segment->outlines : !segment->scanned.block || !entry->sample_size)
        return false;
    const pd_attr *attr = (const pd_attr *)types[entry->attr_index];
    if (source == OUTLINES) {
        pd_read_outline(attr, &segment->outlines[entry - segment->entries], event);
        return name_thread(perf, time, event);
    }
    if (source == TRACEPOINTS && !is_tracepoint(attr)) return false;
    pd_bytes record = {segment->scanned.bytes.data + entry->offset, entry->sample_size};
    event->position = pd_scanned_position(&segment->scanned, entry);
    if (source == OTHER_SAMPLES && PD_UNLIKELY(!attr->is_usual))
        return pd_read_sample(attr, record, time, perf->swap, event) == PD_SAMPLE_IS_WHOLE;
    pd_read_fixed_parts(attr, record, false, true, event);
    bool is_whole = source == TRACEPOINTS
                        ? pd_read_plain_raw(attr, record, false, event)
                        : pd_read_sample_tail(attr, record, false, event) == PD_SAMPLE_IS_WHOLE;
    return is_whole && name_thread(perf, time, event);
}

PD_HOT_INLINE pd_event *merge_segments(const pd_perf *perf, pd_tournament *begun, uint64_t bound,
                                       pd_event *event, const pd_event *end, sample_source source) {
    pd_event_type *const *types = perf->trace->types.items;
    pd_turn *nodes = begun->nodes;
    size_t top = begun->top;
    for (pd_turn turn = nodes[top]; event < end && turn.key < bound; event++) {
        pd_segment *segment = turn.segment;
        const pd_entry *entry = segment->next;
        if (entry + 1 == segment->end || !make_event(perf, types, segment, entry, event, source))
            break;
        segment->next = ++entry;
        turn = pd_tournament_replay(nodes, top, segment->leaf, (pd_turn){entry->key, segment});
    }
    return event;
}

/* For a tournament of one, as in file order. */
PD_HOT_INLINE pd_event *follow_segment(const pd_perf *perf, pd_tournament *begun, uint64_t bound,
                                       pd_event *event, const pd_event *end, sample_source source) {
    pd_event_type *const *types = perf->trace->types.items;
    pd_turn *turn = &begun->nodes[begun->top];
    /* Storing an event cannot change a copy, so its members are loaded only once. */
    const pd_segment segment = *turn->segment;
    const pd_entry *entry = segment.next;
    end = event + PD_MIN(end - event, segment.end - entry - 1);
    for (; event < end && entry->key < bound; event++, entry++) {
        if (!make_event(perf, types, &segment, entry, event, source)) break;
    }
    turn->segment->next = entry;
    turn->key = entry->key;
    return event;
}

typedef pd_event *event_loop(const pd_perf *perf, pd_tournament *begun, uint64_t bound,
                             pd_event *event, const pd_event *end);

#define DEFINE_LOOP(loop, source)                                                                  \
    static pd_event *loop##_of_##source(const pd_perf *perf, pd_tournament *begun, uint64_t bound, \
                                        pd_event *event, const pd_event *end) {                    \
        return loop(perf, begun, bound, event, end, source);                                       \
    }

DEFINE_LOOP(merge_segments, OUTLINES)
DEFINE_LOOP(merge_segments, TRACEPOINTS)
DEFINE_LOOP(merge_segments, OTHER_SAMPLES)
DEFINE_LOOP(follow_segment, OUTLINES)
DEFINE_LOOP(follow_segment, TRACEPOINTS)
DEFINE_LOOP(follow_segment, OTHER_SAMPLES)

pd_event *pd_make_usual_events(const pd_perf *perf, pd_tournament *begun, uint64_t bound,
                               pd_event *event, const pd_event *end) {
    static event_loop *const loops[][2] = {
        [OUTLINES] = {merge_segments_of_OUTLINES, follow_segment_of_OUTLINES},
        [TRACEPOINTS] = {merge_segments_of_TRACEPOINTS, follow_segment_of_TRACEPOINTS},
        [OTHER_SAMPLES] = {merge_segments_of_OTHER_SAMPLES, follow_segment_of_OTHER_SAMPLES},
    };
    pd_turn winner = pd_tournament_winner(begun);
    if (winner.key >= bound || !pd_segment_is_ready(winner.segment)) return event;
    const pd_entry *entry = winner.segment->next;
    if (!entry->sample_size) return event;
    const pd_attr *attr = pd_perf_attr(perf, entry->attr_index);
    sample_source source = is_tracepoint(attr) ? TRACEPOINTS : OTHER_SAMPLES;
    if (winner.segment->outlines) source = OUTLINES;
    return loops[source][begun->count == 1](perf, begun, bound, event, end);
}
