#include "model/event_header.h"

#include "base/cursor.h"
#include "base/document.h"

/* Takes ";name=value", in whose value ";;" stands for a semicolon. */
static void describe_attribute(pd_cursor *text, pd_buffer *value, pd_buffer *doc) {
    pd_skip(text, 1);
    size_t size = 0;
    while (size < text->left && text->at[size] != '=' && text->at[size] != ';') size++;
    pd_doc_begin_array(doc, NULL);
    pd_doc_text(doc, NULL, pd_take_bytes(text, size));
    if (text->left > 0 && text->at[0] == '=') pd_skip(text, 1);
    for (value->size = 0; text->left > 0; pd_buffer_add_byte(value, pd_take_u8(text))) {
        if (text->at[0] != ';') continue;
        if (text->left == 1 || text->at[1] != ';') break;
        pd_skip(text, 1);
    }
    pd_doc_text(doc, NULL, pd_buffer_bytes(value));
    pd_doc_end_array(doc);
}

void pd_event_header_describe(const pd_event_header *header, const char *key, pd_buffer *doc) {
    pd_doc_begin_object(doc, key);
    pd_doc_text(doc, "provider", header->provider);
    pd_doc_text(doc, "event", header->event);
    pd_doc_begin_array(doc, "attributes");
    pd_buffer value = {0};
    for (pd_cursor text = pd_cursor_over(header->attributes, false); text.left > 0;) {
        describe_attribute(&text, &value, doc);
    }
    doc->failed |= value.failed;
    pd_buffer_free(&value);
    pd_doc_end_array(doc);
    pd_doc_text(doc, "options", header->options);
    pd_doc_number(doc, "level", header->level);
    pd_doc_bigint(doc, "keyword", header->keyword);
    pd_doc_number(doc, "id", header->id);
    pd_doc_number(doc, "version", header->version);
    pd_doc_number(doc, "tag", header->tag);
    pd_doc_number(doc, "opcode", header->opcode);
    pd_doc_number(doc, "flags", header->flags);
    pd_doc_number(doc, "activityAt", header->activity_at);
    pd_doc_number(doc, "relatedActivityAt", header->related_activity_at);
    pd_doc_end_object(doc);
}
