/* A label is the text that stands for a field's value, such as TCP_ESTABLISHED, ENOENT or
 * 127.0.0.1. It depends on that field alone. */
#ifndef PD_MODEL_LABEL_H
#define PD_MODEL_LABEL_H

#include "model/spelling.h"
#include "model/trace.h"

/* Whatever gives a field its labels embeds this as its first member. */
struct pd_label {
    /* Appends the label of a well-formed event's field, whose values start at `value`. It returns
     * false, with nothing appended, if this value has none. `namer` may be NULL. */
    bool (*add)(const pd_label *label, const pd_event *event, const pd_value *value,
                pd_kernel_namer *namer, pd_buffer *out);
    /* Spells out every text that pd_label_text() can give. */
    pd_pattern_places (*spell)(const pd_label *label, pd_spelling *spelling, pd_pattern_places from,
                               bool has_namer);
    bool names_code; /* It is a kernel function, and so needs a namer to be more than a number. */
};

/* That of an integer whose style is PD_STYLE_ERRNO, wherever it is nested. */
extern const pd_label pd_errno_label;

/* The label of the shape's own field at this position, or NULL. It covers the whole field, even an
 * array. This is for planning, and when it runs out of memory the trace's arena says so. */
const pd_label *pd_label_of(pd_trace *trace, const pd_shape *shape, uint32_t position);

typedef struct {
    const pd_label *label;
    uint64_t value;
    const pd_name *text;
} pd_known_label;

/* Makes labels, and remembers those of recent numbers. All zeros but `trace` is a new one. */
typedef struct {
    pd_trace *trace;
    pd_known_label *known;
    pd_names texts;
    size_t size; /* Of the texts. */
    pd_buffer text;
    bool out_of_memory; /* Sticky. */
} pd_labeller;

void pd_labeller_free(pd_labeller *labeller);
/* Call it between events. It ends the life of the texts so far, if they have become many. */
void pd_labeller_trim(pd_labeller *labeller);
/* The label of the values at `value`, or else their plain text. It is followed by PD_PADDING. */
pd_bytes pd_label_text(pd_labeller *labeller, const pd_label *label, const pd_field *field,
                       const pd_event *event, const pd_value *value);
/* The same for an errno. */
pd_bytes pd_errno_text(pd_labeller *labeller, const pd_value *value);

#endif
