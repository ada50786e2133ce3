//! The mounted file systems.

use super::file_system::at;
use crate::natives::Methods;
use crate::word::Ref;

/// How a table of mounts writes the characters that would end a field.
const ESCAPES: [(&str, &str); 4] =
    [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", "\\")];

pub(super) const MOUNTS: Methods = &[
    native!("setmntent0", |vm, path: u64| {
        let table = at(vm, path, std::fs::read)?;
        vm.host.mounts.add(String::from_utf8_lossy(&table).lines().map(String::from).collect())
    }),
    // The library first reads through the table to size a buffer, which is not used here.
    native!("getlinelen", |_| -1),
    native!("rewind", |_| ()),
    native!("getmntent0", |vm, table: i64, entry: Ref| {
        let line = vm.host.mounts.get(table).ok().and_then(|it| it.pop_front());
        let texts = line.iter().flat_map(|it| it.split(' ').chain(std::iter::repeat("")));
        for (field, text) in ["name", "dir", "fstype", "opts"].into_iter().zip(texts) {
            let text =
                ESCAPES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
            vm.byte_array(text.as_bytes()).and_then(|bytes| vm.set(entry, field, bytes))?;
        }
        if line.is_some() { 0 } else { -1 }
    }),
    native!("endmntent", |vm, table: i64| drop(vm.host.mounts.remove(table))),
    native!("statvfs0", |vm, path: u64, attributes: Ref| {
        let sizes = at(vm, path, |path| Ok(rustix::fs::statvfs(path)?))?;
        let fields = [
            ("f_frsize", sizes.f_frsize),
            ("f_blocks", sizes.f_blocks),
            ("f_bfree", sizes.f_bfree),
            ("f_bavail", sizes.f_bavail),
        ];
        fields.into_iter().try_for_each(|(field, value)| vm.set(attributes, field, value))?
    }),
];
