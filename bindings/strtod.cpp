// The C library's strtod() computes in 128-bit floats, which would be 3% of the module for the sake
// of a filter's literals. JavaScript's Number() rounds in the same way, so the linker sends calls
// here.
#include <emscripten.h>

#include <cstring>

// clang-format off
EM_JS(size_t, read_number, (const char *text, size_t size, double *value), {
    const given = new TextDecoder().decode(HEAPU8.subarray(text >>> 0, (text >>> 0) + size));
    const decimal = "(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:e[-+]?[0-9]+)?";
    const found = new RegExp("^([-+]?)(?:(inf(?:inity)?)|(nan|0x[0-9a-f]+|" + decimal + "))", "i").exec(given);
    if (!found) return 0;
    HEAPF64[value >>> 3] = (found[1] == "-" ? -1 : 1) * (found[2] ? Infinity : Number(found[3]));
    return found[0].length;
})
// clang-format on

extern "C" double __wrap_strtod(const char *text, char **end) {
    double value = 0;
    size_t size = read_number(text, strcspn(text, " &|()"), &value);
    if (end) *end = const_cast<char *>(text) + size;
    return value;
}
