//! Methods as other tools write them, which users paste.

/// `text` as a plain pattern.
pub(super) fn plain(text: &str) -> String {
    let plain = soot_signature(text).or_else(|| call_site(text)).or_else(|| stack_frame(text));
    // `javap` writes `a/B."<init>":(I)V`.
    plain.unwrap_or_else(|| text.replace(">\":(", ">(").replace("\"<", "<").replace(":(", "("))
}

/// `<a.B: void run(int)>`
fn soot_signature(text: &str) -> Option<String> {
    let (class, rest) = text.strip_prefix('<')?.strip_suffix('>')?.split_once(": ")?;
    let (_result, method) = rest.split_once(' ')?;
    Some(format!("{class}#{method}").replace('\'', ""))
}

/// `a.B.run(I)V@21 (B.java:32)`, a step of one of our own chains.
fn call_site(text: &str) -> Option<String> {
    let (method, offset) = text.split_once('@')?;
    let is_site = method.contains(')') && offset.starts_with(|c: char| c.is_ascii_digit());
    is_site.then(|| method.to_owned())
}

/// `at java.base/a.B.run(B.java:32)`
fn stack_frame(text: &str) -> Option<String> {
    let (path, place) = text.strip_suffix(')')?.split_once('(')?;
    let has_line = place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    let is_frame = has_line || matches!(place, "Native Method" | "Unknown Source");
    path.rsplit(['/', ' ']).next().filter(|_| is_frame).map(str::to_owned)
}
