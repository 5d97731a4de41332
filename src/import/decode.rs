//! Undoes the compression and the text encoding of a stream, going by its first bytes.

use std::cell::RefCell;
use std::io::{self, BufReader, Cursor, Read};

use anyhow::anyhow;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use liblzma::bufread::XzDecoder;
use liblzma::stream::{self, CONCATENATED, Stream};
use zstd::bulk::Decompressor;

use super::limits::MAX_XZ_MEMORY_BYTES;

pub(super) const DAMAGED: &str = "it is cut short or damaged; download it again";

/// The first 512 bytes of a stream, and the whole stream again.
pub fn peek(mut stream: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(stream)))
}

/// The content of a gzip, xz or zstd stream, and any other stream as it is.
pub fn decompressed<'s>(stream: impl Read + 's) -> io::Result<Box<dyn Read + 's>> {
    let (start, stream) = peek(stream)?;
    let stream = BufReader::with_capacity(1 << 16, stream);
    Ok(match start[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(stream)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(zstd::Decoder::with_buffer(stream)?),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            Box::new(XzDecoder::new_stream(stream, Stream::new_stream_decoder(MAX_XZ_MEMORY_BYTES, CONCATENATED)?))
        }
        _ => Box::new(stream),
    })
}

/// Decompresses one zstd frame of a known length. Making a decompressor takes longer than a small frame does.
pub fn decompress_frame(frame: &[u8], length: usize) -> io::Result<Vec<u8>> {
    thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, length))
}

/// Text without its byte order mark, and as UTF-8 where the mark says UTF-16.
pub fn utf8(stream: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream)
}

/// Reads a stream as [`utf8`]. It stops one byte past `limit`, so that the caller can tell what is too long.
pub fn read_utf8(stream: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    utf8(stream).take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Words an error from reading a [`decompressed`] stream, which is not always damage.
pub fn explain(error: io::Error) -> anyhow::Error {
    let xz = error.get_ref().and_then(|cause| cause.downcast_ref());
    // zstd gives its errors only as text.
    if matches!(xz, Some(stream::Error::MemLimit)) || error.to_string().contains("requires too much memory") {
        return anyhow!(
            "unpacking it takes more than the limit of {} MB of memory; unpack it first, or compress it with a smaller dictionary",
            MAX_XZ_MEMORY_BYTES >> 20
        );
    }
    anyhow::Error::new(error).context(DAMAGED)
}
