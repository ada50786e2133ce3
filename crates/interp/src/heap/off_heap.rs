//! The memory that `Unsafe` allocates and files are mapped into. An address names a block and an
//! offset in it, so every access is checked.

use std::fs::File;
use std::io;

use memmap2::{Mmap, MmapMut, MmapOptions};
use rustc_hash::FxHashMap;

const OFFSET_BITS: u32 = 34;

pub(crate) enum Block {
    Allocated(Vec<u8>),
    Mapped(MmapMut),
    ReadOnly(Mmap),
}

/// Where writes to a mapped file go.
#[derive(Clone, Copy)]
pub(crate) enum Mapping {
    ReadOnly,
    Shared,
    Private,
}

#[derive(Default)]
pub(crate) struct OffHeap {
    blocks: FxHashMap<u64, Block>,
    /// Numbers are not used twice, so that a freed address stays wild.
    last_number: u64,
}

impl OffHeap {
    /// The address of `size` zero bytes, unless there is no such room.
    pub(crate) fn allocate(&mut self, size: u64) -> Option<u64> {
        const MAPPED_FROM: u64 = 1 << 20;
        let block = match size {
            ..MAPPED_FROM => Block::Allocated(vec![0; size as usize]),
            _ if size >> OFFSET_BITS != 0 => return None,
            _ => Block::Mapped(MmapMut::map_anon(size as usize).ok()?),
        };
        Some(self.add(block))
    }

    /// Maps a part of a file, and gives its address.
    #[expect(unsafe_code)]
    pub(crate) fn map(
        &mut self,
        file: &File,
        offset: u64,
        size: u64,
        mapping: Mapping,
    ) -> io::Result<u64> {
        let mut options = MmapOptions::new();
        options.offset(offset).len(size as usize);
        // SAFETY: the bytes are only ever copied or summed, so a change by another process gives
        // other bytes and nothing worse. As in any JVM, the file must not be truncated meanwhile.
        let block = unsafe {
            match mapping {
                Mapping::ReadOnly => Block::ReadOnly(options.map(file)?),
                Mapping::Shared => Block::Mapped(options.map_mut(file)?),
                Mapping::Private => Block::Mapped(options.map_copy(file)?),
            }
        };
        Ok(self.add(block))
    }

    pub(crate) fn add(&mut self, block: Block) -> u64 {
        self.last_number += 1;
        self.blocks.insert(self.last_number, block);
        self.last_number << OFFSET_BITS
    }

    /// Takes out the block that starts at `address`.
    pub(crate) fn remove(&mut self, address: u64) -> Option<Block> {
        let (number, offset) = split(address);
        if offset == 0 { self.blocks.remove(&number) } else { None }
    }

    /// Writes a mapped file's changes through.
    pub(crate) fn flush(&self, address: u64) -> io::Result<()> {
        match self.blocks.get(&split(address).0) {
            Some(Block::Mapped(mapping)) => mapping.flush(),
            _ => Ok(()),
        }
    }

    /// The bytes from `address` to the end of its block.
    pub(crate) fn rest(&self, address: u64) -> Option<&[u8]> {
        let (number, offset) = split(address);
        match self.blocks.get(&number)? {
            Block::Allocated(bytes) => bytes.get(offset..),
            Block::Mapped(bytes) => bytes.get(offset..),
            Block::ReadOnly(bytes) => bytes.get(offset..),
        }
    }

    pub(crate) fn bytes(&self, address: u64, count: u64) -> Option<&[u8]> {
        self.rest(address)?.get(..count as usize)
    }

    pub(crate) fn bytes_mut(&mut self, address: u64, count: u64) -> Option<&mut [u8]> {
        let (number, offset) = split(address);
        let rest = match self.blocks.get_mut(&number)? {
            Block::Allocated(bytes) => bytes.get_mut(offset..),
            Block::Mapped(bytes) => bytes.get_mut(offset..),
            Block::ReadOnly(_) => None,
        };
        rest?.get_mut(..count as usize)
    }
}

fn split(address: u64) -> (u64, usize) {
    (address >> OFFSET_BITS, (address & ((1 << OFFSET_BITS) - 1)) as usize)
}
