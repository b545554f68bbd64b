/* Every analysis of any recording, with the timeline drawn and the chrome and pprof exports
 * written. */
#include "analysis/calls/call_trees_sink.h"
#include "analysis/timeline/interval_track.h"
#include "analysis/timeline/timeline.h"
#include "output/export/chrome.h"
#include "output/export/pprof/pprof.h"
#include "output/host/call_tree_documents.h"
#include "support/host.h"

enum { WIDTH = 97, MOST_TRACKS = 40 };

static uint32_t count_tracks(pd_buffer *doc) {
    pd_buffer_add_byte(doc, 0);
    uint32_t count = 0;
    for (const char *at = (const char *)doc->data; (at = strstr(at, "\"group\":")); at++) count++;
    return count;
}

static void draw(const pd_timeline *timeline) {
    pd_buffer out = {0};
    pd_timeline_describe(timeline, &out);
    uint32_t count = count_tracks(&out);
    for (uint32_t track = 0; track < PD_MIN(count, MOST_TRACKS); track++) {
        for (unsigned bits = 4; bits <= 64; bits += 12) {
            pd_viewport view = {0, UINT64_MAX >> (64 - bits), WIDTH};
            out.size = 0;
            pd_timeline_draw_slices(timeline, track, view, &out);
            if (out.size > WIDTH * sizeof(pd_slice)) abort();
            pd_bytes list = {(const uint8_t *)&track, sizeof track};
            out.size = 0;
            pd_timeline_draw_density(timeline, list, view, &out);
            out.size = 0;
            pd_timeline_draw_load(timeline, list, view, &out);
            out.size = 0;
            if (track == 0) pd_timeline_mark_active(timeline, view.to / 2, view.to, &out);
            pd_timeline_describe_totals(timeline, list, view.to / 2, view.to, &out);
            pd_timeline_describe_wake_up(timeline, track, view.to, &out);
            pd_timeline_describe_at(timeline, track, view.to, view.to, &out);
        }
        pd_timeline_describe_range(timeline, track, 0, UINT64_MAX, 1, 4, &out);
    }
    pd_buffer_free(&out);
}

static void write_view(pd_call_trees *trees, size_t number, pd_buffer *out) {
    pd_tree_view *view = pd_tree_view_new(trees, number % 2 ? PD_VIEW_INVERTED : 0);
    const pd_functions *functions = &trees->frames.functions;
    for (unsigned kind = 0; number && kind <= PD_TRANSFORM_COLLAPSE && kind < functions->all.count;
         kind += 2) {
        pd_tree_view_add_transform(view, kind + number % 2, functions->all.items[kind].name);
    }
    if (pd_tree_view_make(view, number, 3, 0.01)) {
        pd_tree_view_describe(view, out);
        pd_tree_view_describe_functions(view, 0, out);
        pd_tree_view_sequence(view);
    }
    pd_tree_view_free(view);
}

static void write_trees(host *file, unsigned options, const pd_query *query) {
    pd_call_trees *trees = pd_call_trees_new(options, PD_LITERAL(""));
    pd_analysis *analysis = pd_analysis_new(file->trace, 0);
    pd_sink *sink = pd_call_trees_sink(trees);
    if (host_run(file, pd_analysis_job(analysis, query, sink, pd_call_trees_take_interval), NULL)) {
        pd_buffer out = {0};
        if (options & PD_TREES_BY_FRAME) {
            host_run(file, pd_pprof_task(file->trace, trees), &out);
        } else {
            for (size_t i = 0; i < PD_MIN(trees->trees.count, 4); i++) write_view(trees, i, &out);
        }
        pd_buffer_free(&out);
    }
    pd_analysis_free(analysis);
    pd_call_trees_free(trees);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    host file = {.parts = {{data, size}}, .part_count = 1};
    const pd_query query = {0};
    if (host_open(&file)) {
        pd_analysis *analysis = pd_analysis_new(file.trace, 3);
        pd_timeline *timeline = pd_timeline_new(analysis);
        if (host_run(&file, pd_timeline_job(timeline, &query), NULL)) {
            pd_buffer doc = {0};
            pd_analysis_describe(analysis, &doc);
            pd_buffer_free(&doc);
            draw(timeline);
        }
        pd_timeline_free(timeline);
        pd_analysis_free(analysis);
        host_run(&file, pd_chrome_job(file.trace, &query, PD_LITERAL("")), NULL);
        static const char pairs[] = "sched:*\0sched:*\0$cpu\0$name\0"
                                    "*_enter\0*_exit\0$tid,id\0id\0"
                                    "*\0*\0$comm\0\0";
        host_run(&file, pd_chrome_job(file.trace, &query, PD_LITERAL(pairs)), NULL);
        write_trees(&file, PD_TREES_BY_FRAME | PD_TREES_WITH_INLINES | PD_TREES_WITH_LINES, &query);
        pd_query range = {0};
        pd_query_set_range(&range, (pd_query_time){1000000}, (pd_query_time){UINT64_MAX / 2});
        write_trees(&file,
                    PD_TREES_BY_COMM | PD_TREES_WITH_LINES | PD_TREES_WITH_THREADS |
                        PD_TREES_WITH_SEQUENCE,
                    &range);
    }
    host_close(&file);
    return 0;
}
