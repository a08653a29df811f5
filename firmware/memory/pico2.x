MEMORY {
    FLASH : ORIGIN = 0x10000000, LENGTH = 128K
    /* The rest of the RP2350's window on its flash. A Pico 2 fills the first 4M of it. */
    PACK  : ORIGIN = 0x10020000, LENGTH = 16M - 128K
    /* As much as the RP2040 has, which is all that firmware/uf2's converter knows. */
    RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}

_pack_start = ORIGIN(PACK);
_pack_end = ORIGIN(PACK) + LENGTH(PACK);

SECTIONS {
    .start_block : ALIGN(4) { KEEP(*(.start_block)); . = ALIGN(8); } > FLASH
} INSERT AFTER .vector_table;

_stext = ADDR(.start_block) + SIZEOF(.start_block);

ASSERT(SIZEOF(.start_block) > 0 && _stext <= ORIGIN(FLASH) + 4K, "the boot ROM would not find the image's definition");
