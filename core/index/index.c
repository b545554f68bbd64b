#include "index/index.h"

#include "base/document.h"

pd_index *pd_index_new(void) {
    pd_index *index = calloc(1, sizeof *index);
    return index ? pd_index_retain(index) : NULL;
}

pd_index *pd_index_retain(pd_index *index) {
    index->references++;
    return index;
}

void pd_index_release(pd_index *index) {
    if (!index || --index->references) return;
    pd_store_release(index->store);
    free(index->ids);
    free(index);
}

bool pd_index_allocate(pd_index *index, pd_store *store, uint32_t length) {
    index->ids = malloc(((size_t)length + 1) * sizeof *index->ids);
    if (!index->ids) return false;
    index->store = store;
    index->length = length;
    store->references++;
    return true;
}

static uint32_t search_every_row(const pd_index *index, uint64_t time) {
    uint32_t found = index->length;
    uint64_t found_time = 0;
    for (uint32_t row = 0; row < index->length; row++) {
        uint64_t its_time = pd_store_time(index->store, index->ids[row]);
        if (its_time < time || (found < index->length && its_time >= found_time)) continue;
        found = row;
        found_time = its_time;
    }
    return found;
}

uint32_t pd_index_row_at(const pd_index *index, uint64_t time) {
    if (!index->is_in_time_order) return search_every_row(index, time);
    uint32_t low = 0;
    for (uint32_t high = index->length; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (pd_store_time(index->store, index->ids[middle]) < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t pd_index_row_of(const pd_index *index, uint32_t id) {
    uint32_t row = 0;
    while (row < index->length && index->ids[row] != id) row++;
    return row;
}

static void describe_labelled(pd_trace *trace, const pd_shape *shape, pd_buffer *doc) {
    pd_doc_begin_array(doc, "labelled");
    for (uint32_t i = 0; i < shape->fields->field_count; i++) {
        if (pd_label_of(trace, shape, i)) pd_doc_text(doc, NULL, shape->fields->fields[i].name);
    }
    pd_doc_end_array(doc);
    doc->failed |= trace->arena.failed;
}

void pd_index_describe_shapes(const pd_index *index, pd_buffer *doc) {
    const pd_trace *trace = index->store->trace;
    uint32_t *counts = calloc(trace->shapes.count + 1, sizeof *counts);
    if (!counts) {
        doc->failed = true;
        return;
    }
    for (uint32_t row = 0; row < index->length; row++) {
        counts[pd_store_origin(index->store, index->ids[row])->shape->index]++;
    }
    pd_doc_begin_array(doc, NULL);
    for (size_t i = 0; i < trace->shapes.count; i++) {
        if (!counts[i]) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_text(doc, "name", trace->shapes.items[i]->name);
        pd_doc_number(doc, "count", counts[i]);
        pd_schema_describe(trace->shapes.items[i]->fields, "fields", doc);
        describe_labelled(index->store->trace, trace->shapes.items[i], doc);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    free(counts);
}

void pd_index_describe_warning(const pd_index *index, pd_buffer *doc) {
    if (index->query_warning.code) {
        pd_problem_describe(&index->query_warning, doc);
    } else {
        pd_doc_null(doc, NULL);
    }
}
