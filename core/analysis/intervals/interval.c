#include "analysis/intervals/interval.h"

#include "base/digits.h"
#include "base/document.h"
#include "model/syscall_names.h"

const char *pd_interval_kind_name(pd_interval_kind kind) {
    static const char *const names[] = {
        "",        "running", "runnable", "sleeping", "blocked",
        "unknown", "syscall", "span",     "lost",     "sampled",
    };
    return names[kind];
}

const char *pd_interrupt_name(pd_interrupt interrupt) {
    static const char *const names[] = {"", "softirq", "hardirq", "nmi"};
    return names[interrupt];
}

pd_bytes pd_interval_name(const pd_interval *interval) {
    if (interval->kind == PD_SYSCALL || interval->kind == PD_SPAN) return interval->activity->name;
    return pd_bytes_of(pd_interval_kind_name(interval->kind));
}

pd_bytes pd_syscall_error_name(int32_t number, uint8_t *room) {
    pd_bytes name = pd_syscall_errno_name(number);
    return name.size ? name : (pd_bytes){room, (size_t)(pd_write_signed(room, number) - room)};
}

void pd_thread_life_describe(const pd_thread_id *thread, pd_buffer *doc) {
    if (thread->from) pd_doc_bigint(doc, "from", thread->from);
    if (thread->to != UINT64_MAX) pd_doc_bigint(doc, "to", thread->to);
}

void pd_thread_id_describe(const pd_thread_id *thread, pd_buffer *doc) {
    if (thread->leader) pd_doc_number(doc, "pid", thread->leader->tid);
    pd_doc_number(doc, "tid", thread->tid);
    if (thread->comm) pd_doc_text(doc, "comm", thread->comm->text);
    bool is_exiting = thread->tid == PD_EXITING_TID && thread->leader;
    pd_thread_life_describe(is_exiting ? thread->leader : thread, doc);
}

void pd_doc_thread(pd_buffer *doc, const char *key, const pd_thread_id *thread) {
    if (!thread) return;
    pd_doc_begin_object(doc, key);
    pd_thread_id_describe(thread, doc);
    pd_doc_end_object(doc);
}

void pd_interval_describe(const pd_interval *interval, pd_buffer *doc) {
    pd_doc_string(doc, "kind", pd_interval_kind_name(interval->kind));
    pd_doc_text(doc, "name", pd_interval_name(interval));
    pd_doc_bigint(doc, "start", interval->start);
    pd_doc_number(doc, "duration", (int64_t)pd_interval_duration(interval));
    pd_doc_thread(doc, "thread", interval->thread);
    if (interval->cpu != PD_NO_CPU) pd_doc_number(doc, "cpu", interval->cpu);
    if (interval->kind == PD_SPAN) pd_doc_string(doc, "category", interval->activity->category);
    if (interval->kind == PD_LOST) pd_doc_number(doc, "lost", interval->value);
    if (interval->kind == PD_SAMPLED) pd_doc_number(doc, "samples", interval->value);
    if (interval->is_wake_up) pd_doc_thread(doc, "waker", interval->waker);
    if (interval->is_wake_up && interval->interrupt) {
        pd_doc_string(doc, "interrupt", pd_interrupt_name(interval->interrupt));
    }
    if (interval->kind != PD_SYSCALL) return;
    pd_doc_signed_bigint(doc, "result", interval->value);
    uint8_t room[PD_DIGITS_ROOM];
    int32_t error = pd_errno_of(interval->value);
    if (error) pd_doc_text(doc, "error", pd_syscall_error_name(error, room));
}
