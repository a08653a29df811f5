#![no_main]
canju_fuzz::target!(DHJHTMLXQ);
