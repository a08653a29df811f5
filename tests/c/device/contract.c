/* Holds the library for microcontrollers to its header, and then answers each FEN of the input as the
 * serial protocol would. The pack must have KRCKR and a bearoff table. */

#include "bare.h"
#include "canju_device.h"

#define CHECK(claim) ((claim) ? (void)0 : (print("failed: " #claim "\n"), (void)(failures++)))
#define AT(name) ((uint8_t)((name[1] - '0') * 9 + name[0] - 'a'))

static uint8_t memory[CANJU_USUAL_MEMORY];
static CanjuDevice *device;
static char text[CANJU_TEXT_SIZE];
static int failures;

/* The card can be pulled, or flip a bit. */
static enum { SOUND, PULLED, SPOILING } card;

static int read_card(void *context, uint32_t sector, uint8_t *into) {
    if (context != &card || card == PULLED || read_pack_sector(NULL, sector, into)) return 1;
    if (card == SPOILING) into[100] ^= 1;
    return 0;
}

static int text_is(const char *wanted) {
    int at = 0;
    while (wanted[at] && wanted[at] == text[at]) at++;
    return wanted[at] == text[at];
}

static int error_is(const char *wanted) { return canju_device_error(device, text) == CANJU_OK && text_is(wanted); }

static void check_opening(void) {
    CHECK(!canju_device_open(NULL, sizeof memory, read_card, &card));
    CHECK(!canju_device_open(memory, sizeof memory, NULL, &card));
    CHECK(!canju_device_open(memory, CANJU_LEAST_MEMORY - 1, read_card, &card));
    CHECK(canju_device_result(NULL) == CANJU_ERROR_ARGUMENT);

    /* The least memory, out of line, with a byte after it that must stay. */
    memory[1 + CANJU_LEAST_MEMORY] = 77;
    device = canju_device_open(memory + 1, CANJU_LEAST_MEMORY, read_card, &card);
    CanjuBest best;
    CHECK(error_is(""));
    CHECK(canju_device_set_fen(device, "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w") == CANJU_OK);
    CHECK(canju_device_best(device, &best) == CANJU_WIN && best.plies > 0);
    CHECK(memory[1 + CANJU_LEAST_MEMORY] == 77);
    device = canju_device_open(memory, sizeof memory, read_card, &card);
}

static void check_errors(void) {
    CHECK(canju_device_result(device) == CANJU_ERROR_NO_TABLE);
    CHECK(error_is("missing table KAABBRRNNCCPPPPPKAABBRRNNCCPPPPP"));
    CHECK(canju_device_set_fen(device, "9/9") == CANJU_ERROR_POSITION);
    CHECK(canju_device_set_fen(device, NULL) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_device_set_fen(device, "\xff") == CANJU_ERROR_ARGUMENT);
    CHECK(canju_device_best(device, NULL) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_device_play(device, 0, 90) == CANJU_ERROR_ARGUMENT);
    CHECK(canju_device_play(device, AT("a0"), AT("a5")) == CANJU_ERROR_MOVE && error_is("illegal move a0a5"));
    CHECK(canju_device_undo(device) == CANJU_ERROR_MOVE);

    CanjuBest best;
    CHECK(canju_device_set_fen(device, "3k5/R8/9/9/9/9/9/9/9/4K4 b") == CANJU_OK);
    CHECK(canju_device_forget(device) == CANJU_OK);
    card = PULLED;
    CHECK(canju_device_result(device) == CANJU_ERROR_IO && error_is("sector 0 of the pack cannot be read"));
    card = SPOILING;
    CHECK(canju_device_result(device) == CANJU_ERROR_DAMAGED);
    card = SOUND;
    CHECK(canju_device_best(device, &best) == CANJU_LOSS && best.plies == 0 && best.from == CANJU_NO_SQUARE);

    CanjuChances chances;
    CHECK(canju_device_race(device, "AQAABAAAAAAAAA", &chances) == CANJU_OK && chances.win == 1000000);
    CHECK(canju_device_race(device, "4HPwATDgc/ABMA", &chances) == CANJU_ERROR_NO_TABLE);
    CHECK(canju_device_race(device, "?", &chances) == CANJU_ERROR_POSITION);
}

static void check_a_game(void) {
    CanjuReading reading;
    CanjuSquares targets;
    CanjuStanding standing;
    CHECK(canju_device_new_game(device) == CANJU_OK);
    CHECK(canju_device_targets(device, AT("b0"), &targets) == 2 && targets.ranks[2] == 5);
    CHECK(canju_device_sense(device, AT("b9"), 0, &reading) == CANJU_PENDING && reading.squares.ranks[9] == 2);
    CHECK(canju_device_sense(device, AT("b2"), 0, &reading) == CANJU_PENDING);
    CHECK(canju_device_sense(device, AT("b9"), 1, &reading) == CANJU_MOVED && reading.from == AT("b2"));
    CHECK(canju_device_sense(device, AT("a9"), 0, &reading) == CANJU_PENDING);
    CHECK(canju_device_sense(device, AT("a8"), 1, &reading) == CANJU_MOVED);
    CHECK(canju_device_sense(device, AT("a8"), 0, &reading) == CANJU_PENDING);
    CHECK(canju_device_sense(device, AT("a7"), 1, &reading) == CANJU_REPLACED && reading.to == AT("a7"));
    CHECK(canju_device_sense(device, AT("a7"), 0, &reading) == CANJU_PENDING);
    CHECK(canju_device_sense(device, AT("a9"), 1, &reading) == CANJU_TAKEN_BACK);
    CHECK(canju_device_sense(device, AT("e5"), 1, &reading) == CANJU_ILLEGAL && reading.squares.ranks[5] == 16);
    CHECK(canju_device_undo(device) == CANJU_OK && canju_device_fen(device, text) == CANJU_OK);
    CHECK(text_is("rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w"));

    /* Red checks for ever. */
    static const char cycle[][5] = {"i8i9", "e9e8", "i9i8", "e8e9"};
    CHECK(canju_device_set_fen(device, "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w - - 30 1") == CANJU_OK);
    CHECK(canju_device_status(device, 30, &standing) == CANJU_MOVE_LIMIT && standing.winner == CANJU_NOBODY);
    for (int ply = 0; ply < 8; ply++) {
        CHECK(canju_device_status(device, 0, &standing) == (ply % 2 ? CANJU_CHECK : CANJU_PLAYING));
        CHECK(canju_device_play(device, AT(cycle[ply % 4]), AT((cycle[ply % 4] + 2))) == CANJU_OK);
    }
    CHECK(canju_device_status(device, 120, &standing) == CANJU_REPETITION);
    CHECK(standing.winner == CANJU_BLACK && standing.turn == CANJU_RED && standing.clock == 38);
}

static void answer(const char *fen) {
    static const char *const results[] = {"loss ", "draw ", "win "};
    CanjuBest best = {0, 0, 0};
    CHECK(canju_device_set_fen(device, fen) == CANJU_OK);
    int result = canju_device_best(device, &best);
    CHECK(result >= 0 && result == canju_device_result(device));
    if (result < 0) return;
    print(results[result]);
    if (result == CANJU_DRAW) print("-");
    else print_number(best.plies);
    if (best.from == CANJU_NO_SQUARE) {
        print(" -\n");
        return;
    }
    CHECK(canju_device_result_of(device, best.from, best.to) == result);
    CHECK(canju_device_best_is_proved(device) == 1);
    print((char[]){' ', (char)('a' + best.from % 9), (char)('0' + best.from / 9), (char)('a' + best.to % 9),
                   (char)('0' + best.to / 9), '\n', 0});
}

/* A game that has reached the limit is drawn, unless there is none. */
static void check_the_limit(char *fen) {
    CanjuBest best = {0, 0, 0};
    char *end = fen;
    while (*end) end++;
    for (const char *late = " - - 130 90"; (*end++ = *late++);) {}
    CHECK(canju_device_set_fen(device, fen) == CANJU_OK);
    int result = canju_device_best(device, &best);
    CHECK(result == CANJU_DRAW || best.from == CANJU_NO_SQUARE);
    CHECK(canju_device_set_limit(device, 0) == CANJU_OK);
    CHECK(canju_device_best(device, &best) == canju_device_result(device));
    CHECK(canju_device_set_limit(device, 120) == CANJU_OK);
}

int example(void) {
    check_opening();
    check_errors();
    check_a_game();
    while (read_line(text, sizeof text)) {
        answer(text);
        check_the_limit(text);
    }
    return failures != 0;
}
