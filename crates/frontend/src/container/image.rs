//! A JDK's `lib/modules`, in the jimage format of `jdk.internal.jimage`.
//!
//! After a header come a perfect hash table (redirects, then offsets), the location records, the
//! strings that those refer to, and the files. The crates for this format do not expose its table
//! of packages, without which finding one class means listing them all.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use flate2::bufread::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::Container;
use crate::{Error, limits};

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

/// A compressed file starts with a magic number, two 64-bit sizes, two string offsets and a flag.
const COMPRESSED_HEADER_SIZE: usize = 29;
const COMPRESSOR_NAME_AT: usize = 20;

/// The mapped file and where its tables start.
pub(crate) struct Image {
    path: PathBuf,
    bytes: Bytes,
    big_endian: bool,
    slots: usize,
    locations: usize,
    strings: usize,
    files: usize,
}

/// One file's record. The first four are offsets of strings, and make
/// `/module/parent/base.extension`.
struct Location {
    module: usize,
    parent: usize,
    base: usize,
    extension: usize,
    offset: usize,
    compressed_size: usize,
    size: usize,
}

impl Image {
    pub(crate) fn open(path: &Path) -> Result<Image, Error> {
        let bytes = map(path).map_err(|reason| Error::io(path, reason))?;
        let big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
        let mut image = Image {
            path: path.to_owned(),
            bytes,
            big_endian,
            slots: 0,
            locations: 0,
            strings: 0,
            files: 0,
        };
        // The tree of modules lies at the very end, so a truncated image has none.
        image
            .read_header()
            .filter(|()| !image.modules().is_empty())
            .ok_or_else(|| image.damaged())?;
        Ok(image)
    }

    fn read_header(&mut self) -> Option<()> {
        let field = |index: usize| self.word(&self.bytes, index * 4);
        let (magic, major_version, slots, locations_size, strings_size) =
            (field(0)?, field(1)? >> 16, field(4)?, field(5)?, field(6)?);
        self.slots = slots as usize;
        self.locations = HEADER_SIZE + self.slots * 8;
        self.strings = self.locations + locations_size as usize;
        self.files = self.strings + strings_size as usize;
        (magic == MAGIC && major_version == 1 && slots > 0 && self.files <= self.bytes.len())
            .then_some(())
    }

    /// The names of the modules, sorted.
    pub(crate) fn modules(&self) -> Vec<&str> {
        // The content of a folder is the offsets of its children's records.
        let offsets =
            self.find("modules", "").and_then(|root| self.content(&root).ok()).unwrap_or_default();
        let children = (0..offsets.len() / 4)
            .filter_map(|index| self.location(self.word(&offsets, index * 4)? as usize));
        let mut modules: Vec<&str> = children.map(|child| self.string(child.base)).collect();
        modules.sort_unstable();
        modules
    }

    /// The module that has a file at `path`, and the file's content.
    pub(crate) fn read(&self, path: &str) -> Option<(&str, Result<Bytes, Error>)> {
        let in_module = |module| Some((module, self.content(&self.find(module, path)?)));
        if let Some(found) = in_module("java.base") {
            return Some(found);
        }
        let package = path.rsplit_once('/')?.0.replace('/', ".");
        // Pairs of words: whether the package is empty in a module, and that module's name.
        let pairs = self.content(&self.find("packages", &package)?).ok()?;
        (0..pairs.len() / 8)
            .filter_map(|pair| Some(self.string(self.word(&pairs, pair * 8 + 4)? as usize)))
            .find_map(in_module)
    }

    /// The paths in the modules for which `select` gives something, each with that, in the order of
    /// the image.
    pub(crate) fn paths<T: Copy>(&self, select: impl Fn(&str) -> Option<T>) -> Vec<(T, String)> {
        let mut modules = FxHashMap::default();
        let selected = |location: Location| {
            let module = *modules
                .entry(location.module)
                .or_insert_with(|| select(self.string(location.module)));
            Some((module?, location))
        };
        let mut files: Vec<_> = (0..self.slots)
            .filter_map(|slot| self.location_in_slot(slot))
            .filter_map(selected)
            .collect();
        files.sort_unstable_by_key(|(_, location)| location.offset);
        let path = |location| String::from_utf8(self.path_parts(location).concat()).ok();
        files.iter().filter_map(|(module, location)| Some((*module, path(location)?))).collect()
    }

    fn path_parts(&self, location: &Location) -> [&[u8]; 5] {
        let [parent, base, extension] =
            [location.parent, location.base, location.extension].map(|it| self.raw_string(it));
        let unless_empty = |part: &[u8], separator: &'static str| {
            if part.is_empty() { &[] } else { separator.as_bytes() }
        };
        [parent, unless_empty(parent, "/"), base, unless_empty(extension, "."), extension]
    }

    fn find(&self, module: &str, path: &str) -> Option<Location> {
        let name = ["/", module, if path.is_empty() { "" } else { "/" }, path];
        let slot = |seed: u32| {
            let mix = |hash: u32, part: &&str| {
                part.bytes()
                    .fold(hash, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte))
            };
            (name.iter().fold(seed, mix) & 0x7FFF_FFFF) as usize % self.slots
        };
        let location = match self.word(&self.bytes, HEADER_SIZE + slot(HASH_MULTIPLIER) * 4)? as i32
        {
            0 => return None,
            direct @ ..0 => self.location_in_slot(!direct as usize)?,
            seed => self.location_in_slot(slot(seed as u32))?,
        };
        // The hash is perfect only for the names in the table.
        let found = match self.raw_string(location.module) {
            [] => {
                path.is_empty()
                    && self.raw_string(location.base).strip_prefix(b"/") == Some(module.as_bytes())
            }
            found => {
                let mut parts = self.path_parts(&location).into_iter();
                found == module.as_bytes()
                    && parts.try_fold(path.as_bytes(), <[u8]>::strip_prefix) == Some(b"")
            }
        };
        found.then_some(location)
    }

    fn location_in_slot(&self, slot: usize) -> Option<Location> {
        self.location(self.word(&self.bytes, HEADER_SIZE + (self.slots + slot) * 4)? as usize)
    }

    /// Each attribute is a byte with its kind and length, and then a big-endian value. Kind 0 ends
    /// the record.
    fn location(&self, offset: usize) -> Option<Location> {
        let mut rest = self.bytes.get(self.locations + offset..self.strings)?;
        let mut values = [0; 8];
        while let (&head @ 8.., tail) = rest.split_first()? {
            let (value, tail) = tail.split_at_checked(usize::from(head & 7) + 1)?;
            if let Some(known) = values.get_mut(usize::from(head >> 3)) {
                *known = value.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
            }
            rest = tail;
        }
        let [_, module, parent, base, extension, offset, compressed_size, size] = values;
        Some(Location { module, parent, base, extension, offset, compressed_size, size })
    }

    fn content(&self, location: &Location) -> Result<Bytes, Error> {
        let stored_size =
            if location.compressed_size == 0 { location.size } else { location.compressed_size };
        let stored = self.bytes[self.files..]
            .get(location.offset..location.offset.saturating_add(stored_size));
        let stored = stored.ok_or_else(|| self.damaged())?;
        if location.compressed_size == 0 {
            return Ok(self.bytes.slice_ref(stored));
        }
        let compressor =
            self.word(stored, COMPRESSOR_NAME_AT).map(|name| self.string(name as usize));
        let (Some("zip"), Some(stream)) = (compressor, stored.get(COMPRESSED_HEADER_SIZE..)) else {
            return Err(Error::unreadable(
                self.path.display(),
                "jlink compressed this image with other than zip; use a full JDK",
            ));
        };
        let mut bytes = Vec::new();
        ZlibDecoder::new(stream)
            .take(limits::ENTRY_BYTES.min(location.size as u64))
            .read_to_end(&mut bytes)
            .map_err(|_| self.damaged())?;
        Ok(bytes.into())
    }

    fn string(&self, offset: usize) -> &str {
        str::from_utf8(self.raw_string(offset)).unwrap_or_default()
    }

    fn raw_string(&self, offset: usize) -> &[u8] {
        let rest = self.bytes[self.strings..self.files].get(offset..).unwrap_or_default();
        rest.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    fn word(&self, bytes: &[u8], at: usize) -> Option<u32> {
        let word = *bytes.get(at..)?.first_chunk()?;
        Some(if self.big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) })
    }

    fn damaged(&self) -> Error {
        Error::unreadable(
            self.path.display(),
            "this image of a JDK's modules is truncated or damaged",
        )
    }
}

/// Maps the file: reading its 130 MB would take longer than running a small program does.
#[allow(unsafe_code)]
fn map(path: &Path) -> std::io::Result<Bytes> {
    let file = File::open(path)?;
    // SAFETY: the mapping is sound while nobody writes to the file. Every JVM maps this same file,
    // so installers replace it and never change it in place.
    Ok(Bytes::from_owner(unsafe { memmap2::Mmap::map(&file) }?))
}

/// One module of an image.
pub(crate) struct Module {
    pub(crate) image: Arc<Image>,
    pub(crate) name: String,
}

impl Container for Module {
    fn read(&self, path: &str) -> Result<Option<Bytes>, Error> {
        self.image.find(&self.name, path).map(|location| self.image.content(&location)).transpose()
    }

    fn paths(&self) -> Result<Vec<String>, Error> {
        Ok(self
            .image
            .paths(|module| (module == self.name).then_some(()))
            .into_iter()
            .map(|((), path)| path)
            .collect())
    }

    fn location(&self, path: &str) -> String {
        format!("jrt:/{}/{path}", self.name)
    }
}
