//! A cursor over big-endian bytes.

use crate::error::{Malformed, Parsed, malformed};

/// Reads forward, and fails where the bytes run out.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// The position at which the bytes run out.
    end: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    #[inline]
    pub(crate) fn at(bytes: &'a [u8], position: usize) -> Self {
        Reader { rest: bytes.get(position..).unwrap_or_default(), end: bytes.len() }
    }

    #[inline]
    pub(crate) fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub(crate) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> Parsed<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(truncated)
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| truncated())
    }

    /// `None` at the end.
    #[inline]
    pub(crate) fn next_u8(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    #[inline]
    pub(crate) fn u8(&mut self) -> Parsed<u8> {
        self.next_u8().ok_or_else(truncated)
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// A 16-bit count, and that many rows of `N` 16-bit values.
    #[inline]
    pub(crate) fn table<const N: usize>(
        &mut self,
    ) -> Parsed<impl ExactSizeIterator<Item = [u16; N]> + use<'a, N>> {
        let count = usize::from(self.u16()?);
        let rows = self.take(count * N * 2)?.chunks_exact(N * 2);
        Ok(rows.map(|row| {
            std::array::from_fn(|column| u16::from_be_bytes([row[column * 2], row[column * 2 + 1]]))
        }))
    }
}

#[cold]
fn truncated() -> Malformed {
    malformed!("the class file is truncated, or a length in it is wrong")
}
