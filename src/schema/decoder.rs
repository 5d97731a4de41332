//! Reads the long runs of numbers in a pack's blocks.
//!
//! They are written by postcard. Reading them through serde costs three times as much, and a timeline
//! reads half a million of them.

use anyhow::{Result, ensure};

/// A position in postcard's encoding. A read past the end, or of a number that is too large, gives
/// zero and is reported by [`Self::finish`], so that no single read needs a check.
///
/// It is only ever passed by value to what is not inlined, so that a loop can keep it in registers.
#[derive(Clone, Copy)]
pub struct Decoder<'a> {
    rest: &'a [u8],
    has_failed: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, has_failed: false }
    }

    /// A varint: seven bits to a byte, lowest first, with the top bit set in all but the last.
    #[inline(always)]
    pub fn number(&mut self) -> u32 {
        let bits = |byte: &u8| u32::from(byte & 0x7f);
        let (number, rest) = match self.rest {
            [low @ ..0x80, rest @ ..] => (bits(low), rest),
            [low, high @ ..0x80, rest @ ..] => (bits(low) | bits(high) << 7, rest),
            [low, middle, high @ ..0x80, rest @ ..] => (bits(low) | bits(middle) << 7 | bits(high) << 14, rest),
            _ => return self.other(),
        };
        self.rest = rest;
        number
    }

    /// A signed varint, in which 0, 1, 2, 3 stand for 0, -1, 1, -2.
    #[inline(always)]
    pub fn signed_number(&mut self) -> i32 {
        let number = self.number();
        (number >> 1) as i32 ^ -((number & 1) as i32)
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> [u8; 4] {
        let Some((bytes, rest)) = self.rest.split_first_chunk() else { return self.fail() };
        self.rest = rest;
        *bytes
    }

    /// Any value, through postcard itself.
    #[inline(always)]
    pub fn other<T: serde::Deserialize<'a> + Default>(&mut self) -> T {
        #[cold]
        #[inline(never)]
        fn take<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, &'a [u8])> {
            postcard::take_from_bytes(bytes).ok()
        }
        let Some((value, rest)) = take(self.rest) else { return self.fail() };
        self.rest = rest;
        value
    }

    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        self.extend(&mut items, item);
        items
    }

    /// `earlier`, and then the list that each decoder is at. Each list is read with a fresh copy of `item`.
    pub fn joined<T: Copy>(earlier: &[T], decoders: &mut [Self], item: impl FnMut(&mut Self) -> T + Copy) -> Vec<T> {
        let added: usize = decoders.iter().map(|&(mut ahead)| ahead.length()).sum();
        let mut items = Vec::with_capacity(earlier.len() + added);
        items.extend_from_slice(earlier);
        decoders.iter_mut().for_each(|decoder| decoder.extend(&mut items, item));
        items
    }

    /// Reads a list onto the end of `items`.
    #[inline(never)]
    fn extend<T>(&mut self, items: &mut Vec<T>, mut item: impl FnMut(&mut Self) -> T) {
        let length = self.length();
        let mut local = *self;
        items.reserve_exact(length);
        for _ in 0..length {
            items.push(item(&mut local));
        }
        *self = local;
    }

    /// Passes over a list of varints of any size, which is far quicker than reading them.
    pub fn skip_numbers(&mut self) {
        let mut left = self.length();
        while left > 0 {
            // A number takes at least a byte, so none of these bytes lies past the list.
            let Some((bytes, rest)) = self.rest.split_at_checked(left.min(u8::MAX.into())) else { return self.fail() };
            left -= usize::from(bytes.iter().map(|&byte| u8::from(byte < 0x80)).fold(0, u8::wrapping_add));
            self.rest = rest;
        }
    }

    /// Every item takes a byte, so a false length cannot claim much memory.
    fn length(&mut self) -> usize {
        let length = self.number() as usize;
        if length <= self.rest.len() { length } else { self.fail() }
    }

    /// Marks what was just read as invalid, and gives a value to go on with.
    #[inline(always)]
    pub fn fail<T: Default>(&mut self) -> T {
        self.has_failed = true;
        T::default()
    }

    /// The bytes that are left, if every read was valid.
    pub fn finish(self) -> Result<&'a [u8]> {
        ensure!(!self.has_failed, "a record cannot be read");
        Ok(self.rest)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_bytes_read_as_they_do_in_postcard(length in 0..6u8, items in any::<Vec<u8>>()) {
            let bytes = [&[length][..], &items].concat();
            let mut decoder = Decoder::new(&bytes);
            let numbers = decoder.list(Decoder::signed_number);
            let read = decoder.finish().ok().map(|rest| (numbers, rest));
            prop_assert_eq!(read, postcard::take_from_bytes::<Vec<i32>>(&bytes).ok());
        }

        #[test]
        fn skipping_a_list_ends_where_reading_it_does(numbers in any::<Vec<u64>>(), after in any::<Vec<u8>>()) {
            let bytes = [postcard::to_stdvec(&numbers).unwrap(), after.clone()].concat();
            let mut decoder = Decoder::new(&bytes);
            decoder.skip_numbers();
            prop_assert_eq!(decoder.finish().unwrap(), after);
        }
    }
}
