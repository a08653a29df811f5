//! Sending records from the tasks of one pass to those of a later one, in large pieces.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::record::Record;
use crate::xiangqi::work::{Desk, Key, Room, Shelf, Stop, view};

/// The usual bytes of a piece. It is no power of two, so that the pieces that are being filled side
/// by side do not compete for the same lines of the processor's cache.
pub const PIECE_BYTES: usize = 32_000;

/// Records on their way from some senders to some receivers.
///
/// A receiver gets them sender by sender, in the order in which each has sent them. So with a single
/// receiver, this is also how a list of any length is kept.
#[derive(Clone, Copy)]
pub struct Post<T> {
    shelf: Shelf,
    senders: usize,
    receivers: usize,
    /// The most records in a piece.
    piece: usize,
    records: PhantomData<T>,
}

impl<T: Pod> Post<T> {
    pub const fn new(shelf: Shelf, senders: usize, receivers: usize) -> Self {
        Self {
            shelf,
            senders,
            receivers,
            piece: PIECE_BYTES / size_of::<T>(),
            records: PhantomData,
        }
    }

    /// The same with pieces of at most this many records.
    pub const fn in_pieces_of(self, piece: usize) -> Self {
        Self { piece, ..self }
    }

    pub const fn senders(&self) -> usize {
        self.senders
    }

    pub const fn receivers(&self) -> usize {
        self.receivers
    }

    fn key(&self, sender: usize, receiver: usize, piece: usize) -> Key {
        self.shelf.part(receiver * self.senders + sender, piece)
    }

    /// The room that an [`outbox`](Self::outbox) takes.
    pub const fn room(&self) -> usize {
        Room::size::<T>(self.receivers * self.piece) + Room::size::<Tray>(self.receivers)
    }

    pub fn outbox<'a>(&self, sender: usize, room: &mut Room<'a>) -> Result<Outbox<'a, T>, Stop> {
        let trays = room.take(self.receivers)?;
        trays.fill(Tray::zeroed());
        Ok(Outbox { post: *self, sender, trays, records: room.take(self.receivers * self.piece)? })
    }

    /// A receiver's pieces, to be opened in a slot one by one.
    pub fn inbox(&self, receiver: usize, slot: usize) -> Inbox<T> {
        Inbox { post: *self, receiver, slot, sender: 0, piece: 0, frees: false }
    }

    /// The same, but each piece leaves its shelf once it has been read.
    pub fn collect(&self, receiver: usize, slot: usize) -> Inbox<T> {
        Inbox { frees: true, ..self.inbox(receiver, slot) }
    }
}

/// How far one receiver's post has come.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tray {
    waiting_records: usize,
    sent_pieces: usize,
}

/// One sender's unsent records. It must be [`finish`](Self::finish)ed.
pub struct Outbox<'a, T> {
    post: Post<T>,
    sender: usize,
    trays: &'a mut [Tray],
    records: &'a mut [T],
}

impl<T: Pod> Outbox<'_, T> {
    #[inline(always)]
    pub fn send(&mut self, desk: &dyn Desk, receiver: usize, record: T) -> Result<(), Stop> {
        self.reserve(desk, receiver, 1)?[0] = record;
        Ok(())
    }

    /// Places for some records that will stay together in one piece.
    #[inline(always)]
    pub fn reserve(
        &mut self,
        desk: &dyn Desk,
        receiver: usize,
        count: usize,
    ) -> Result<&mut [T], Stop> {
        if self.trays[receiver].waiting_records + count > self.post.piece {
            self.flush(desk, receiver)?;
        }
        let waiting = &mut self.trays[receiver].waiting_records;
        let start = receiver * self.post.piece + *waiting;
        *waiting += count;
        Ok(&mut self.records[start..][..count])
    }

    #[inline(never)]
    fn flush(&mut self, desk: &dyn Desk, receiver: usize) -> Result<(), Stop> {
        let tray = &mut self.trays[receiver];
        if tray.waiting_records > 0 {
            let records = &self.records[receiver * self.post.piece..][..tray.waiting_records];
            let key = self.post.key(self.sender, receiver, tray.sent_pieces);
            desk.write(key, bytemuck::cast_slice(records))?;
            *tray = Tray { waiting_records: 0, sent_pieces: tray.sent_pieces + 1 };
        }
        Ok(())
    }

    pub fn finish(mut self, desk: &dyn Desk) -> Result<(), Stop> {
        (0..self.post.receivers).try_for_each(|receiver| self.flush(desk, receiver))
    }
}

impl<R: Record> Outbox<'_, R> {
    /// Sends a row with this address.
    #[inline(always)]
    pub fn send_row(
        &mut self,
        desk: &dyn Desk,
        receiver: usize,
        address: usize,
        row: &R,
    ) -> Result<(), Stop> {
        let posted = &mut self.reserve(desk, receiver, 1)?[0];
        *posted = *row;
        posted.set_address(address);
        Ok(())
    }
}

/// One receiver's way through its pieces.
pub struct Inbox<T> {
    post: Post<T>,
    receiver: usize,
    slot: usize,
    sender: usize,
    /// The sender's next piece.
    piece: usize,
    frees: bool,
}

impl<T: Pod> Inbox<T> {
    /// The same, without the senders before this one.
    pub fn skip_to(self, sender: usize) -> Self {
        Self { sender, ..self }
    }

    /// Opens the next piece, and tells whether there was one.
    pub fn advance(&mut self, desk: &mut dyn Desk) -> Result<bool, Stop> {
        if self.frees && self.piece > 0 {
            desk.close(self.slot);
            desk.write(self.post.key(self.sender, self.receiver, self.piece - 1), &[])?;
        }
        while self.sender < self.post.senders {
            desk.open(self.slot, self.post.key(self.sender, self.receiver, self.piece))?;
            if !desk.bytes(self.slot).is_empty() {
                self.piece += 1;
                return Ok(true);
            }
            self.sender += 1;
            self.piece = 0;
        }
        Ok(false)
    }

    /// The records of the open piece.
    #[inline(always)]
    pub fn records<'d>(&self, desk: &'d dyn Desk) -> Result<&'d [T], Stop> {
        view(desk.bytes(self.slot))
    }

    /// Visits all records that are left.
    #[inline(always)]
    pub fn for_each(
        mut self,
        desk: &mut dyn Desk,
        mut visit: impl FnMut(&T) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        while self.advance(desk)? {
            for record in self.records(desk)? {
                visit(record)?;
            }
        }
        Ok(())
    }
}
