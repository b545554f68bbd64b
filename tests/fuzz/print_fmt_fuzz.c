/* Any bytes as the print fmt of a format that has a field of every kind. */
#include "support/formats.h"

static const char fields[] = "field:int common_pid; offset:0; size:4; signed:1;\n\n"
                             "field:int i; offset:4; size:4; signed:1;\n"
                             "field:u32 u; offset:8; size:4; signed:0;\n"
                             "field:bool b; offset:12; size:1; signed:0;\n"
                             "field:s64 l; offset:16; size:8; signed:1;\n"
                             "field:const char * pointer; offset:24; size:8; signed:0;\n"
                             "field:char name[16]; offset:32; size:16; signed:0;\n"
                             "field:char rows[2][4]; offset:48; size:8; signed:0;\n"
                             "field:u32 words[4]; offset:56; size:16; signed:0;\n"
                             "field:struct s whole; offset:72; size:8; signed:0;\n"
                             "field:__data_loc char[] text; offset:80; size:4; signed:0;\n"
                             "field:__data_loc char[] pair[2]; offset:84; size:8; signed:0;\n"
                             "field:__rel_loc cpumask_t near; offset:92; size:4; signed:0;\n"
                             "field:u8 tail[]; offset:96; size:0; signed:0;\n"
                             "print fmt: ";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    pd_buffer text = {0};
    pd_buffer_add_text(&text, fields);
    pd_buffer_add(&text, bytes, size);
    pd_tracefs_catalog *catalog = pd_tracefs_catalog_new(8);
    pd_problem error = {0};
    const pd_tracefs_format *format =
        pd_tracefs_add_format(catalog, PD_LITERAL("s"), pd_buffer_bytes(&text), &error);
    if (format) exercise_format(format, (pd_bytes){bytes, size});
    pd_tracefs_catalog_free(catalog);
    pd_buffer_free(&text);
    return 0;
}
