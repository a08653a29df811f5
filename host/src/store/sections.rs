//! Putting sections together, and files from them.

use std::io::{self, BufWriter, Write};

use canju_core::file::page::{self, Digest, PAYLOAD};
use canju_core::file::{Damage, Header, PAGE_SIZE, Page};
use canju_core::xiangqi::table::directory::{FAN_OUT, KEY, TOP};
use canju_core::xiangqi::table::section::Head;
use canju_core::xiangqi::table::{Content, Part};

use crate::Material;

/// A section's data pages, and the first key of each.
#[derive(Default)]
pub struct Data {
    pub keys: Vec<u64>,
    pub pages: Vec<Page>,
}

fn key_bytes(keys: &[u64]) -> impl Iterator<Item = u8> {
    keys.iter().flat_map(|key| key.to_le_bytes().into_iter().take(KEY))
}

fn page_of(payload: impl IntoIterator<Item = u8>) -> Page {
    let mut page = [0; PAGE_SIZE];
    page.iter_mut().zip(payload).for_each(|(place, byte)| *place = byte);
    page
}

/// A whole section, with no checksums yet. Nothing in it depends on where it will stand.
pub fn section(part: Part, axes: &[u8], model: &[u8], data: Data) -> Vec<u8> {
    let Data { mut keys, mut pages } = data;
    let (data_pages, model_bytes) = (pages.len() as u32, model.len() as u32);
    let mut head = Head { part, axes: Default::default(), data_pages, model_bytes };
    head.axes[..axes.len()].copy_from_slice(axes);
    let mut front = Vec::new();
    while keys.len() > TOP as usize {
        let nodes = keys.chunks(FAN_OUT as usize);
        front.splice(..0, nodes.clone().map(|node| page_of(key_bytes(node))));
        keys = nodes.map(|node| node[0]).collect();
    }
    let start: Vec<u8> =
        head.to_bytes().into_iter().chain(key_bytes(&keys)).chain(model.iter().copied()).collect();
    front.splice(..0, start.chunks(PAYLOAD).map(|payload| page_of(payload.iter().copied())));
    pages.reserve_exact(front.len());
    pages.splice(..0, front);
    pages.into_flattened()
}

/// The part and the length of each section in `bytes`.
fn list(bytes: &[u8]) -> Result<Vec<(Part, u32)>, Damage> {
    let (mut pages, mut sections) = (bytes.as_chunks::<PAGE_SIZE>().0, Vec::new());
    while let Some(first) = pages.first() {
        let head = Head::parse(&page::bytes_at(first, 0))?;
        pages = pages.get(head.section_pages() as usize..).ok_or(Damage::Truncated)?;
        sections.push((head.part, head.section_pages()));
    }
    Ok(sections)
}

/// Writes the file that has these runs of sections.
pub fn write_file(
    out: impl Write,
    material: Material,
    content: Content,
    runs: &[Vec<u8>],
) -> io::Result<()> {
    let listed: Result<Vec<_>, _> = runs.iter().map(|run| list(run)).collect();
    let mut first = content.first_page(material, &listed.map_err(io::Error::other)?.concat());
    let pages = || runs.iter().flat_map(|run| run.as_chunks::<PAGE_SIZE>().0);
    let mut digest = Digest::default();
    digest.add(crc32fast::hash(&first[..PAYLOAD]));
    pages().for_each(|page| digest.add(crc32fast::hash(&page[..PAYLOAD])));
    Header::set_seal(&mut first, digest.seal());

    let mut out = BufWriter::with_capacity(1 << 16, out);
    for (mut page, number) in [first].into_iter().chain(pages().copied()).zip(0..) {
        page::seal(&mut page, digest.seal(), number, crc32fast::hash);
        out.write_all(&page)?;
    }
    out.flush()
}
