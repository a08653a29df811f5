MEMORY {
    BOOT2 : ORIGIN = 0x10000000, LENGTH = 0x100
    FLASH : ORIGIN = 0x10000100, LENGTH = 128K - 0x100
    /* The rest of the RP2040's window on its flash. A Pico fills the first 2M of it. */
    PACK  : ORIGIN = 0x10020000, LENGTH = 16M - 128K
    RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}

_pack_start = ORIGIN(PACK);
_pack_end = ORIGIN(PACK) + LENGTH(PACK);

EXTERN(BOOT2)

SECTIONS {
    .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)); } > BOOT2
} INSERT BEFORE .text;
