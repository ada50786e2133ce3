//! Zip files: on disk, or nested in another.

use std::borrow::Cow;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use bytes::Bytes;
use flate2::bufread::DeflateDecoder;
use hashbrown::HashTable;
use rawzip::{
    CompressionMethod, FileReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator,
};
use rustc_hash::FxBuildHasher;

use super::{Container, check_size};
use crate::{Error, limits};

/// Smaller files are read whole, so that a class path of thousands of jars holds few file
/// descriptors.
const KEEP_OPEN_FROM: u64 = 512 << 10;

/// A zip file and its directory, sorted by name.
///
/// It is not memory-mapped: a build may truncate a jar while we hold it, which must be an error and
/// not a signal.
pub(crate) struct Archive {
    location: String,
    zip: ZipArchive<Storage>,
    names: String,
    entries: Vec<Entry>,
    /// Indices of `entries`, by name. On a long class path most lookups are for what is not here,
    /// and this answers those without reading a name.
    by_name: HashTable<u32>,
}

struct Entry {
    /// Where it is in `names`, which is in the order of the archive.
    name: Range<usize>,
    method: CompressionMethod,
    place: ZipArchiveEntryWayfinder,
}

enum Storage {
    File(FileReader),
    Memory(Bytes),
}

impl ReaderAt for Storage {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Storage::File(file) => file.read_at(buffer, offset),
            Storage::Memory(bytes) => bytes[..].read_at(buffer, offset),
        }
    }
}

impl Archive {
    pub(crate) fn open(path: &Path) -> Result<Archive, Error> {
        let storage = File::open(path).and_then(|mut file| match file.metadata()?.len() {
            size @ KEEP_OPEN_FROM.. => Ok((size, Storage::File(file.into()))),
            _ => {
                let mut bytes = Vec::new();
                Ok((file.read_to_end(&mut bytes)? as u64, Storage::Memory(bytes.into())))
            }
        });
        let (size, storage) = storage.map_err(|reason| Error::io(path, reason))?;
        Archive::new(path.display().to_string(), storage, size)
    }

    pub(crate) fn in_memory(location: String, bytes: Bytes) -> Result<Archive, Error> {
        let size = bytes.len() as u64;
        Archive::new(location, Storage::Memory(bytes), size)
    }

    fn new(location: String, storage: Storage, size: u64) -> Result<Archive, Error> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let zip = ZipLocator::new().locate_in_reader(storage, &mut buffer, size).map_err(
            |(_, reason)| {
                Error::unreadable(
                    &location,
                    format!("not a class file or a zip archive, or a truncated one ({reason})"),
                )
            },
        )?;
        let (mut names, mut entries) = (String::new(), Vec::new());
        let mut records = zip.entries(&mut buffer);
        let damaged = |reason| {
            Error::unreadable(&location, format!("the archive's directory is damaged ({reason})"))
        };
        while let Some(record) = records.next_entry().map_err(damaged)? {
            if !record.is_dir() {
                let start = names.len();
                let name = record.file_path().as_bytes();
                names.push_str(
                    &str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name), Cow::from),
                );
                entries.push(Entry {
                    name: start..names.len(),
                    method: record.compression_method(),
                    place: record.wayfinder(),
                });
            }
        }
        // Of two entries with one name, `java.util.zip` finds the later.
        entries.reverse();
        entries.sort_by_key(|entry| &names[entry.name.clone()]);
        entries.dedup_by_key(|entry| &names[entry.name.clone()]);
        let hash =
            |&index: &u32| FxBuildHasher.hash_one(&names[entries[index as usize].name.clone()]);
        let mut by_name = HashTable::with_capacity(entries.len());
        (0..entries.len() as u32)
            .for_each(|index| _ = by_name.insert_unique(hash(&index), index, hash));
        Ok(Archive { location, zip, names, entries, by_name })
    }

    /// How messages name the archive.
    pub(crate) fn name(&self) -> &str {
        &self.location
    }

    /// The paths that start with `prefix`, in order.
    pub(crate) fn paths_under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let first = self.entries.partition_point(|entry| self.path_of(entry) < prefix);
        self.entries[first..]
            .iter()
            .map(|entry| self.path_of(entry))
            .take_while(move |path| path.starts_with(prefix))
    }

    /// The paths that `is_wanted` accepts, in the order of the archive.
    pub(crate) fn paths_as_stored(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        let mut wanted: Vec<&Entry> =
            self.entries.iter().filter(|entry| is_wanted(self.path_of(entry))).collect();
        wanted.sort_by_key(|entry| entry.name.start);
        wanted.into_iter().map(|entry| self.path_of(entry)).collect()
    }

    /// What the entry at `path` declares that it inflates to.
    pub(crate) fn size_of(&self, path: &str) -> u64 {
        self.find(path).map_or(0, |entry| entry.place.uncompressed_size_hint())
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    fn path_of(&self, entry: &Entry) -> &str {
        &self.names[entry.name.clone()]
    }

    fn find(&self, path: &str) -> Option<&Entry> {
        let entry = |&index: &u32| &self.entries[index as usize];
        let is_it = |index: &u32| self.path_of(entry(index)) == path;
        self.by_name.find(FxBuildHasher.hash_one(path), is_it).map(entry)
    }

    fn extract(&self, path: &str, entry: &Entry) -> Result<Bytes, Box<dyn std::error::Error>> {
        let (size, compressed) =
            (entry.place.uncompressed_size_hint(), entry.place.compressed_size_hint());
        check_size(path, size)?;
        if size > compressed.saturating_mul(limits::INFLATION_RATIO).max(1 << 20) {
            return Err(format!(
                "it inflates past the limit of {} times its size",
                limits::INFLATION_RATIO
            )
            .into());
        }
        let stored = self.zip.get_entry(entry.place)?;
        let mut bytes = Vec::with_capacity(size.min(limits::CLASS_BYTES) as usize);
        // The verifier stops at the declared size, so a false one cannot get round the limits.
        match entry.method {
            CompressionMethod::STORE => {
                stored.verifying_reader(stored.reader()).read_to_end(&mut bytes)?
            }
            CompressionMethod::DEFLATE => {
                let input =
                    BufReader::with_capacity(compressed.min(1 << 16) as usize, stored.reader());
                stored.verifying_reader(DeflateDecoder::new(input)).read_to_end(&mut bytes)?
            }
            other => return Err(format!("a JVM does not read compression method {other}").into()),
        };
        Ok(bytes.into())
    }
}

impl Container for Archive {
    fn read(&self, path: &str) -> Result<Option<Bytes>, Error> {
        let bytes = self.find(path).map(|entry| self.extract(path, entry)).transpose();
        bytes.map_err(|reason| {
            Error::unreadable(self.location(path), format!("cannot be extracted: {reason}"))
        })
    }

    fn paths(&self) -> Result<Vec<String>, Error> {
        Ok(self.paths_under("").map(str::to_owned).collect())
    }

    fn location(&self, path: &str) -> String {
        format!("{}!/{path}", self.location)
    }
}
