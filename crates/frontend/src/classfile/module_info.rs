//! The services that a `module-info.class` provides (JVMS 4.7.25).

use super::ClassFile;
use crate::error::Parsed;

/// Pairs of a service and a class that provides it.
pub(crate) fn service_providers(file: &ClassFile) -> Parsed<Vec<(String, String)>> {
    let Some(mut reader) = file.attribute_reader(file.attributes, "Module") else {
        return Ok(Vec::new());
    };
    let (_name_flags_and_version, _requires) = (reader.take(6)?, reader.table::<3>()?);
    for _exports_then_opens in 0..2 {
        for _ in 0..reader.u16()? {
            let (_package_and_flags, _to) = (reader.take(4)?, reader.table::<1>()?);
        }
    }
    let _uses = reader.table::<1>()?;
    let mut pairs = Vec::new();
    for _ in 0..reader.u16()? {
        let service = file.pool().class_name(reader.u16()?)?;
        for [provider] in reader.table()? {
            pairs.push((service.to_string(), file.pool().class_name(provider)?.into_owned()));
        }
    }
    Ok(pairs)
}
