/* A chip with 128K of flash and 16K of RAM. The command line says where they are. */
MEMORY {
    FLASH : ORIGIN = flash_origin, LENGTH = 128K
    RAM : ORIGIN = ram_origin, LENGTH = 16K
}

ENTRY(start)

SECTIONS {
    .text : { KEEP(*(.entry)) *(.text*) *(.rodata*) *(.srodata*) . = ALIGN(8); } > FLASH
    .data : { data_start = .; *(.data*) *(.sdata*) data_end = .; } > RAM AT > FLASH
    .bss : { *(.bss*) *(.sbss*) bss_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame*) }
}

data_image = LOADADDR(.data);
stack_top = ORIGIN(RAM) + LENGTH(RAM);
