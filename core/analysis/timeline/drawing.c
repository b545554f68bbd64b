/* What a timeline's tracks look like in a range of time. */
#include "analysis/timeline/tracks.h"

/* Makes the empty `out` this many zeros. NULL when out of memory. */
static void *zeros(pd_buffer *out, size_t size) {
    void *room = pd_buffer_reserve(out, size + 1);
    if (!room) return NULL;
    out->size = size;
    return memset(room, 0, size);
}

void pd_timeline_draw_slices(const pd_timeline *timeline, uint32_t track, pd_viewport view,
                             pd_buffer *out) {
    void *room = pd_buffer_reserve(out, view.width * sizeof(pd_slice));
    if (!room) return;
    const pd_interval_track *intervals = &timeline->tracks.items[track]->intervals;
    out->size = pd_interval_track_draw(intervals, &view, room) * sizeof(pd_slice);
}

void pd_timeline_draw_density(const pd_timeline *timeline, pd_bytes tracks, pd_viewport view,
                              pd_buffer *out) {
    uint32_t *counts = zeros(out, view.width * sizeof *counts);
    for (size_t i = 0; counts && i < pd_track_list_length(tracks); i++) {
        const pd_track *track = pd_listed_track(timeline, tracks, i);
        const pd_sample_times *times;
        for (size_t next = 0; (times = pd_next_times(timeline, track, &next));) {
            pd_sample_times_draw(times, &view, counts);
        }
    }
}

void pd_timeline_draw_load(const pd_timeline *timeline, pd_bytes tracks, pd_viewport view,
                           pd_buffer *out) {
    float *loads = zeros(out, view.width * sizeof *loads);
    pd_pixel_load *pixels = calloc(view.width + 1, sizeof *pixels);
    out->failed |= !pixels;
    for (size_t i = 0; pixels && i < pd_track_list_length(tracks); i++) {
        pd_interval_track_add_load(&pd_listed_track(timeline, tracks, i)->intervals, &view, pixels);
    }
    int32_t whole = 0;
    for (uint32_t x = 0; loads && pixels && x < view.width; x++) {
        uint64_t length = pd_pixel_start(&view, x + 1) - pd_pixel_start(&view, x);
        whole += pixels[x].change;
        loads[x] = (float)(whole + pixels[x].time / (double)PD_MAX(length, 1));
    }
    free(pixels);
}

void pd_timeline_mark_active(const pd_timeline *timeline, uint64_t from, uint64_t to,
                             pd_buffer *out) {
    uint8_t *marks = zeros(out, timeline->tracks.count);
    for (size_t i = 0; marks && i < timeline->tracks.count; i++) {
        const pd_track *track = timeline->tracks.items[i];
        marks[i] = track->kind == PD_TRACK_EVENTS
                       ? pd_events_between(timeline, track, from, to) > 0
                       : pd_interval_track_is_active(&track->intervals, from, to);
    }
}
