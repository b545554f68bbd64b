#include "index/label_counts.h"

#include "base/document.h"
#include "base/sort.h"
#include "model/value_text.h"
#include "query/compare.h"

void pd_label_counts_free(pd_label_counts *counts) {
    pd_column_free(&counts->column);
    pd_array_free(&counts->rows);
}

bool pd_count_labels(pd_label_counts *counts, const pd_event *event, bool is_whole,
                     const pd_inspection *values) {
    if (!pd_column_read(&counts->column, event, is_whole)) return false;
    pd_inspection *labels = &counts->column.inspection;
    for (size_t i = 0; i < labels->found.count; i++) {
        const pd_name *label =
            pd_names_intern(&counts->column.texts, labels->found.items[i].value.bytes);
        if (!label || !pd_array_cover(&counts->rows, label->index)) {
            labels->out_of_memory = true;
            break;
        }
        pd_label_count *row = &counts->rows.items[label->index];
        pd_scalar number = {.kind = PD_KIND_NULL};
        if (values->found.count == labels->found.count &&
            pd_kind_is_integer(values->found.items[i].kind)) {
            number = values->found.items[i];
        }
        if (row->count++ == 0) *row = (pd_label_count){label, number, 1};
        if (number.value.u != row->number.value.u) row->number.kind = PD_KIND_NULL;
    }
    return true;
}

static bool is_commoner(const void *a, const void *b) {
    return ((const pd_label_count *)a)->count > ((const pd_label_count *)b)->count;
}

void pd_describe_label_counts(pd_label_counts *counts, size_t most, pd_buffer *doc) {
    size_t count = counts->rows.count;
    doc->failed |= counts->column.inspection.out_of_memory ||
                   !pd_sort(counts->rows.items, count, sizeof *counts->rows.items, is_commoner);
    if (doc->failed) return;
    pd_doc_number(doc, "labelCount", (int64_t)count);
    pd_doc_begin_array(doc, "labels");
    for (size_t i = 0; i < count && i < most; i++) {
        const pd_label_count *row = &counts->rows.items[i];
        pd_doc_begin_object(doc, NULL);
        pd_doc_text(doc, "label", row->label->text);
        if (row->number.kind != PD_KIND_NULL) {
            uint8_t text[PD_SCALAR_ROOM];
            pd_kind kind = pd_scalar_is_negative(&row->number) ? PD_KIND_I64 : PD_KIND_U64;
            uint8_t *end = pd_write_scalar(text, kind, PD_STYLE_PLAIN, &row->number.value);
            pd_doc_text(doc, "value", (pd_bytes){text, (size_t)(end - text)});
        }
        pd_doc_number(doc, "count", row->count);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
}
