/* Starts a program on a bare Cortex-M0 or RISC-V, gives it files by semihosting, and measures its RAM. */

#include "bare.h"

#include <stddef.h>

extern uint8_t data_image[], data_start[], data_end[], bss_end[], stack_top[];

enum { OPEN = 1, WRITE_TEXT = 4, READ = 6, SEEK = 10, EXIT = 0x20, PAINT = 0xcc };

static int host(int operation, const void *arguments) {
#ifdef __riscv
    register int first __asm__("a0") = operation;
    register const void *second __asm__("a1") = arguments;
    __asm__ volatile(".balign 16\n.option push\n.option norvc\nslli zero, zero, 31\nebreak\nsrai zero, zero, 7\n.option pop"
                     : "+r"(first) : "r"(second) : "memory");
#else
    register int first __asm__("r0") = operation;
    register const void *second __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(first) : "r"(second) : "memory");
#endif
    return first;
}

static _Noreturn void stop(int status) {
    const uintptr_t ended = 0x20026;
    for (;;) host(EXIT, (uintptr_t[]){ended, (uintptr_t)status});
}

_Noreturn void abort(void) { stop(70); }

void print(const char *text) { host(WRITE_TEXT, text); }

void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    print((char[]){(char)('0' + number % 10), 0});
}

static uintptr_t pack, input;

int read_pack_sector(void *context, uint32_t sector, uint8_t *into) {
    (void)context;
    return host(SEEK, (uintptr_t[]){pack, 512 * sector}) || host(READ, (uintptr_t[]){pack, (uintptr_t)into, 512});
}

int read_line(char *line, int size) {
    for (int length = 0; length < size; length++) {
        if (host(READ, (uintptr_t[]){input, (uintptr_t)&line[length], 1})) return 0;
        if (line[length] == '\n') {
            line[length] = 0;
            return 1;
        }
    }
    abort();
}

_Noreturn void start(void) {
    volatile uint8_t *byte = data_start;
    for (const uint8_t *source = data_image; byte < data_end;) *byte++ = *source++;
    while (byte < bss_end) *byte++ = 0;
    const uintptr_t own_frame = 128;
    while ((uintptr_t)byte < (uintptr_t)stack_top - own_frame) *byte++ = PAINT;

    const uintptr_t binary = 1;
    pack = (uintptr_t)host(OPEN, (uintptr_t[]){(uintptr_t) "pack", binary, 4});
    input = (uintptr_t)host(OPEN, (uintptr_t[]){(uintptr_t) "input", binary, 5});
    int status = example();

    for (byte = bss_end; *byte == PAINT;) byte++;
    print("static ");
    print_number((uint32_t)(bss_end - data_start));
    print(" stack ");
    print_number((uint32_t)(stack_top - byte));
    print("\n");
    stop(status);
}

#ifdef __riscv
__asm__(".section .entry, \"ax\"\nla sp, stack_top\nj start\n.text");
#else
__attribute__((section(".entry"), used)) static const struct {
    void *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {start, abort, abort}};
#endif
