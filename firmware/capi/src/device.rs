//! The handle, and how it is laid out in the caller's memory.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::fmt::{Display, Write};
use core::mem::MaybeUninit;

use canju_core::file::{Page, ReadError, Sector, Storage};
use canju_core::pack::{Bay, Pack};
use canju_core::xiangqi::follow::{Game, Sensors};
use canju_core::xiangqi::probe::MOVE_LIMIT;
use canju_core::xiangqi::{Position, Square};

use crate::failure::{
    CANJU_ERROR_ARGUMENT, CANJU_ERROR_DAMAGED, CANJU_ERROR_IO, CANJU_OK, Failure, Unread,
};

/// The fewest bytes that `canju_device_open` takes. They give every answer, with many reads.
pub const CANJU_LEAST_MEMORY: usize = 5632;
/// Bytes that keep the reads few, and leave room for the stack in 16 KiB. More save further reads.
pub const CANJU_USUAL_MEMORY: usize = 10752;
/// Room for any FEN or error, with its final 0.
pub const CANJU_TEXT_SIZE: usize = 128;

const _: () = assert!(
    align_of::<CanjuDevice>() + size_of::<CanjuDevice>() + size_of::<Bay>() + size_of::<Sector>()
        <= CANJU_LEAST_MEMORY
);

/// Reads 512 bytes of the pack, from byte `512 * sector` on, and returns 0. Any other value is a failure.
pub type CanjuRead =
    Option<unsafe extern "C" fn(context: *mut c_void, sector: u32, into: *mut u8) -> c_int>;

pub(crate) struct Reader {
    read: unsafe extern "C" fn(*mut c_void, u32, *mut u8) -> c_int,
    context: *mut c_void,
}

impl Storage for Reader {
    type Error = Unread;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<Unread>> {
        // SAFETY: the caller's function fills 512 bytes, which a page has.
        match unsafe { (self.read)(self.context, sector, into.as_mut_ptr()) } {
            0 => Ok(()),
            _ => Err(ReadError::Storage(Unread(sector))),
        }
    }
}

/// A pack, and a game that starts at the opening position.
///
/// It lives in the memory given to `canju_device_open`, which must then be left alone, and needs no
/// closing. Only one call may use it at a time. Texts end with a 0, and other pointers are to as much
/// as their function says. A null pointer is `CANJU_ERROR_ARGUMENT`.
///
/// A square is `rank * 9 + file`, with files 0-8 (a-i) from Red's left and ranks 0-9 from Red's side.
pub struct CanjuDevice {
    pub(crate) pack: Pack<'static, Reader>,
    pub(crate) game: Game,
    pub(crate) sensors: Sensors,
    /// The move limit, or 0 for none.
    pub(crate) limit: u32,
    /// Whether the last best move's result was certain.
    pub(crate) is_proved: bool,
    last_failure: Option<Failure>,
}

/// Takes `count` values off the front of some bytes, and sets each. Gives `None` if there is no room.
fn carve<T>(
    memory: &mut &'static mut [MaybeUninit<u8>],
    count: usize,
    mut set: impl FnMut(&mut MaybeUninit<T>),
) -> Option<&'static mut [T]> {
    let padding = memory.as_ptr().align_offset(align_of::<T>());
    let bytes = memory.split_off_mut(..padding + count * size_of::<T>())?;
    let first = bytes[padding..].as_mut_ptr().cast::<MaybeUninit<T>>();
    // SAFETY: these bytes are aligned, are ours alone, and hold `count` values.
    unsafe { core::slice::from_raw_parts_mut(first, count) }.iter_mut().for_each(&mut set);
    // SAFETY: as above, and each `set` in this file writes its value.
    Some(unsafe { core::slice::from_raw_parts_mut(first.cast(), count) })
}

/// Sets up a device in `size` bytes of `memory`, of any alignment. `read` is given `context`, and is
/// first called when an answer needs the pack.
///
/// Returns null if `memory` or `read` is null, or `size` is below `CANJU_LEAST_MEMORY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_open(
    memory: *mut c_void,
    size: usize,
    read: CanjuRead,
    context: *mut c_void,
) -> *mut CanjuDevice {
    let Some(read) = read.filter(|_| !memory.is_null() && size >= CANJU_LEAST_MEMORY) else {
        return core::ptr::null_mut();
    };
    // SAFETY: the caller gives up these bytes for as long as it uses the device.
    let memory = unsafe { core::slice::from_raw_parts_mut(memory.cast(), size) };
    lay_out(memory, Reader { read, context }).map_or(core::ptr::null_mut(), core::ptr::from_mut)
}

fn lay_out(
    mut memory: &'static mut [MaybeUninit<u8>],
    reader: Reader,
) -> Option<&'static mut CanjuDevice> {
    let place =
        carve(&mut memory, 1, |place| _ = place.write(MaybeUninit::uninit()))?.first_mut()?;
    // A bay is of most use with two sectors: one of its directory and one of its cells.
    let count = (memory.len() / (size_of::<Bay>() + 2 * size_of::<Sector>())).max(1);
    let bays = carve(&mut memory, count, |bay| _ = bay.write(Bay::EMPTY))?;
    let count = memory.len() / size_of::<Sector>();
    let sectors = carve(&mut memory, count, |sector| _ = sector.write(Sector::EMPTY))?;
    let game = Game::new(Position::opening());
    let sensors = Sensors::new(&game);
    Some(place.write(CanjuDevice {
        pack: Pack::new(reader, sectors, bays),
        game,
        sensors,
        limit: MOVE_LIMIT,
        is_proved: true,
        last_failure: None,
    }))
}

/// Runs a call's work, and turns its failure into a value.
///
/// After a failure to read, or damage, the card may be another one, so all that was read is forgotten.
pub(crate) fn with(
    device: Option<&mut CanjuDevice>,
    work: impl FnOnce(&mut CanjuDevice) -> Result<c_int, Failure>,
) -> c_int {
    let Some(device) = device else { return CANJU_ERROR_ARGUMENT };
    work(device).unwrap_or_else(|failure| {
        let code = failure.code();
        if matches!(code, CANJU_ERROR_IO | CANJU_ERROR_DAMAGED) {
            device.pack.forget();
        }
        device.last_failure = Some(failure);
        code
    })
}

pub(crate) fn square(index: u8) -> Result<Square, Failure> {
    Square::from_index(index.into()).ok_or(Failure::Argument("a square is a number from 0 to 89"))
}

/// The text at a pointer that is null or to a C string.
pub(crate) unsafe fn text<'a>(text: *const c_char) -> Result<&'a str, Failure> {
    if text.is_null() {
        return Err(Failure::NULL);
    }
    // SAFETY: by this function's contract.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| Failure::Argument("the text is not UTF-8"))
}

/// Writes a C string to a pointer that is null or to `CANJU_TEXT_SIZE` bytes.
pub(crate) unsafe fn print(value: &dyn Display, into: *mut c_char) -> Result<c_int, Failure> {
    if into.is_null() {
        return Err(Failure::NULL);
    }
    let mut text = heapless::String::<{ CANJU_TEXT_SIZE - 1 }>::new();
    // What does not fit is left off.
    let _ = write!(text, "{value}");
    // SAFETY: by this function's contract there is room for the text and its 0.
    unsafe {
        into.copy_from_nonoverlapping(text.as_ptr().cast(), text.len());
        into.add(text.len()).write(0);
    }
    Ok(CANJU_OK)
}

/// Forgets all that has been read from the pack. Call it when the pack has been changed for another.
#[unsafe(no_mangle)]
pub extern "C" fn canju_device_forget(device: Option<&mut CanjuDevice>) -> c_int {
    with(device, |device| {
        device.pack.forget();
        Ok(CANJU_OK)
    })
}

/// Writes the cause of the last error, in English, to `CANJU_TEXT_SIZE` bytes. It is empty before the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn canju_device_error(
    device: Option<&mut CanjuDevice>,
    into: *mut c_char,
) -> c_int {
    with(device, |device| {
        let cause = device.last_failure.as_ref().map_or(&"" as &dyn Display, |failure| failure);
        // SAFETY: by this function's contract.
        unsafe { print(cause, into) }
    })
}
