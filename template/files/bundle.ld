/* Last in memory, in a read-only segment of its own, on a page of its own even where pages are 64 KiB. */
SECTIONS { .bundle ALIGN(0x10000) : { KEEP(*(.bundle)) } } INSERT AFTER .bss;
