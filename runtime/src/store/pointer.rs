//! JSON Pointers (RFC 6901) as they stand in a `$ref`.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// Spells `key` as one step of a pointer.
pub fn escape(key: &str) -> Cow<'_, str> {
    if key.contains(['~', '/']) { key.replace('~', "~0").replace('/', "~1").into() } else { key.into() }
}

/// The key that one step of a pointer names.
pub fn unescape(step: &str) -> Cow<'_, str> {
    if step.contains('~') { step.replace("~1", "/").replace("~0", "~").into() } else { step.into() }
}

/// The keys along `pointer`, which may start with `#`.
pub fn steps(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(unescape)
}

/// The type and name in `#/components/TYPE/NAME`, if the pointer goes no deeper.
pub fn component(pointer: &str) -> Option<(&str, Cow<'_, str>)> {
    let (kind, name) = pointer.strip_prefix("#/components/")?.split_once('/')?;
    (!name.contains('/')).then(|| (kind, unescape(name)))
}

/// Undoes percent-encoding once. Text that was never encoded, such as `100%`, stays as it is.
pub fn percent_decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8().unwrap_or(Cow::Borrowed(text))
}
