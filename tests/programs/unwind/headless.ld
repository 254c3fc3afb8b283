/* A library whose first segment starts neither at offset 0 nor at address 0: no ELF header is mapped. */
SECTIONS
{
    . = 0x20000;
    .gnu.hash : { *(.gnu.hash) }
    .dynsym : { *(.dynsym) }
    .dynstr : { *(.dynstr) }
    .text : { *(.text*) }
    .eh_frame_hdr : { *(.eh_frame_hdr) }
    .eh_frame : { *(.eh_frame) }
    . = 0x40000;
    .dynamic : { *(.dynamic) }
}
