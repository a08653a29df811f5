/* What bare.c gives a program on an emulated chip with no C library. Its files are the emulator's. */

#include <stdint.h>

void print(const char *text);
void print_number(uint32_t number);

/* Reads from the file "pack". */
int read_pack_sector(void *context, uint32_t sector, uint8_t *into);

/* Reads the next line of the file "input", and says whether there was one. */
int read_line(char *line, int size);

/* The program. */
int example(void);
