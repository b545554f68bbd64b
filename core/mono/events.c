/* Events blocks: one thread's events, and the stacks that they imply. */
#include "mono/decoder.h"

/* A tag is `data << 3 | type`. From TYPE_METHOD on, data is `is_end << 4 | sub`. */
enum { TYPE_ENTER = 1, TYPE_EXIT = 3, TYPE_ALLOC, TYPE_METHOD, TYPE_CLASS, TYPE_OTHER };

#define CODE(type, sub) ((sub) << 3 | (type))

enum {
    END_BIT = 0x80,
    JIT = CODE(TYPE_METHOD, 0),
    METHOD_FREED = CODE(TYPE_METHOD, 1),
    JIT_FAILED = CODE(TYPE_METHOD, 4),
    CLASS_LOAD = CODE(TYPE_CLASS, 0),
    CLASS_UNLOAD = CODE(TYPE_CLASS, 1),
    EXCEPTION = CODE(TYPE_CLASS, 2),
    MONITOR = CODE(TYPE_CLASS, 3),
    CLASS_LOAD_FAILED = CODE(TYPE_CLASS, 4),
    THREAD = CODE(TYPE_OTHER, 1),
    COLLECTION = CODE(TYPE_OTHER, 2),
    MARK = CODE(TYPE_OTHER, 3),
    SWEEP = CODE(TYPE_OTHER, 4),
    RESIZE = CODE(TYPE_OTHER, 5),
    STOP_WORLD = CODE(TYPE_OTHER, 6),
    START_WORLD = CODE(TYPE_OTHER, 7),
    ALLOC_IN_JIT = CODE(TYPE_OTHER, 8),
    SECTION = CODE(TYPE_OTHER, 9),
};

/* A tag and two integers. */
enum { LONGEST_CALL = 21 };

/* The first call stands for the thread itself, so that every other has a caller. */
static uint32_t call_stack(const pd_mono_decoder *decoder) {
    return decoder->calls.items[decoder->calls.count - 1].stack;
}

static void advance(pd_mono_decoder *decoder, uint64_t ticks) {
    decoder->counter += ticks;
    decoder->time = pd_mono_time(decoder->log, decoder->counter);
}

/* What an enter or an exit comes to. */
typedef struct {
    pd_mono_kind kind;
    uint32_t stack;
    uint64_t period;
    uint64_t duration;
} call_event;

/* These two take the innermost open call, and give the one after the event. */
PD_HOT_INLINE pd_mono_call *enter(pd_mono *log, pd_mono_call *call, uint32_t method, uint64_t time,
                                  call_event *event) {
    uint32_t stack = pd_mono_push(&log->stacks, call->stack, pd_mono_method_frame(method, false));
    call[1] = (pd_mono_call){time, 0, method, stack};
    *event = (call_event){PD_MONO_ENTER, stack, 1, 0};
    return call + 1;
}

/* Frames that an exception unwound get no exit: their own time goes to the call that does end. An
 * exit with no enter belongs to a call from before logging began, and so ends every known call
 * too. */
PD_HOT_INLINE pd_mono_call *leave(pd_mono *log, const pd_mono_call *thread, pd_mono_call *call,
                                  uint32_t method, uint64_t time, call_event *event) {
    uint64_t in_callees = call->in_callees;
    while (PD_UNLIKELY(call->method != method && call > thread)) in_callees += (--call)->in_callees;
    uint64_t duration = 0;
    uint32_t stack = call->stack;
    if (PD_LIKELY(call > thread)) {
        duration = time - PD_MIN(time, call->entered);
        (--call)->in_callees += duration;
    } else {
        stack = pd_mono_push(&log->stacks, 0, pd_mono_method_frame(method, false));
    }
    *event = (call_event){PD_MONO_EXIT, stack, duration - PD_MIN(duration, in_callees), duration};
    return call;
}

PD_HOT_INLINE bool is_call_next(const pd_cursor *cursor) {
    return cursor->left && (*cursor->at & 5) == TYPE_ENTER;
}

/* Adds the event to one like it in the queue, if there is one. Otherwise it notes that the event
 * will be at `end`. */
PD_HOT_INLINE bool fold(const pd_mono_decoder *decoder, call_event event, const uint8_t *end) {
    const pd_mono *log = decoder->log;
    uint64_t *queued = &log->queued_calls.items[2 * event.stack + event.kind];
    if (PD_UNLIKELY(*queued < log->queue_origin)) {
        *queued = log->queue_origin + (size_t)(end - decoder->queue.data);
        return false;
    }
    pd_mono_item *item = (pd_mono_item *)(decoder->queue.data + (*queued - log->queue_origin));
    /* Only a damaged log has periods so long that their sum could wrap around. */
    if (PD_UNLIKELY((item->record.period | event.period) >> 62)) return false;
    item->repeats++;
    item->record.period += event.period;
    return true;
}

/* Makes room for calls until the queue is full. Only a call that is queued can add a stack, or go
 * deeper than those before it. */
static uint8_t *reserve_calls(pd_mono_decoder *decoder) {
    pd_mono *log = decoder->log;
    size_t most = decoder->queue_limit / sizeof(pd_mono_item) + 1;
    bool has_room = pd_array_reserve(&decoder->calls, most) &&
                    (!decoder->may_fold ||
                     pd_array_cover(&log->queued_calls, 2 * (log->stacks.nodes.count + most)));
    decoder->queue.failed |= !has_room;
    size_t left = decoder->queue_limit - decoder->queue.size;
    return has_room ? pd_buffer_reserve(&decoder->queue, left + pd_mono_item_size(1)) : NULL;
}

/* Nearly all of a large log is runs of enters and exits, so they are written straight to the queue,
 * and their state is kept in locals. The engine optimizes a function only between its calls. */
static __attribute__((noinline)) void decode_calls(pd_mono_decoder *decoder) {
    uint8_t *at = reserve_calls(decoder);
    if (!at) return;
    pd_mono *log = decoder->log;
    const uint8_t *full = decoder->queue.data + decoder->queue_limit;
    bool may_fold = decoder->may_fold;
    pd_cursor cursor = decoder->cursor;
    uint64_t counter = decoder->counter;
    pd_mono_call *thread = decoder->calls.items;
    pd_mono_call *call = thread + decoder->calls.count - 1;
    for (bool has_next = true; has_next && at < full;) {
        unsigned tag = *cursor.at++;
        cursor.left--;
        uint32_t method = pd_mono_method_id(log, pd_take_short_varint(&cursor) << 5 | tag >> 3);
        counter += pd_take_varint(&cursor);
        if (PD_UNLIKELY(cursor.overrun)) break;
        uint64_t time = pd_mono_time(log, counter);
        call_event event;
        call = (tag & 7) == TYPE_ENTER ? enter(log, call, method, time, &event)
                                       : leave(log, thread, call, method, time, &event);
        if (PD_UNLIKELY(!event.stack)) {
            decoder->queue.failed = true;
            break;
        }
        has_next = is_call_next(&cursor);
        /* The last of a run keeps its own time, which may be the end of the recording. */
        if (may_fold && has_next && cursor.left > LONGEST_CALL && fold(decoder, event, at))
            continue;
        bool is_exit = event.kind == PD_MONO_EXIT;
        pd_mono_item *item = (pd_mono_item *)at;
        item->time = time;
        item->subject = is_exit ? NULL : log->methods.items[method].full_name;
        item->value_count = is_exit;
        item->repeats = 0;
        item->record =
            (pd_mono_record){event.period, event.kind, decoder->block_chain, event.stack, method};
        item->values[0] = event.duration;
        at += pd_mono_item_size(is_exit);
    }
    decoder->cursor = cursor;
    decoder->calls.count = (size_t)(call - thread) + 1;
    advance(decoder, counter - decoder->counter);
    pd_buffer_commit(&decoder->queue, at);
}

static void emit(pd_mono_decoder *decoder, pd_mono_kind kind, uint64_t id, uint64_t value) {
    pd_mono_record record = {.kind = kind, .stack = call_stack(decoder), .id = (uint32_t)id};
    pd_mono_emit(decoder, record, &value, 1);
}

static void end_class_load(pd_mono_decoder *decoder, uint32_t class_id, bool succeeded) {
    while (decoder->loading.count && decoder->loading.items[--decoder->loading.count] != class_id) {
    }
    emit(decoder, PD_MONO_CLASS_LOAD_END, class_id, succeeded);
}

/* From Mono 2.6 two codes collide, so that a failed class load is written as an allocation with its
 * delta for a size. No class can be allocated while it is loading. */
static bool is_failed_load(const pd_mono_decoder *decoder, uint32_t class_id) {
    if (!(decoder->block->directives & PD_MONO_LOADS_HAVE_ID)) return false;
    size_t depth = decoder->loading.count;
    return !(decoder->log->flags & PD_MONO_PROFILES_ALLOCS) ||
           (class_id && depth && decoder->loading.items[depth - 1] == class_id);
}

static void decode_allocation(pd_mono_decoder *decoder, uint64_t written_class, bool in_jit) {
    pd_mono *log = decoder->log;
    pd_cursor *cursor = &decoder->cursor;
    uint8_t directives = decoder->block->directives;
    uint32_t class_id = pd_mono_class_id(log, written_class);
    uint64_t size = pd_take_varint(cursor);
    uint64_t caller = directives & PD_MONO_ALLOCS_HAVE_CALLER ? pd_take_varint(cursor) : 0;
    uint64_t object = directives & PD_MONO_ALLOCS_HAVE_ID ? pd_take_varint(cursor) : 0;
    if (!in_jit && is_failed_load(decoder, class_id)) {
        advance(decoder, size);
        end_class_load(decoder, class_id, false);
        return;
    }
    uint32_t stack = call_stack(decoder);
    if (!stack && directives & PD_MONO_ALLOCS_HAVE_STACK) stack = decoder->section;
    if (!stack && caller) {
        stack = pd_mono_push(&log->stacks, 0,
                             pd_mono_method_frame(pd_mono_method_id(log, caller), in_jit));
    }
    pd_mono_record record = {.period = size, .kind = PD_MONO_ALLOC, .stack = stack, .id = class_id};
    pd_mono_emit(decoder, record, (uint64_t[]){caller, in_jit, object}, 3);
}

/* Its frames are written innermost first, and the tree grows the other way. */
static void decode_section(pd_mono_decoder *decoder) {
    pd_mono_stacks *stacks = &decoder->log->stacks;
    pd_cursor *cursor = &decoder->cursor;
    uint64_t keep = pd_take_varint(cursor);
    uint64_t count = pd_take_varint(cursor);
    const uint8_t *first = cursor->at;
    for (uint64_t i = 0; i < count && !cursor->overrun; i++) pd_take_varint(cursor);
    if (cursor->overrun) return;
    uint32_t stack = decoder->section;
    while (stacks->nodes.items[stack].depth > keep) stack = stacks->nodes.items[stack].caller;
    for (const uint8_t *end = cursor->at, *start; end > first; end = start) {
        for (start = end - 1; start > first && !(start[-1] & 0x80);) start--;
        pd_cursor one = pd_cursor_over((pd_bytes){start, (size_t)(end - start)}, false);
        uint64_t frame = pd_take_varint(&one);
        uint32_t method = pd_mono_method_id(decoder->log, frame >> 1);
        stack = pd_mono_push(stacks, stack, pd_mono_method_frame(method, frame & 1));
    }
    decoder->section = stack;
    pd_mono_record record = {.kind = PD_MONO_STACK, .stack = stack, .id = (uint32_t)keep};
    pd_mono_emit(decoder, record, &count, 1);
}

static void decode_monitor(pd_mono_decoder *decoder, uint32_t class_id) {
    uint64_t what = pd_take_varint(&decoder->cursor);
    uint64_t object = pd_take_varint(&decoder->cursor);
    uint32_t stack = call_stack(decoder) ? call_stack(decoder) : decoder->section;
    pd_mono_record record = {.kind = PD_MONO_MONITOR, .stack = stack, .id = class_id};
    if (decoder->is_waiting && what != PD_MONO_CONTENTION) {
        record.period = decoder->time - PD_MIN(decoder->time, decoder->waiting_since);
    }
    decoder->is_waiting = what == PD_MONO_CONTENTION;
    decoder->waiting_since = decoder->time;
    pd_mono_emit(decoder, record, (uint64_t[]){what, object}, 2);
}

static void note_thread(pd_mono_decoder *decoder, uint64_t tid, bool is_end) {
    emit(decoder, PD_MONO_THREAD_START + is_end, 0, tid);
    if (!is_end || tid != decoder->block->tid) return;
    /* A later thread may get the same id. */
    decoder->calls.count = 1;
    decoder->loading.count = 0;
    decoder->section = 0;
    decoder->is_waiting = false;
}

static void note_phase(pd_mono_decoder *decoder, pd_mono_kind kind, uint64_t value) {
    emit(decoder, kind, value >> 8, value & 0xff);
}

/* Decodes the events that start with a value and a time delta. */
static bool decode_timed(pd_mono_decoder *decoder, unsigned code, bool is_end) {
    uint64_t value = pd_take_varint(&decoder->cursor);
    uint32_t method = pd_mono_method_id(decoder->log, value);
    uint32_t class_id = pd_mono_class_id(decoder->log, value);
    advance(decoder, pd_take_varint(&decoder->cursor));
    switch (code) {
    case JIT:
    case JIT_FAILED:
        emit(decoder, PD_MONO_JIT_START + is_end, method, code == JIT);
        return true;
    case METHOD_FREED:
        emit(decoder, PD_MONO_METHOD_FREED, method, 0);
        return true;
    case CLASS_LOAD:
    case CLASS_LOAD_FAILED:
        if (is_end) {
            end_class_load(decoder, class_id, code == CLASS_LOAD);
        } else {
            if (!pd_array_push(&decoder->loading, class_id)) decoder->out_of_memory = true;
            emit(decoder, PD_MONO_CLASS_LOAD_START, class_id, 0);
        }
        return true;
    case CLASS_UNLOAD:
        emit(decoder, PD_MONO_CLASS_UNLOAD_START + is_end, class_id, 0);
        return true;
    case EXCEPTION:
        emit(decoder, PD_MONO_EXCEPTION, class_id, 0);
        return true;
    case MONITOR:
        decode_monitor(decoder, class_id);
        return true;
    case THREAD:
        note_thread(decoder, value, is_end);
        return true;
    case COLLECTION:
    case MARK:
    case SWEEP:
        note_phase(decoder, PD_MONO_GC_START + (code - COLLECTION) / 8 * 2 + is_end, value);
        return true;
    case STOP_WORLD:
    case START_WORLD:
        note_phase(decoder, PD_MONO_GC_STOP_WORLD_START + (code - STOP_WORLD) / 8 * 2 + is_end,
                   value);
        return true;
    default:
        return false;
    }
}

/* False for an unknown tag. */
static bool decode_event(pd_mono_decoder *decoder, unsigned tag) {
    pd_cursor *cursor = &decoder->cursor;
    unsigned code = tag & ~(unsigned)END_BIT;
    if ((tag & 7) == TYPE_ALLOC) {
        decode_allocation(decoder, pd_take_varint(cursor) << 5 | tag >> 3, false);
    } else if (code == ALLOC_IN_JIT) {
        decode_allocation(decoder, pd_take_varint(cursor), true);
    } else if (code == SECTION) {
        decode_section(decoder);
    } else if (code == RESIZE) {
        uint64_t size = pd_take_varint(cursor);
        emit(decoder, PD_MONO_GC_RESIZE, pd_take_varint(cursor), size);
    } else {
        uint64_t counter = decoder->counter;
        if (decode_timed(decoder, code, tag & END_BIT)) return true;
        decoder->counter = counter; /* The next block may go on from here. */
        return false;
    }
    return true;
}

bool pd_mono_decode_events(pd_mono_decoder *decoder) {
    if (!pd_array_cover(&decoder->calls, 0)) {
        decoder->out_of_memory = true;
        return false;
    }
    decoder->log->queue_origin += UINT32_MAX;
    while (pd_mono_has_room(decoder)) {
        if (is_call_next(&decoder->cursor)) {
            decode_calls(decoder);
            continue;
        }
        unsigned tag = pd_take_u8(&decoder->cursor);
        if (tag == 0) return false;
        if (!decode_event(decoder, tag)) return pd_mono_fail(decoder, "an event's code is unknown");
    }
    return true;
}
