/* Stretches of time that two events mark, and the threads and activities that they belong to. */
#ifndef PD_ANALYSIS_INTERVALS_INTERVAL_H
#define PD_ANALYSIS_INTERVALS_INTERVAL_H

#include "analysis/intervals/durations.h"
#include "base/names.h"
#include "model/event.h"

typedef enum {
    PD_NO_STATE, /* Before a thread's first scheduling event, and after its last. */
    PD_RUNNING,
    PD_RUNNABLE,
    PD_SLEEPING,
    PD_BLOCKED,
    PD_UNKNOWN,
    PD_SYSCALL,
    PD_SPAN,
    PD_LOST,
    PD_SAMPLED, /* Running, as far as a profile's samples tell. Only the timeline makes these. */
} pd_interval_kind;

enum { PD_STATE_COUNT = PD_UNKNOWN + 1, PD_NO_CPU = -1, PD_MAX_CPUS = 1 << 16 };

static inline int32_t pd_event_cpu(const pd_event *event) {
    return event->flags & PD_HAS_CPU && (uint32_t)event->cpu < PD_MAX_CPUS ? event->cpu : PD_NO_CPU;
}

/* Who a thread is. An id that the kernel reuses is a new thread each time. */
typedef struct pd_thread_id pd_thread_id;
struct pd_thread_id {
    int64_t tid;
    uint32_t index;             /* Dense, from 0. */
    const pd_name *comm;        /* The latest, or NULL. */
    const pd_thread_id *leader; /* Its `tid` is the pid. NULL when that is unknown. */
    /* When its id was its own, both ends included: 0 and UINT64_MAX unless another had it too. */
    uint64_t from;
    uint64_t to;
};

/* The tid of the samples that a thread makes after the kernel has taken its id away, as it exits.
 * In each process they make one thread. */
enum { PD_EXITING_TID = -1 };

/* What a CPU was handling when it wrote an event. */
typedef enum { PD_NO_INTERRUPT, PD_SOFT_IRQ, PD_HARD_IRQ, PD_NMI } pd_interrupt;

/* All the calls of one system call, or all the spans of one name. */
typedef struct {
    pd_bytes name;
    const char *category; /* NULL for a system call. */
    /* The track of spans that belong to no thread or CPU, as a disk's do; otherwise NULL. The
     * tracks' indexes are dense. */
    const pd_name *track;
    bool nests; /* On one thread or CPU, such spans overlap only by lying one inside the other. */
    uint64_t unfinished;
    pd_durations durations;
} pd_activity;

typedef struct {
    uint64_t start;
    uint64_t end;
    /* A system call's result, a span's place in order of beginning, the count of lost events or of
     * samples, or the CPU that a thread was last said to be queued on. */
    int64_t value;
    const pd_thread_id *thread; /* Or NULL. */
    union {
        pd_activity *activity;     /* For a system call or span. */
        const pd_thread_id *waker; /* For a wake-up; NULL if unknown or an interrupt. */
    };
    int32_t cpu;          /* Where it ended, or PD_NO_CPU. */
    uint8_t kind;         /* pd_interval_kind */
    uint8_t interrupt;    /* The pd_interrupt that made a wake-up. */
    uint8_t tracker;      /* The number of the tracker that made it, while it is held. */
    bool is_wake_up : 1;  /* Runnable since it was woken, and until it ran. */
    bool is_doubtful : 1; /* Events that would have cut it short may be missing. */
    bool is_chosen : 1;   /* The query takes it. */
    bool is_of_cpu : 1;   /* A span that is its CPU's, and not its thread's. */
} pd_interval;

/* Whether only events on its own CPU can cut it short. */
static inline bool pd_stays_on_cpu(const pd_interval *interval) {
    return interval->kind == PD_RUNNING || interval->is_of_cpu;
}

static inline uint64_t pd_interval_duration(const pd_interval *interval) {
    return PD_MIN(interval->end - interval->start, INT64_MAX);
}

/* "running", "syscall" and so on. */
const char *pd_interval_kind_name(pd_interval_kind kind);
/* "softirq", "hardirq" or "nmi". */
const char *pd_interrupt_name(pd_interrupt interrupt);
/* The activity's name, or else the kind's. */
pd_bytes pd_interval_name(const pd_interval *interval);

/* The errno of a system call's result, or 0. */
static inline int32_t pd_errno_of(int64_t result) {
    return result < 0 && result >= -4095 ? (int32_t)-result : 0;
}

/* "ENOENT"; the number itself where it has no name. `room` has PD_DIGITS_ROOM bytes. */
pd_bytes pd_syscall_error_name(int32_t number, uint8_t *room);

/* Each adds the members of its type in js/analysis/results.ts to an open object. */
void pd_thread_life_describe(const pd_thread_id *thread, pd_buffer *doc);
void pd_thread_id_describe(const pd_thread_id *thread, pd_buffer *doc);
void pd_interval_describe(const pd_interval *interval, pd_buffer *doc);
/* A whole object, or nothing for NULL. */
void pd_doc_thread(pd_buffer *doc, const char *key, const pd_thread_id *thread);

#endif
