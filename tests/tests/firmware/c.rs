//! The C library for microcontrollers, from C, on emulated chips with 16 KiB of RAM.

use std::fs;
use std::path::Path;
use std::process::Command;

use canju::Metric;
use canju_tests::device::{LARGE, expected, large_pack, positions, script};

/// A processor, with its compiler and its emulator.
struct Chip {
    target: &'static str,
    compiler: &'static str,
    flash: u32,
    ram: u32,
    emulator: &'static str,
}

/// The micro:bit's Cortex-M0 runs what an M0+ does.
const CORTEX_M0: Chip = Chip {
    target: "thumbv6m-none-eabi",
    compiler: "arm-none-eabi-gcc -mcpu=cortex-m0plus -mthumb",
    flash: 0,
    ram: 0x2000_0000,
    emulator: "qemu-system-arm -M microbit",
};

const RISC_V: Chip = Chip {
    target: "riscv32imc-unknown-none-elf",
    compiler: "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32",
    flash: 0x8000_0000,
    ram: 0x8010_0000,
    emulator: "qemu-system-riscv32 -M virt -bios none",
};

/// What a command line prints, on either stream.
fn run(line: &str, dir: &Path, more: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let output =
        more(Command::new("timeout").arg("300").args(line.split_whitespace()).current_dir(dir))
            .output()
            .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}: {printed}");
    printed
}

impl Chip {
    /// Builds a program and runs it among the files of a folder. Gives its lines.
    fn run(&self, source: &str, dir: &Path) -> Vec<String> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let Self { target, compiler, flash, ram, emulator } = self;
        let image = dir.join("image");
        let compile = format!(
            "{compiler} -std=c11 -Os -Wall -Wextra -Wpedantic -Werror -ffreestanding -nostdlib -Ifirmware/capi/include \
             -Wl,--gc-sections,--defsym=flash_origin={flash},--defsym=ram_origin={ram} -T tests/c/device/link.ld \
             tests/c/device/bare.c {source}"
        );
        run(&compile, &root, |command| {
            command.arg(script("capi/build", &[target])).arg("-o").arg(&image)
        });
        let size = run("size image", dir, |command| command);
        let boot = format!(
            "{emulator} -display none -monitor none -serial none -nic none -semihosting -kernel image"
        );
        let mut lines =
            Vec::from_iter(run(&boot, dir, |command| command).lines().map(str::to_owned));

        let memory = lines.pop().unwrap();
        println!(
            "{source} on {target}: flash {}, {memory}",
            size.split_whitespace().nth(6).unwrap()
        );
        // A stack that reached the variables would be counted as all that is left.
        let used: u32 = memory.split(' ').filter_map(|word| word.parse::<u32>().ok()).sum();
        assert!(used < (16 << 10) - 256, "{memory}");
        lines
    }

    fn check(&self) {
        let dir = tempfile::tempdir().unwrap();
        let horse = Path::new(env!("CARGO_MANIFEST_DIR")).join("release-0.1.0/files/dtc.pak");
        fs::copy(horse, dir.path().join("pack")).unwrap();
        let lines = self.run("firmware/capi/examples/example.c", dir.path());
        assert_eq!(lines[0], "win by f7d6");
        assert_eq!(
            lines.iter().filter(|line| line.ends_with(" win")).collect::<Vec<_>>(),
            ["d6 win"]
        );
        assert_eq!(lines[lines.len() - 1], "3k5/9/9/3N5/2b6/9/9/9/4K4/9 b");

        let (tables, pack) = large_pack();
        let positions = positions(&LARGE, 300, 6);
        fs::write(dir.path().join("pack"), pack).unwrap();
        let input: String = positions.iter().map(|position| format!("{position}\n")).collect();
        fs::write(dir.path().join("input"), input).unwrap();
        let answers = Vec::from_iter(
            positions.iter().map(|position| expected(&tables, position, Metric::Dtm)),
        );
        assert_eq!(self.run("tests/c/device/contract.c", dir.path()), answers);
    }
}

#[test]
#[ignore = "needs QEMU and a C compiler for the chip"]
fn external_on_a_cortex_m0() {
    CORTEX_M0.check();
}

#[test]
#[ignore = "needs QEMU and a C compiler for the chip"]
fn external_on_risc_v() {
    RISC_V.check();
}
