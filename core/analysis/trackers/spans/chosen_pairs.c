/* The pairs that a caller chooses. */
#include "analysis/trackers/spans/pairs.h"

enum { TEXTS_OF_A_PAIR = 4 };

static const char *take_text(const char **rest) {
    const char *text = *rest;
    *rest += strlen(text) + 1;
    return text;
}

void pd_choose_pairs(pd_tracker *tracker, pd_bytes pairs) {
    pd_spans *spans = (pd_spans *)tracker;
    size_t count = 0;
    for (size_t i = 0; i < pairs.size; i++) count += pairs.data[i] == 0;
    count /= TEXTS_OF_A_PAIR;
    if (count == 0) return;
    pd_arena *arena = &tracker->pass->arena;
    pd_pair *chosen = pd_arena_new(arena, pd_pair, count);
    const char *rest = (const char *)pd_arena_copy(arena, pairs).data;
    if (arena->failed) return;
    for (pd_pair *pair = chosen; pair < chosen + count; pair++) {
        pair->category = "pair";
        pair->start = take_text(&rest);
        pair->end = take_text(&rest);
        pair->on = take_text(&rest);
        pair->by = take_text(&rest);
    }
    spans->chosen = chosen;
    spans->chosen_count = count;
}

void pd_subscribe_to_chosen_pairs(pd_spans *spans, pd_seen_shape *shape) {
    if (strcmp(shape->shape->kind, "sample") != 0) return;
    for (size_t i = 0; i < spans->chosen_count; i++) {
        pd_subscribe_to_pair(spans, shape, &spans->chosen[i]);
    }
}

static void check_name(pd_pass *pass, const char *name) {
    for (size_t i = 0; i < pass->trace->shapes.count; i++) {
        const pd_shape *shape = pass->trace->shapes.items[i];
        if (strcmp(shape->kind, "sample") == 0 && pd_is_named(shape->name, name, NULL)) return;
    }
    pd_fail(&pass->job->task.error, "bad-argument", PD_NO_OFFSET,
            "A pair names %s, but the recording has no such event. Give its whole name, as "
            "`perf-data report` shows it.",
            name);
}

void pd_check_chosen_pairs(pd_spans *spans) {
    for (size_t i = 0; i < spans->chosen_count; i++) {
        check_name(spans->tracker.pass, spans->chosen[i].start);
        check_name(spans->tracker.pass, spans->chosen[i].end);
    }
}
