/* Answers an ending, and then follows its best move as a board's sensors would see it.
 *
 * Call example() from main() or setup(), and write the two functions below for your board. */

#include "canju_device.h"

/* With Arduino's SD library, say: file.seek(512UL * sector) && file.read(into, 512) == 512 ? 0 : 1 */
int read_pack_sector(void *context, uint32_t sector, uint8_t *into);
void print(const char *text);

static uint8_t memory[CANJU_USUAL_MEMORY];

static void print_square(uint8_t square) {
    const char name[] = {(char)('a' + square % 9), (char)('0' + square / 9), 0};
    print(name);
}

static int fail(CanjuDevice *device) {
    char cause[CANJU_TEXT_SIZE] = "";
    canju_device_error(device, cause);
    print(cause);
    print("\n");
    return 1;
}

int example(void) {
    static const char *const results[] = {"loss", "draw", "win"};
    CanjuDevice *device = canju_device_open(memory, sizeof memory, read_pack_sector, NULL);
    if (canju_device_set_fen(device, "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w") != CANJU_OK) return fail(device);

    CanjuBest best;
    int result = canju_device_best(device, &best);
    if (result < 0) return fail(device);
    print(results[result]);
    print(" by ");
    print_square(best.from);
    print_square(best.to);
    print("\n");

    /* The piece is lifted: these are the squares to light. */
    CanjuReading reading;
    CanjuSquares targets;
    canju_device_sense(device, best.from, 0, &reading);
    canju_device_targets(device, best.from, &targets);
    for (uint8_t square = 0; square < 90; square++) {
        if (!(targets.ranks[square / 9] >> square % 9 & 1)) continue;
        result = canju_device_result_of(device, best.from, square);
        print_square(square);
        print(" ");
        print(result < 0 ? "unknown" : results[result]);
        print("\n");
    }

    if (canju_device_sense(device, best.to, 1, &reading) != CANJU_MOVED) return 1;
    char fen[CANJU_TEXT_SIZE];
    canju_device_fen(device, fen);
    print(fen);
    print("\n");
    return 0;
}
