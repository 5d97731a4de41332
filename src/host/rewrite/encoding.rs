//! Turns an edited text back into bytes of the kind that it was read from.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use itertools::Itertools;

/// `text` with the byte order mark, the encoding and the lone carriage returns of `original`. It is
/// `None` if some bytes of that would be lost.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let (mark, body) = original.split_at(mark_length);
    let (old, has_errors) = encoding.decode_without_bom_handling(body);
    let text = if old.contains('\r') && !old.contains('\n') { text.replace('\n', "\r") } else { text.to_owned() };
    let body = match (encoding == UTF_8, has_errors) {
        (true, false) => text.into_bytes(),
        (true, true) => with_invalid_bytes(body, &text)?,
        (false, false) => {
            let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            text.encode_utf16().flat_map(to_bytes).collect()
        }
        (false, true) => return None,
    };
    Some([mark, &body].concat())
}

/// A file in a legacy encoding reads as UTF-8 with a `�` for each odd byte. Edits add none and reorder
/// none, so if none was removed, each stands for the same bytes as before.
fn with_invalid_bytes(original: &[u8], text: &str) -> Option<Vec<u8>> {
    const REPLACEMENT: &str = "\u{fffd}";
    let replaced = original.utf8_chunks().flat_map(|chunk| {
        let real = chunk.valid().matches(REPLACEMENT).map(str::as_bytes);
        real.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
    });
    let replaced = replaced.collect_vec();
    let pieces = text.split(REPLACEMENT).map(str::as_bytes).collect_vec();
    (pieces.len() == replaced.len() + 1).then(|| pieces.into_iter().interleave(replaced).flatten().copied().collect())
}
