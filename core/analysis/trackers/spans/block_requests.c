/* Times block requests: in the kernel's queue from insert to issue, and on the device from issue to
 * completion. The tracepoints give a request no id, so it is known by its device, its operation and
 * its first sector, which a merge or a partial completion changes. */
#include "analysis/trackers/spans/sources.h"
#include "base/digits.h"
#include "model/float_text.h"

typedef enum { QUEUED = 1, ON_DEVICE } request_stage;

/* Only a discard is longer. */
enum { MAX_SEARCHED_SECTORS = 1 << 16 };

typedef struct {
    uint32_t device;
    uint32_t sectors;
    uint64_t sector;
    uint8_t operation;
} block_request;

/* In `rwbs`, an F before the operation asks for a flush first. The operation F is that flush. */
static uint8_t operation_in(const pd_value *rwbs) {
    if (!rwbs || rwbs->bytes.size == 0) return 0;
    const uint8_t *letters = rwbs->bytes.data;
    return letters[letters[0] == 'F' && rwbs->bytes.size > 1 && strchr("RWDN", letters[1])];
}

static block_request request_in(const pd_mark *mark) {
    block_request request = {.device = (uint32_t)mark->fields[0]->u,
                             .sector = mark->fields[1]->u,
                             .sectors = (uint32_t)mark->fields[2]->u,
                             .operation = operation_in(mark->fields[3])};
    /* A flush or a driver's command has no sectors. It is issued as 0 + 0, but completes at -1. */
    if (request.sector == UINT64_MAX) request.sector = request.sectors = 0;
    return request;
}

static uint64_t key_of(request_stage stage, block_request request) {
    uint64_t kind = (uint64_t)request.device << 32 | (uint32_t)request.operation << 16 |
                    (uint32_t)(request.sectors == 0) << 8 | stage;
    return pd_span_key(pd_span_key('b', kind), request.sector);
}

static pd_span_name *name_of(pd_spans *spans, request_stage stage, uint32_t device) {
    enum { MINOR_BITS = 20 };
    uint8_t text[3 * PD_DIGITS_ROOM];
    uint8_t *numbers = PD_WRITE_LITERAL(text, "Disk ");
    uint8_t *end = PD_WRITE_LITERAL(pd_write_decimal(numbers, device >> MINOR_BITS), ",");
    end = pd_write_decimal(end, device & ((1U << MINOR_BITS) - 1));
    if (stage == QUEUED) end = PD_WRITE_LITERAL(end, " queued");
    pd_span_name *name = pd_name_span_or_pool(spans, stage == QUEUED ? "block queue" : "block",
                                              (pd_bytes){numbers, (size_t)(end - numbers)});
    if (name && !name->activity.track) {
        pd_put_on_track(spans, name, (pd_bytes){text, (size_t)(end - text)});
    }
    return name;
}

static pd_open_span *begin(pd_spans *spans, const pd_mark *mark, request_stage stage,
                           block_request request) {
    spans->sector_bits |= request.sectors;
    pd_open_span *span = pd_begin_span(spans, mark, name_of(spans, stage, request.device),
                                       key_of(stage, request), false);
    if (span) span->request.sectors = request.sectors;
    return span;
}

/* Takes a span back, and begins one for `request` in its place, with the same start and thread. */
static void carry_over(pd_spans *spans, const pd_mark *mark, pd_open_span *span,
                       request_stage stage, block_request request) {
    pd_event event = *mark->event;
    event.time = span->start;
    pd_mark first = {.event = &event, .thread = span->thread, .match = span->match};
    pd_cancel_span(spans, span);
    begin(spans, &first, stage, request);
}

static void on_insert(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    block_request request = request_in(mark);
    pd_open_span *waiting = pd_find_span(spans, key_of(QUEUED, request));
    if (waiting && waiting->request.is_requeued) {
        waiting->request.is_requeued = false;
    } else {
        begin(spans, mark, QUEUED, request);
    }
}

/* Queued requests grow at either end and join each other, and the events that say so are seldom
 * recorded. So this finds all that lie within an issued request, and keeps the one that has waited
 * longest, as the kernel's own accounting does. */
static pd_open_span *merge_queued(pd_spans *spans, block_request issued) {
    uint32_t bits = spans->sector_bits | issued.sectors;
    uint32_t step = bits & (0 - bits);
    uint32_t searched = PD_MIN(issued.sectors, MAX_SEARCHED_SECTORS);
    pd_open_span *oldest = NULL;
    uint64_t offset = 0;
    do {
        block_request part = issued;
        part.sector += offset;
        pd_open_span *span = pd_find_span(spans, key_of(QUEUED, part));
        if (span && span->request.sectors > issued.sectors - offset) span = NULL;
        offset += span ? span->request.sectors : step;
        if (!span) continue;
        bool is_older = !oldest || span->start < oldest->start;
        if (oldest) pd_cancel_span(spans, is_older ? oldest : span);
        if (is_older) oldest = span;
    } while (offset < searched && spans->open_by_key.count > 0);
    return oldest;
}

enum { HAS_INSERTS = 1, HAS_COMPLETIONS = 2 };

static void on_issue(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    block_request request = request_in(mark);
    /* A request that goes straight to the device is never inserted. */
    pd_open_span *waiting = mark->variant & HAS_INSERTS ? merge_queued(spans, request) : NULL;
    pd_mark issue = *mark;
    uint64_t queued_since = waiting ? waiting->start : 0;
    const pd_held_intervals *held = &tracker->pass->held;
    uint64_t held_before = held->total;
    if (waiting) {
        /* The request is its inserter's, though a kernel worker often issues it. */
        issue.thread = waiting->thread;
        pd_end_span(spans, mark, waiting);
    }
    if (!(mark->variant & HAS_COMPLETIONS)) return;
    pd_open_span *span = begin(spans, &issue, ON_DEVICE, request);
    if (!span) return;
    span->request.queued_since = queued_since;
    span->request.held_wait = held->total > held_before ? held->total : 0;
}

/* The device had no room or gave up, so the request's wait did not end at its issue after all. */
static void on_requeue(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    block_request request = request_in(mark);
    pd_open_span *span = pd_find_span(spans, key_of(ON_DEVICE, request));
    if (span && !(mark->variant & HAS_INSERTS)) {
        pd_cancel_span(spans, span);
        return;
    }
    if (span) {
        uint64_t wait = span->request.held_wait;
        if (span->request.queued_since &&
            (!wait || pd_held_take_back(&tracker->pass->held, wait))) {
            span->start = span->request.queued_since;
        }
        carry_over(spans, mark, span, QUEUED, request);
    }
    span = pd_find_span(spans, key_of(QUEUED, request));
    if (span) span->request.is_requeued = true;
}

static void on_completion(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    block_request done = request_in(mark);
    pd_open_span *span = pd_find_span(spans, key_of(ON_DEVICE, done));
    /* A write that needed a flush completes once more after that flush, with no length. */
    if (!span && done.sectors == 0 && done.operation == 'W') return;
    if (!span || done.sectors >= span->request.sectors) {
        pd_end_span(spans, mark, span);
        return;
    }
    block_request rest = done;
    rest.sector += done.sectors;
    rest.sectors = span->request.sectors - done.sectors;
    carry_over(spans, mark, span, ON_DEVICE, rest);
}

void pd_subscribe_to_block_requests(pd_spans *spans, pd_seen_shape *shape) {
    static const struct {
        const char *name;
        pd_mark_handler *handle;
    } events[] = {
        {"block:block_rq_insert", on_insert},
        {"block:block_rq_complete", on_completion},
        {"block:block_rq_issue", on_issue},
        {"block:block_rq_requeue", on_requeue},
    };
    pd_pass *pass = spans->tracker.pass;
    for (size_t i = 0; i < PD_COUNT(events); i++) {
        if (!pd_is_named(shape->shape->name, events[i].name, NULL)) continue;
        uint8_t recorded = pd_has_event_type(pass->trace, events[0].name, NULL) * HAS_INSERTS |
                           pd_has_event_type(pass->trace, events[1].name, NULL) * HAS_COMPLETIONS;
        if (!recorded || !pd_has_event_type(pass->trace, events[2].name, NULL)) return;
        pd_role *role = pd_arena_new(&pass->arena, pd_role, 1);
        if (!role) return;
        *role = (pd_role){.handle = events[i].handle,
                          .variant = recorded,
                          .fields = {"dev", "sector", "nr_sector", "$rwbs"},
                          .needs_time = true};
        pd_subscribe(&spans->tracker, shape, role);
    }
}
