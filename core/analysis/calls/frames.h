/* Distinct frames, numbered from 0, so that the host makes an object of each only once. All zeros
 * is an empty table. */
#ifndef PD_ANALYSIS_CALLS_FRAMES_H
#define PD_ANALYSIS_CALLS_FRAMES_H

#include "analysis/calls/functions.h"
#include "model/trace.h"

/* js/events/frames.ts reads these. */
typedef struct {
    uint64_t address;
    uint64_t binary_offset;
    uint64_t pointers;
    uint32_t symbol_offset;
    uint32_t function;
    const pd_source_line *line;
    /* Of that line. The file is its index in `files`, and both are 0 without a line. */
    uint32_t line_number;
    uint32_t file;
    bool has_address;
    bool is_inline;
} pd_frame_row;

typedef struct {
    pd_functions functions;
    PD_INTERNED(pd_frame_row) rows;
    PD_ARRAY(const pd_binary *) binaries; /* Of each row. Its function may be of another copy. */
    pd_names files;
    pd_stack stack; /* The last that was resolved. */
} pd_frames;

void pd_frames_free(pd_frames *frames);
/* PD_NO_NUMBER when out of memory. */
uint32_t pd_frame_number(pd_frames *frames, const pd_frame *frame);

static inline bool pd_frame_row_is_of(const pd_frame_row *row, const pd_frame *frame) {
    return row->address == frame->address && row->binary_offset == frame->binary_offset &&
           row->pointers == pd_frame_pointers(frame) && row->line == frame->line &&
           row->is_inline == frame->is_inline;
}

static inline bool pd_frame_has_number(const pd_frames *frames, const pd_frame *frame,
                                       uint32_t number) {
    return pd_frame_row_is_of(&frames->rows.items[number], frame);
}

/* The document of the functions from `first` on. */
void pd_frames_describe_functions(const pd_frames *frames, size_t first, pd_buffer *doc);
/* The document of the source files from `first` on. */
void pd_frames_describe_files(const pd_frames *frames, size_t first, pd_buffer *doc);

#endif
