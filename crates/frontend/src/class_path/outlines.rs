//! The supertypes of every class of a loader, without loading any.

use quadra_ir::{LoaderId, Outline, Program};
use rayon::prelude::*;

use super::loader::{Entry, Loader};
use crate::classfile::{ClassFile, ConstantCache, Constants, Header};
use crate::container::class_name;
use crate::dynamic::lambda_supertypes;

pub(super) fn outlines(program: &Program, id: LoaderId, loader: &Loader) -> Vec<Outline> {
    loader
        .classes(|_| true)
        .par_iter()
        .filter_map(|(entry, path)| outline(program, id, entry, path))
        .collect()
}

/// Only a class with call sites is read beyond its header.
fn outline(program: &Program, loader: LoaderId, entry: &Entry, path: &str) -> Option<Outline> {
    let header = Header::read(entry.container.read(path).ok()??).ok()?;
    let name = program.symbol(
        class_name(path).filter(|&expected| header.name().is_ok_and(|name| name == expected))?,
    );
    let supertype = |index| Some(program.symbol(&header.pool.class_name(index).ok()?));
    let supertypes = header.supertypes().ok()?.map(supertype).collect::<Option<_>>()?;
    let mut companion_supertypes = Vec::new();
    if header.pool.has_call_sites() {
        let file = ClassFile::read(header).ok()?;
        let cache = ConstantCache::new(&file);
        companion_supertypes = lambda_supertypes(Constants::new(program, loader, &file, &cache));
    }
    Some(Outline { name, supertypes, companion_supertypes })
}
