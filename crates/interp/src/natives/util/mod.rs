//! `java.util`.

mod zip;

pub(super) use self::zip::{Deflater, Inflater, Shared};
use super::{Classes, Methods};
use crate::word::Ref;

pub(super) const CLASSES: Classes = &[
    ("java/util/TimeZone", TIME_ZONE),
    ("java/util/concurrent/atomic/AtomicLong", &[native!("VMSupportsCS8", |_| true)]),
    ("java/util/zip/Adler32", zip::ADLER),
    ("java/util/zip/CRC32", zip::CRC),
    ("java/util/zip/Deflater", zip::DEFLATER),
    ("java/util/zip/Inflater", zip::INFLATER),
];

const TIME_ZONE: Methods = &[
    native!("getSystemTimeZoneID", |vm| {
        let zone = std::env::var("TZ")
            .ok()
            .filter(|it| !it.is_empty())
            .or_else(|| iana_time_zone::get_timezone().ok());
        vm.optional_string(zone.as_deref().map(|it| it.trim_start_matches(':')))?
    }),
    // Asked only for a zone that the library does not know, which it then takes for GMT.
    native!("getSystemGMTOffsetID", |_| Ref::NULL),
];
