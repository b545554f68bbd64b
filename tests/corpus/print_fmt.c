/* Compiles the print fmt of each format file named on standard input, and renders random payloads
 * both here and in libtraceevent. tests/corpus/print-fmt.js builds it and judges its output:
 *
 *   format PATH OURS_COMPILED THEIRS_PARSED
 *   same
 *   differs OURS<tab>THEIRS
 *   signal NUMBER
 */
#define _POSIX_C_SOURCE 200809L

#include "base/inert.h"
#include "model/event.h"
#include "tracefs/catalog.h"
#include "tracefs/print/program.h"

#include <stdio.h>
#include <sys/wait.h>
#include <traceevent/event-parse.h>
#include <unistd.h>

enum { PAYLOAD_COUNT = 12, DYNAMIC_SIZE = 64, PAYLOAD_ROOM = 1 << 17 };

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 29;
}

/* Small values meet the tables of names; large ones test widths and signs. */
static uint64_t random_value(uint64_t *state, const pd_tracefs_field *field, bool is_count) {
    uint64_t choice = next_random(state) >> 40;
    uint64_t value = next_random(state);
    if (is_count || choice % 3 == 0) return value >> 40 & 3;
    if (choice % 3 == 1) return value >> 40 & 127;
    /* libtraceevent 1.7 does not extend the sign of a field narrower than its conversion. */
    bool is_signed = field->is_signed || field->c_type.is_signed;
    return is_signed && field->element_size < 8 ? value >> (65 - 8 * field->element_size) : value;
}

static void fill_bytes(uint64_t *state, const pd_tracefs_field *field, uint8_t *at, size_t size) {
    bool is_text = field->c_type.class == PD_C_CHAR;
    for (size_t i = 0; i < size; i++) {
        uint64_t value = next_random(state) >> 40;
        at[i] = is_text ? (i + 1 < size ? 'a' + value % 26 : 0) : (uint8_t)value;
    }
    if (!is_text && size >= 28) memcpy(at, next_random(state) >> 63 ? "\2" : "\12", 2);
}

static size_t fill_payload(uint64_t *state, const pd_tracefs_format *format, uint8_t *payload) {
    /* libtraceevent trusts a count, and would read past the array. */
    const char *print = (const char *)format->print_format.data;
    bool has_counts = strstr(print, "__print_hex") || strstr(print, "__print_array") ||
                      strstr(print, "%*") || strstr(print, "%.*") || strstr(print, "[REC");
    size_t size = format->fixed_size + DYNAMIC_SIZE;
    memset(payload, 0, size);
    for (const pd_tracefs_field *field = format->fields;
         field < format->fields + format->field_count; field++) {
        uint8_t *at = payload + field->offset;
        if (field->place >= PD_PLACE_DATA_LOC) {
            uint32_t locator = DYNAMIC_SIZE << 16 | (uint32_t)size;
            memcpy(at, &locator, sizeof locator);
            fill_bytes(state, field, payload + size, DYNAMIC_SIZE);
            size += DYNAMIC_SIZE;
        } else if (field->is_sequence) {
            fill_bytes(state, field, at, field->size ? field->size : DYNAMIC_SIZE);
        } else {
            uint64_t value = random_value(state, field, has_counts);
            memcpy(at, &value, field->size);
        }
    }
    return size;
}

static void compare(const pd_print_program *program, struct tep_event *theirs, uint8_t *payload) {
    uint64_t state = pd_bytes_hash(program->format->text);
    for (int i = 0; i < PAYLOAD_COUNT; i++) {
        pd_event event = {.raw = {payload, fill_payload(&state, program->format, payload)}};
        struct tep_record record = {.data = payload, .size = (int)event.raw.size};
        struct trace_seq wanted;
        trace_seq_init(&wanted);
        memcpy(payload, &theirs->id, 2);
        tep_print_event(theirs->tep, &wanted, &record, "%s", TEP_PRINT_INFO);
        pd_bytes their_text = {(const uint8_t *)wanted.buffer, wanted.len};
        pd_buffer text = {0};
        pd_print_run(program, &event, NULL, false, &text);
        if (pd_bytes_equal(pd_buffer_bytes(&text), their_text)) {
            puts("same");
        } else {
            pd_buffer_make_inert(&text, 0, PD_KEEP_NO_CONTROLS);
            pd_buffer_add_byte(&text, '\t');
            pd_buffer_add_inert(&text, their_text);
            printf("differs %.*s\n", PD_BYTES_ARGS(pd_buffer_bytes(&text)));
        }
        pd_buffer_free(&text);
        trace_seq_destroy(&wanted);
    }
}

static void check_format(const char *path, pd_bytes text, unsigned long_size, uint8_t *payload) {
    pd_tracefs_catalog *catalog = pd_tracefs_catalog_new(long_size);
    pd_arena arena = {0};
    pd_problem error = {0};
    const pd_tracefs_format *format = pd_tracefs_add_format(catalog, PD_LITERAL(""), text, &error);
    const pd_print_program *program = format ? pd_print_compile(format, &arena) : NULL;

    struct tep_handle *tep = tep_alloc();
    tep_set_long_size(tep, (int)long_size);
    struct tep_event *theirs = NULL;
    bool is_parsed = tep_parse_format(tep, &theirs, (const char *)text.data, text.size, "x") == 0 &&
                     !(theirs->flags & TEP_EVENT_FL_FAILED);
    printf("format %s %d %d\n", path, program != NULL, is_parsed);
    /* libtraceevent divides by fields that are zero. */
    if (program && is_parsed && fork() == 0) {
        compare(program, theirs, payload);
        _exit(0);
    }
    int status = 0;
    if (wait(&status) > 0 && status != 0) printf("signal %d\n", WTERMSIG(status));
    tep_free(tep);
    pd_arena_free(&arena);
    pd_tracefs_catalog_free(catalog);
}

int main(int argument_count, char **arguments) {
    unsigned long_size = argument_count > 1 && arguments[1][0] == '4' ? 4 : 8;
    uint8_t *text = malloc(PD_TRACEFS_MAX_FORMAT_SIZE);
    uint8_t *payload = calloc(PAYLOAD_ROOM, 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    tep_set_loglevel(TEP_LOG_NONE);
    for (char path[4096]; fgets(path, sizeof path, stdin);) {
        path[strcspn(path, "\n")] = 0;
        FILE *file = fopen(path, "rb");
        if (!file) abort();
        size_t size = fread(text, 1, PD_TRACEFS_MAX_FORMAT_SIZE, file);
        fclose(file);
        check_format(path, (pd_bytes){text, size}, long_size, payload);
    }
    free(payload);
    free(text);
    return 0;
}
