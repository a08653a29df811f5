#![no_main]
canju_fuzz::target!(TABLE_PAGES);
