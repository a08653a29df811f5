//! A light compression that runs at the speed of a copy, on processors with AVX-512.
//!
//! It shrinks the shelves about two thirds as much as LZ4 does, in a tenth of the time. Each 64
//! bytes are a *line*, which is taken as it is or as its difference (by exclusive or) from the
//! bytes one row earlier. Only the bytes that are then not 0 are kept.
//!
//! The packed form has a byte of flags for each line; then for each line a mask of the bytes that
//! are kept, and those bytes; and last what is left over after the whole lines.

const LINE: usize = 64;
/// The bytes of a plane's row.
const ROW: usize = 16;
/// The flags: the line has a mask, which is otherwise 0; it is a difference.
const HAS_MASK: u8 = 1;
const IS_DIFFERENCE: u8 = 2;

/// A mask and a whole line. Both are always copied, so this much must follow the packed bytes.
const SLACK: usize = 8 + LINE;

/// The buffer that packing or unpacking this many bytes takes.
pub const fn buffer_for(length: usize) -> usize {
    length + length / LINE * 9 + SLACK
}

#[cfg(target_arch = "x86_64")]
fn has_vectors() -> bool {
    is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("popcnt")
}

#[cfg(all(test, not(target_arch = "x86_64")))]
fn has_vectors() -> bool {
    false
}

/// Packs `bytes`, and gives the packed length. Other processors give `None`.
#[allow(unsafe_code)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn pack(bytes: &[u8], buffer: &mut [u8]) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if has_vectors() {
        // SAFETY: the processor has just been found to have the features.
        return unsafe { vectors::pack(bytes, buffer) };
    }
    None
}

/// Fills `into` from the start of a buffer, and gives the packed length. Any processor can, since
/// a checkpoint may come from another.
#[allow(unsafe_code)]
pub fn unpack(buffer: &[u8], into: &mut [u8]) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    if has_vectors() {
        // SAFETY: the processor has just been found to have the features.
        return unsafe { vectors::unpack(buffer, into) };
    }
    unpack_plainly(buffer, into)
}

/// Has `expand` make each line from its flags, its mask, and the bytes from its first kept one on.
#[inline(always)]
fn unpack_lines(
    buffer: &[u8],
    into: &mut [u8],
    mut expand: impl FnMut(u8, u64, &[u8; LINE]) -> [u8; LINE],
) -> Option<usize> {
    let (lines, rest) = into.as_chunks_mut::<LINE>();
    let mut at = lines.len();
    for (line, &flags) in lines.iter_mut().zip(buffer.get(..at)?) {
        let (mask, kept) = buffer.get(at..at + SLACK)?.split_first_chunk()?;
        let has_mask = flags & HAS_MASK;
        let mask = u64::from_le_bytes(*mask) * u64::from(has_mask);
        *line = expand(flags, mask, kept.first_chunk()?);
        at += 8 * usize::from(has_mask) + mask.count_ones() as usize;
    }
    rest.copy_from_slice(buffer.get(at..at + rest.len())?);
    Some(at + rest.len())
}

fn unpack_plainly(buffer: &[u8], into: &mut [u8]) -> Option<usize> {
    let mut last_row = [0; ROW];
    unpack_lines(buffer, into, |flags, mask, kept| {
        let mut taken = 0;
        std::array::from_fn(|place| {
            let is_kept = mask >> place & 1 != 0;
            let byte = if is_kept { kept[taken] } else { 0 };
            taken += usize::from(is_kept);
            let above = &mut last_row[place % ROW];
            *above = if flags & IS_DIFFERENCE != 0 { byte ^ *above } else { byte };
            *above
        })
    })
}

#[cfg(target_arch = "x86_64")]
mod vectors {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{HAS_MASK, IS_DIFFERENCE, LINE, SLACK};

    /// A choice of all of a vector's words or of none, since a branch could not be predicted.
    fn all_if(condition: bool) -> __mmask8 {
        u8::from(condition).wrapping_neg()
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
    pub fn pack(bytes: &[u8], buffer: &mut [u8]) -> Option<usize> {
        let (lines, rest) = bytes.as_chunks::<LINE>();
        let (all_flags, out) = buffer.split_at_mut_checked(lines.len())?;
        let mut at = 0;
        let mut last = _mm512_setzero_si512();
        for (&line, flags) in lines.iter().zip(all_flags) {
            let line: __m512i = cast(line);
            let rows_above = _mm512_alignr_epi64::<6>(line, last);
            last = line;
            let changed = _mm512_cmpneq_epi8_mask(line, rows_above).count_ones();
            let is_difference = changed < _mm512_test_epi8_mask(line, line).count_ones();
            let values = _mm512_mask_xor_epi64(line, all_if(is_difference), line, rows_above);
            let mask = _mm512_test_epi8_mask(values, values);

            *flags = u8::from(mask != 0) * HAS_MASK + u8::from(is_difference) * IS_DIFFERENCE;
            let (for_mask, for_kept) = out.get_mut(at..at + SLACK)?.split_first_chunk_mut()?;
            *for_mask = mask.to_le_bytes();
            *for_kept.first_chunk_mut::<LINE>()? = cast(_mm512_maskz_compress_epi8(mask, values));
            at += 8 * usize::from(mask != 0) + mask.count_ones() as usize;
        }
        out.get_mut(at..at + rest.len())?.copy_from_slice(rest);
        Some(lines.len() + at + rest.len())
    }

    #[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
    pub fn unpack(buffer: &[u8], into: &mut [u8]) -> Option<usize> {
        let zero = _mm512_setzero_si512();
        let mut last = zero;
        super::unpack_lines(buffer, into, |flags, mask, &kept| {
            let values = _mm512_maskz_expand_epi8(mask, cast(kept));
            // Each of the four rows is the sum of its own difference and of all those above it.
            let pairs = _mm512_xor_si512(values, _mm512_alignr_epi64::<6>(values, zero));
            let sums = _mm512_xor_si512(pairs, _mm512_alignr_epi64::<4>(pairs, zero));
            let last_row = _mm512_shuffle_i64x2::<0xff>(last, last);
            last =
                _mm512_mask_xor_epi64(values, all_if(flags & IS_DIFFERENCE != 0), sums, last_row);
            cast(last)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The form as the module describes it, so that unpacking is tested on every processor.
    fn pack_by_definition(bytes: &[u8]) -> Vec<u8> {
        let (mut flags, mut body) = (Vec::new(), Vec::new());
        for line in 0..bytes.len() / LINE {
            let is_difference = line % 3 != 0;
            let above = |at: usize| if is_difference { bytes[at - ROW] } else { 0 };
            let values = Vec::from_iter((line * LINE..).take(LINE).map(|at| bytes[at] ^ above(at)));
            let mask: u64 = (0..LINE).map(|at| u64::from(values[at] != 0) << at).sum();
            flags.push(u8::from(mask != 0) * HAS_MASK + u8::from(is_difference) * IS_DIFFERENCE);
            if mask != 0 {
                body.extend(mask.to_le_bytes());
                body.extend(values.into_iter().filter(|&value| value != 0));
            }
        }
        [&flags, &body, &bytes[flags.len() * LINE..]].concat()
    }

    #[test]
    fn a_known_form_unpacks_and_any_rows_come_back() {
        // One line whose rows are all 0, 7, 0..., and one byte more.
        let mut buffer = vec![0; buffer_for(65)];
        buffer[..11].copy_from_slice(&[HAS_MASK | IS_DIFFERENCE, 2, 0, 0, 0, 0, 0, 0, 0, 7, 9]);
        let mut known = [0; 65];
        assert_eq!(unpack_plainly(&buffer, &mut known), Some(11));
        assert!((0..64).all(|at| known[at] == if at % ROW == 1 { 7 } else { 0 }) && known[64] == 9);

        // Stretches of zeros, of like rows, and of noise.
        let noise = |at: usize| ((at as u32).wrapping_mul(0x9e37_79b9) >> 24) as u8;
        let byte = |at: usize| [0, noise(at % ROW), noise(at), noise(at) & 1][at / 200 % 4];
        for length in [0, 63, 64, 1000, 10_001] {
            let bytes: Vec<u8> = (0..length).map(byte).collect();
            let mut forms = vec![pack_by_definition(&bytes)];
            let mut buffer = vec![0xff; buffer_for(length)];
            let packed = pack(&bytes, &mut buffer);
            assert_eq!(packed.is_some(), has_vectors());
            forms.extend(packed.map(|packed| buffer[..packed].to_vec()));
            for form in forms {
                buffer[..form.len()].copy_from_slice(&form);
                for unpack in [unpack, unpack_plainly] {
                    let mut back = vec![1; length];
                    assert_eq!(unpack(&buffer, &mut back), Some(form.len()));
                    assert_eq!(back, bytes);
                }
            }
        }
    }
}
