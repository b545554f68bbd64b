#include "support/symbols.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_symbol_file("kallsyms", (pd_bytes){bytes, size});
    return 0;
}
