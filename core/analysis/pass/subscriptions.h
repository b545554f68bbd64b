/* How a tracker says which events it reads and which of their fields, and how they reach it. Names
 * are looked up once for each shape, and an event is decoded once for all trackers. */
#ifndef PD_ANALYSIS_PASS_SUBSCRIPTIONS_H
#define PD_ANALYSIS_PASS_SUBSCRIPTIONS_H

#include "analysis/pass/tracker.h"

enum { PD_MAX_ROLE_FIELDS = 5 };

typedef struct pd_role pd_role;

/* An event as a tracker gets it. It comes whether or not the query accepts it, since an interval
 * that the query chooses may begin or end with an event that it does not. */
typedef struct {
    const pd_event *event;
    const pd_role *role;
    pd_seen_thread *thread; /* The thread of a sample; NULL if it has no id, and for a record. */
    /* The fields that the role names, with NULL for an optional one that is absent. */
    const pd_value *fields[PD_MAX_ROLE_FIELDS];
    uint8_t variant;   /* Copied from the role. */
    uint8_t interrupt; /* A pd_interrupt, if the role wants it. */
    pd_match match;    /* What pd_match_event() gave. */
} pd_mark;

typedef void pd_mark_handler(pd_tracker *tracker, const pd_mark *mark);

/* What one kind of event means to a tracker. */
struct pd_role {
    const char *name; /* A pattern for pd_is_named(). */
    pd_mark_handler *handle;
    uint8_t variant; /* Tells apart the roles that share a handler. */
    /* Each names an integer. A leading `?` makes it optional, and a `$` makes it optional text. */
    const char *fields[PD_MAX_ROLE_FIELDS];
    bool is_record;       /* `name` is a kind of record, such as "fork", and not a sample's name. */
    bool wants_interrupt; /* The mark is to say what interrupt the CPU was handling. */
    bool needs_time;      /* An event with no time does not get this role. */
    bool checks_fields;   /* Though it names no field, a malformed event is counted and skipped. */
};

/* Whether an event's name fits a pattern, in which one `*` may stand for any text. If `stem` is not
 * NULL, it is set to that text. */
bool pd_is_named(pd_bytes name, const char *pattern, pd_bytes *stem);
/* Whether such an event was chosen for recording; if `stem` is not NULL, with that for the `*`. */
bool pd_has_event_type(const pd_trace *trace, const char *pattern, const pd_bytes *stem);

/* Gives the shape's events this role, whatever their name. The role must outlive the pass. Returns
 * false, and does nothing, if the shape lacks one of the role's fields. */
bool pd_subscribe(pd_tracker *tracker, pd_seen_shape *shape, const pd_role *role);
/* Gives the shape's events the first of the roles whose name and fields they have, if any. */
void pd_subscribe_by_name(pd_tracker *tracker, pd_seen_shape *shape, const pd_role *roles,
                          size_t count);

/* Has each of the shape's samples that the query accepts passed to the tracker's `take_sample`. */
static inline void pd_subscribe_to_samples(const pd_tracker *tracker, pd_seen_shape *shape) {
    shape->sample_takers |= 1U << tracker->number;
}

/* Notes a new shape, and lets each tracker subscribe to it. NULL when out of memory. */
pd_seen_shape *pd_add_seen_shape(pd_pass *pass, const pd_shape *shape);
/* Calls the handler of each role that the event has. */
void pd_deliver_marks(pd_pass *pass, const pd_seen_shape *shape, const pd_event *event,
                      pd_seen_thread *thread);

static inline void pd_deliver_sample(pd_pass *pass, const pd_seen_shape *shape,
                                     const pd_event *event, pd_seen_thread *thread) {
    for (uint32_t takers = shape->sample_takers; takers; takers &= takers - 1) {
        pd_tracker *tracker = pass->trackers[__builtin_ctz(takers)];
        tracker->type->take_sample(tracker, event, thread);
    }
}

/* Tells whether the query takes the moment of the mark. */
static inline bool pd_chooses_mark(const pd_tracker *tracker, const pd_mark *mark) {
    const pd_thread_id *thread = (const pd_thread_id *)mark->thread;
    return pd_chooses_moment(&tracker->pass->filter, mark->event, thread, mark->match);
}

#endif
