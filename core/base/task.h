/* The core does no I/O. Work that needs input is a task: the host steps it, and between steps
 * serves its request or takes its output. js/wasm/run.ts is that one loop. */
#ifndef PD_BASE_TASK_H
#define PD_BASE_TASK_H

#include "base/problem.h"

typedef enum {
    /* Progress was made. This is used inside a task, and never reaches the host. */
    PD_STEP_CONTINUE,
    PD_STEP_READ,         /* Fill `request.data` from `request.part`, and set `received`. */
    PD_STEP_WRITE,        /* Store `request.data` in `request.part`, a scratch part. */
    PD_STEP_OUTPUT,       /* Take `output`, which is valid until the next step. */
    PD_STEP_NEED_SYMBOLS, /* Look for the binaries that the trace's machine wants. */
    /* Another thread may do the next stripe: see job/stripes.h. Only with `stops_at_stripes`. */
    PD_STEP_STRIPE,
    PD_STEP_END,
    PD_STEP_FAILED, /* See `error`. */
} pd_step;

/* A part is a file that the host reads or writes for a task. A recording is parts 0 and up: one
 * file, or the files of a directory. These two further parts are temporary files. */
enum {
    PD_PART_SPILL = -1, /* Scratch space of this task. */
    PD_PART_KEPT = -2,  /* Scratch space that lasts as long as the trace. */
};

typedef struct {
    uint64_t offset;
    uint8_t *data;
    int32_t part;
    uint32_t size;
    /* A seekable part gives fewer than `size` bytes only at its end. A stream gives the bytes that
     * it has, and 0 at its end. The offsets of a stream's requests never go back, but may skip
     * ahead. */
    uint32_t received;
} pd_request;

typedef struct pd_task pd_task;
struct pd_task {
    pd_request request;
    pd_bytes output;
    pd_step (*step)(pd_task *task);
    void (*free)(pd_task *task);
    bool stops_at_stripes; /* The host may set it before the first step. */
    pd_problem error;
};

static inline pd_step pd_task_read(pd_task *task, int32_t part, uint64_t offset, uint8_t *data,
                                   size_t size) {
    task->request = (pd_request){offset, data, part, (uint32_t)size, 0};
    return PD_STEP_READ;
}

static inline pd_step pd_task_write(pd_task *task, int32_t part, uint64_t offset, uint8_t *data,
                                    size_t size) {
    pd_task_read(task, part, offset, data, size);
    return PD_STEP_WRITE;
}

static inline pd_step pd_task_out_of_memory(pd_task *task) {
    pd_fail_out_of_memory(&task->error);
    return PD_STEP_FAILED;
}

#endif
