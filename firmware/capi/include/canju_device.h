/* canju's C library for microcontrollers. Licensed under MIT OR Apache-2.0. */

#ifndef CANJU_DEVICE_H
#define CANJU_DEVICE_H

/* Generated: run `cbindgen --output include/canju_device.h` in the library's folder. */

#include <stddef.h>
#include <stdint.h>

// The fewest bytes that `canju_device_open` takes. They give every answer, with many reads.
#define CANJU_LEAST_MEMORY 5632

// Bytes that keep the reads few, and leave room for the stack in 16 KiB. More save further reads.
#define CANJU_USUAL_MEMORY 10752

// Room for any FEN or error, with its final 0.
#define CANJU_TEXT_SIZE 128

// Success, from the functions that give no result.
#define CANJU_OK 0

// A table that the answer needs is not in the pack. This says nothing about the result.
#define CANJU_ERROR_NO_TABLE -1

// The text is not a legal position.
#define CANJU_ERROR_POSITION -2

// A pointer is null, a square is above 89, or there is too little memory.
#define CANJU_ERROR_ARGUMENT -3

// The pack is damaged, or of a format that this library does not know.
#define CANJU_ERROR_DAMAGED -4

// The function that reads a sector has failed.
#define CANJU_ERROR_IO -5

// The move is not legal, or there is none to take back.
#define CANJU_ERROR_MOVE -7

// Red.
#define CANJU_RED 0

// Black.
#define CANJU_BLACK 1

// Neither side: the game goes on, or is drawn.
#define CANJU_NOBODY 2

// The game goes on.
#define CANJU_PLAYING 0

// It goes on, and the side to move is in check. With any higher status it is over.
#define CANJU_CHECK 1

// It has been won by checkmate.
#define CANJU_CHECKMATE 2

// It has been won by stalemate.
#define CANJU_STALEMATE 3

// The position has occurred three times. A side that checks or chases for ever has lost.
#define CANJU_REPETITION 4

// It is drawn by the move limit.
#define CANJU_MOVE_LIMIT 5

// It is drawn, since neither side has a rook, a horse, a cannon or a pawn.
#define CANJU_NO_ATTACKERS 6

// A move may be under way. The reading's squares are those whose pieces are in hand.
#define CANJU_PENDING 0

// No move explains the board, or two do. The reading's squares must be put right.
#define CANJU_ILLEGAL 1

// The reading's move has been played.
#define CANJU_MOVED 2

// The piece that moved last has gone on, and the reading's move has been played in place of the last.
#define CANJU_REPLACED 3

// The reading's move has been taken back.
#define CANJU_TAKEN_BACK 4

// The side to move loses.
#define CANJU_LOSS 0

// Neither side can force a win.
#define CANJU_DRAW 1

// The side to move wins.
#define CANJU_WIN 2

// Stands where there is no square.
#define CANJU_NO_SQUARE 255

// A pack, and a game that starts at the opening position.
//
// It lives in the memory given to `canju_device_open`, which must then be left alone, and needs no
// closing. Only one call may use it at a time. Texts end with a 0, and other pointers are to as much
// as their function says. A null pointer is `CANJU_ERROR_ARGUMENT`.
//
// A square is `rank * 9 + file`, with files 0-8 (a-i) from Red's left and ranks 0-9 from Red's side.
typedef struct CanjuDevice CanjuDevice;

// Reads 512 bytes of the pack, from byte `512 * sector` on, and returns 0. Any other value is a failure.
typedef int (*CanjuRead)(void *context, uint32_t sector, uint8_t *into);

// A set of squares.
typedef struct CanjuSquares {
  // For each rank, bit `n` stands for file `n`.
  uint16_t ranks[10];
} CanjuSquares;

// How the game stands, beside its status.
typedef struct CanjuStanding {
  // The side to move: `CANJU_RED` or `CANJU_BLACK`.
  int turn;
  // The side that has won, or `CANJU_NOBODY`.
  int winner;
  // The plies since the last capture.
  uint32_t clock;
} CanjuStanding;

// What goes with an event's outcome.
typedef struct CanjuReading {
  // The square that the move's piece leaves, or `CANJU_NO_SQUARE` if there is no move.
  uint8_t from;
  // The square that it reaches.
  uint8_t to;
  // The squares, of which there are none if there is a move.
  struct CanjuSquares squares;
} CanjuReading;

// A position's distance and its best move.
typedef struct CanjuBest {
  // The distance, in the pack's metric. It is 0 for a draw, and in a pack of results alone.
  uint32_t plies;
  // The square that the piece leaves, or `CANJU_NO_SQUARE` if there is no move.
  uint8_t from;
  // The square that it reaches. With distances, a winner that always plays this move wins against
  // every defence. From results alone it keeps the win, but need not bring it nearer.
  uint8_t to;
} CanjuBest;

// The chances of the backgammon player who is about to roll, in millionths. Each is -1 if no table gives it.
typedef struct CanjuChances {
  // Of winning.
  int32_t win;
  // Of winning a gammon.
  int32_t win_gammon;
  // Of losing a gammon.
  int32_t lose_gammon;
} CanjuChances;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Sets up a device in `size` bytes of `memory`, of any alignment. `read` is given `context`, and is
// first called when an answer needs the pack.
//
// Returns null if `memory` or `read` is null, or `size` is below `CANJU_LEAST_MEMORY`.
struct CanjuDevice *canju_device_open(void *memory, size_t size, CanjuRead read, void *context);

// Forgets all that has been read from the pack. Call it when the pack has been changed for another.
int canju_device_forget(struct CanjuDevice *device);

// Writes the cause of the last error, in English, to `CANJU_TEXT_SIZE` bytes. It is empty before the first.
int canju_device_error(struct CanjuDevice *device,
                       char *into);

// Starts a game at the opening position.
//
// After this and the next three calls, the board is taken to show the game's position.
int canju_device_new_game(struct CanjuDevice *device);

// Starts a game from a FEN, with its clock if it has one. An error leaves the game as it was.
int canju_device_set_fen(struct CanjuDevice *device, const char *fen);

// Plays a legal move.
int canju_device_play(struct CanjuDevice *device, uint8_t from, uint8_t to);

// Takes back a move. The last 256 are remembered.
int canju_device_undo(struct CanjuDevice *device);

// Writes the game's position as a FEN, to `CANJU_TEXT_SIZE` bytes.
int canju_device_fen(struct CanjuDevice *device, char *into);

// Fills in where the piece on a square may go, and returns the number of those squares.
int canju_device_targets(struct CanjuDevice *device, uint8_t from, struct CanjuSquares *targets);

// Fills in `standing` and returns the status, from `CANJU_PLAYING` to `CANJU_NO_ATTACKERS`.
//
// `limit` is the number of plies without a capture that draws a game, usually 120; or 0 for none.
int canju_device_status(struct CanjuDevice *device, uint32_t limit, struct CanjuStanding *standing);

// Tells the sensors that a square has been filled (1) or emptied (0), once its switch has settled.
//
// Fills in `reading`, and returns what the event amounts to, from `CANJU_PENDING` to `CANJU_TAKEN_BACK`.
int canju_device_sense(struct CanjuDevice *device,
                       uint8_t at,
                       int is_filled,
                       struct CanjuReading *reading);

// Returns the result for the side to move, or an error. It takes far fewer reads than the best move.
int canju_device_result(struct CanjuDevice *device);

// Returns the result that the side to move would have after a move, or an error. It plays nothing.
int canju_device_result_of(struct CanjuDevice *device, uint8_t from, uint8_t to);

// Sets the plies without a capture that `canju_device_best` takes to draw the game: at first 120,
// and 0 for no limit.
int canju_device_set_limit(struct CanjuDevice *device, uint32_t plies);

// Fills in `best` and returns the result for the side to move, or returns an error. The game's
// earlier moves and its clock count.
int canju_device_best(struct CanjuDevice *device, struct CanjuBest *best);

// Returns 0 if the last result of `canju_device_best` was only the table's, and the limit or a
// repetition may yet draw the game; and otherwise 1.
int canju_device_best_is_proved(struct CanjuDevice *device);

// Fills in the chances of the backgammon race with this Position ID, from the pack's bearoff tables.
int canju_device_race(struct CanjuDevice *device,
                      const char *position_id,
                      struct CanjuChances *chances);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CANJU_DEVICE_H */
