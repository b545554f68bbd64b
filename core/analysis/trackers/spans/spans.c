/* Counts spans by name and by category. It also pairs the beginnings and ends that a format marks
 * itself, such as those of an EventHeader activity or of a garbage collection. */
#include "analysis/trackers/spans/sources.h"
#include "base/document.h"

static pd_span_category *category_of(pd_spans *spans, const char *name) {
    for (size_t i = 0; i < spans->categories.count; i++) {
        pd_span_category *category = spans->categories.items[i];
        if (category->name == name || strcmp(category->name, name) == 0) return category;
    }
    pd_span_category *category = pd_arena_new(&spans->tracker.pass->arena, pd_span_category, 1);
    if (!category || !pd_array_push(&spans->categories, category)) return NULL;
    category->name = name;
    return category;
}

static bool is_same_name(const void *item, const void *wanted) {
    const pd_activity *a = &(*(pd_span_name *const *)item)->activity;
    const pd_activity *b = wanted;
    return pd_bytes_equal(a->name, b->name) &&
           (a->category == b->category || strcmp(a->category, b->category) == 0);
}

static pd_span_name *find_name(pd_spans *spans, const char *category, pd_bytes text, size_t limit) {
    pd_activity wanted; /* Clearing the rest would cost more than the look-up. */
    wanted.name = text;
    wanted.category = category;
    uint64_t hash = pd_bytes_hash(text);
    uint32_t found = pd_interned_find(&spans->names, hash, is_same_name, &wanted);
    if (found) return spans->names.items[found - 1];
    if (spans->names.count >= limit) return pd_name_span(spans, category, PD_LITERAL("(others)"));
    pd_arena *arena = &spans->tracker.pass->arena;
    pd_span_name *name = pd_arena_new(arena, pd_span_name, 1);
    bool is_added = name && (name->category = category_of(spans, category)) &&
                    pd_interned_add(&spans->names, hash, name);
    if (!pd_allocated(&spans->tracker, is_added)) return NULL;
    name->activity.name = pd_arena_copy(arena, text);
    name->activity.category = category;
    return name;
}

pd_span_name *pd_name_span(pd_spans *spans, const char *category, pd_bytes text) {
    return find_name(spans, category, text, SIZE_MAX);
}

pd_span_name *pd_name_span_or_pool(pd_spans *spans, const char *category, pd_bytes text) {
    return find_name(spans, category, text, PD_MAX_PAIR_NAMES);
}

void pd_put_on_track(pd_spans *spans, pd_span_name *name, pd_bytes track) {
    name->activity.track = pd_names_intern(&spans->tracks, track);
    pd_allocated(&spans->tracker, name->activity.track);
}

static void on_edge(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    const pd_event *event = mark->event;
    pd_span_edge edge;
    if (!event->shape->span_edge(event->shape, event, &edge)) return;
    uint64_t category = pd_bytes_hash(pd_bytes_of(edge.category));
    uint64_t key = pd_span_key(pd_span_key(category, edge.key[0]), edge.key[1]);
    if (edge.begins) {
        pd_begin_span(spans, mark, pd_name_span(spans, edge.category, edge.name), key, false);
    } else {
        pd_end_span(spans, mark, pd_find_span(spans, key));
    }
}

static void subscribe(pd_tracker *tracker, pd_seen_shape *shape) {
    static const pd_role edge = {.handle = on_edge, .needs_time = true};
    pd_spans *spans = (pd_spans *)tracker;
    if (spans->chosen) {
        pd_subscribe_to_chosen_pairs(spans, shape);
    } else if (shape->shape->span_edge) {
        pd_subscribe(tracker, shape, &edge);
    } else if (shape->shape->common && !shape->shape->header) {
        pd_subscribe_to_block_requests(spans, shape);
        pd_subscribe_to_probes(spans, shape);
        pd_subscribe_to_known_pairs(spans, shape);
    }
}

static bool count_interval(pd_tracker *tracker, pd_interval *interval) {
    pd_spans *spans = (pd_spans *)tracker;
    /* The lost events may hold this span's end, and the beginning of the one that ended here. */
    if (interval->is_doubtful) {
        interval->activity->unfinished++;
        spans->unmatched++;
        return false;
    }
    if (tracker->pass->skips_results) return true;
    pd_span_category *category = ((pd_span_name *)interval->activity)->category;
    const pd_ranking_rule *rule = &tracker->pass->slowest;
    return pd_allocated(tracker, pd_count_activity(&spans->slowest, rule, interval) &&
                                     pd_durations_add(&category->durations, interval->start,
                                                      pd_interval_duration(interval)) &&
                                     (!pd_ranking_wants(&category->slowest, rule, interval) ||
                                      pd_ranking_add(&category->slowest, rule,
                                                     (pd_ranked){.interval = *interval})));
}

static void finish(pd_tracker *tracker) {
    pd_check_chosen_pairs((pd_spans *)tracker);
}

static void describe(pd_tracker *tracker, pd_buffer *doc) {
    const pd_spans *spans = (pd_spans *)tracker;
    if (!spans->begun && !spans->unmatched) return;
    pd_doc_begin_object(doc, "spans");
    pd_doc_begin_array(doc, "spans");
    for (size_t i = 0; i < spans->names.count; i++) {
        pd_activity *activity = &spans->names.items[i]->activity;
        if (spans->names.items[i]->is_tentative) continue;
        if (!activity->unfinished && !activity->durations.count) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_string(doc, "category", activity->category);
        pd_doc_text(doc, "name", activity->name);
        pd_doc_number(doc, "unfinished", (int64_t)activity->unfinished);
        pd_durations_describe(&activity->durations, "durations", "histogram", doc);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_doc_begin_array(doc, "categories");
    for (size_t i = 0; i < spans->categories.count; i++) {
        pd_span_category *category = spans->categories.items[i];
        if (!category->durations.count) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_string(doc, "category", category->name);
        pd_durations_describe(&category->durations, "durations", "histogram", doc);
        pd_ranking_describe(&category->slowest, "slowest", doc);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_ranking_describe(&spans->slowest, "slowest", doc);
    pd_doc_number(doc, "unmatched", (int64_t)spans->unmatched);
    pd_doc_end_object(doc);
}

static void free_spans(pd_tracker *tracker) {
    pd_spans *spans = (pd_spans *)tracker;
    for (size_t i = 0; i < spans->names.count; i++) {
        pd_durations_free(&spans->names.items[i]->activity.durations);
    }
    for (size_t i = 0; i < spans->categories.count; i++) {
        pd_durations_free(&spans->categories.items[i]->durations);
        pd_array_free(&spans->categories.items[i]->slowest);
    }
    pd_array_free(&spans->categories);
    pd_interned_free(&spans->names);
    pd_names_free(&spans->tracks);
    pd_array_free(&spans->slowest);
    pd_array_free(&spans->open);
    pd_map_free(&spans->open_by_key);
    pd_inspection_free(&spans->inspection);
    pd_buffer_free(&spans->text);
}

const pd_tracker_type pd_spans_tracker = {
    .size = sizeof(pd_spans),
    /* Each holds the link to its innermost open span. */
    .thread_size = sizeof(uint32_t),
    .cpu_size = sizeof(uint32_t),
    .subscribe = subscribe,
    .count_interval = count_interval,
    .finish = finish,
    .describe = describe,
    .free = free_spans,
};
