//! `META-INF/MANIFEST.MF`, by the JAR File Specification.

use super::Container;
use crate::Error;

/// The attributes of a manifest's main section.
#[derive(Default)]
pub(crate) struct Manifest {
    lines: Vec<Vec<u8>>,
}

impl Manifest {
    /// The container's manifest, which is empty if it has none.
    pub(crate) fn of(container: &dyn Container) -> Result<Manifest, Error> {
        Ok(container
            .read("META-INF/MANIFEST.MF")?
            .map(|bytes| Manifest::parse(&bytes))
            .unwrap_or_default())
    }

    /// Works on bytes, since a line may be folded in the middle of a character.
    fn parse(text: &[u8]) -> Manifest {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let lines = text
            .split(|&byte| byte == b'\n')
            .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'));
        let mut manifest = Manifest::default();
        for line in lines.take_while(|line| !line.is_empty()) {
            match (line.strip_prefix(b" "), manifest.lines.last_mut()) {
                (Some(continuation), Some(previous)) => previous.extend(continuation),
                _ => manifest.lines.push(line.to_vec()),
            }
        }
        manifest
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.lines.iter().rev().find_map(|line| {
            let (key, value) = str::from_utf8(line).ok()?.split_once(':')?;
            key.eq_ignore_ascii_case(name).then(|| value.trim())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Manifest;

    #[test]
    fn folded_lines_join_under_every_line_ending() {
        for newline in ["\n", "\r\n", "\r"] {
            let parts: [&[u8]; 6] = [
                b"main-class: a.Gr\xc3",
                b" \xbcn ",
                b"",
                b"Name: a/B.class",
                b"Class-Path: b.jar",
                b"",
            ];
            let manifest = Manifest::parse(&parts.join(newline.as_bytes()));
            assert_eq!(manifest.get("Main-Class"), Some("a.Grün"));
            assert_eq!(manifest.get("Class-Path"), None, "only the main section counts");
        }
    }
}
