/* One tracefs `format` file: a tracepoint's name, id, fields and print fmt. */
#ifndef PD_TRACEFS_FORMAT_H
#define PD_TRACEFS_FORMAT_H

#include "base/problem.h"
#include "model/shape.h"
#include "tracefs/c_type.h"

/* A kernel's formats have under 100 fields and 20 KB; a record holds at most 64 KB. */
enum {
    PD_TRACEFS_MAX_FIELDS = 4096,
    PD_TRACEFS_MAX_FORMAT_SIZE = 1 << 20,
    PD_TRACEFS_MAX_FIELD_END = 1 << 20,
};

/* Where a field's content is. A locator has the length in its high 16 bits, and the offset in its
 * low 16. */
typedef enum {
    PD_PLACE_FIXED,
    PD_PLACE_TRAILING, /* From its offset to the end of the payload. */
    PD_PLACE_DATA_LOC, /* Its locator counts from the start of the payload. */
    PD_PLACE_REL_LOC,  /* Its locator counts from its own end. */
} pd_tracefs_place;

enum { PD_LOCATOR_SIZE = 4 };

typedef struct {
    pd_bytes name;
    pd_bytes type;   /* As declared before the name. */
    pd_bytes bounds; /* As declared after it, such as "[16]". */
    uint32_t offset;
    uint32_t size;
    bool is_signed; /* As the format says, which for a system call's argument is always false. */

    /* How it is read. */
    pd_c_type c_type;
    uint8_t place;         /* pd_tracefs_place */
    uint8_t kind;          /* pd_kind */
    uint8_t value_size;    /* How many low bytes of a stored integer hold its value. */
    bool is_array;         /* It has several values: integers, texts or locators. */
    bool is_sequence;      /* C declares it as an array, whatever its values are here. */
    uint32_t element_size; /* Of one integer, or of one text of a fixed array. */
} pd_tracefs_field;

typedef struct pd_tracefs_catalog pd_tracefs_catalog;

/* Made on first use, and shared by all the events that were recorded with one format. */
typedef struct {
    pd_arena *arena;
    const pd_schema *fields;
    const pd_schema *common;
    const struct pd_print_program *program;
    const pd_label **labels; /* For each of its own fields. */
    bool is_compiled;
} pd_tracefs_plans;

typedef struct {
    pd_bytes system;
    pd_bytes name; /* Empty for a body such as header_page. */
    uint64_t id;
    bool has_id;
    uint8_t long_size;
    uint32_t fixed_size; /* The end of the last fixed field. */
    uint32_t common_count;
    uint32_t field_count;
    const pd_tracefs_field *common_fields; /* `fields` follow them in one array. */
    const pd_tracefs_field *fields;
    pd_bytes print_format;
    pd_bytes text; /* With LF line ends and no byte order mark. */
    pd_tracefs_catalog *catalog;
    pd_tracefs_plans *plans;
} pd_tracefs_format;

/* Copies `text` into the arena, and leaves `system`, `catalog` and `plans` empty. `long_size` is
 * used unless a field shows a different size. On failure it returns NULL and sets `error`. */
pd_tracefs_format *pd_tracefs_parse_format(pd_bytes text, unsigned long_size, pd_arena *arena,
                                           pd_problem *error);

/* A common or own field, or NULL. For planning, not for each event. */
const pd_tracefs_field *pd_tracefs_find_field(const pd_tracefs_format *format, pd_bytes name);

/* Writes { system, name, id, commonFields, fields, printFormat, text }, leaving out what the format
 * lacks. */
void pd_tracefs_describe(const pd_tracefs_format *format, const char *key, pd_buffer *doc);

#endif
