//! What a media type says of the form of a body.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediaKind {
    Json,
    /// One JSON value on each line.
    JsonLines,
    /// `application/x-www-form-urlencoded`
    Form,
    Multipart,
    Xml,
    Text,
    /// `*/*`
    Any,
    Other,
}

impl MediaKind {
    pub fn of(media_type: &str) -> Self {
        match &*Self::essence(media_type).to_ascii_lowercase() {
            "*/*" => Self::Any,
            "application/x-www-form-urlencoded" => Self::Form,
            essence if essence.starts_with("multipart/") => Self::Multipart,
            essence if ["ndjson", "jsonl", "jsonlines"].iter().any(|end| essence.ends_with(end)) => Self::JsonLines,
            essence if essence.ends_with("json") || essence.contains("-json-") => Self::Json,
            essence if essence.ends_with("xml") => Self::Xml,
            essence if essence.starts_with("text/") => Self::Text,
            _ => Self::Other,
        }
    }

    /// A media type without its parameters.
    pub fn essence(media_type: &str) -> &str {
        media_type.split(';').next().unwrap_or(media_type).trim()
    }
}
