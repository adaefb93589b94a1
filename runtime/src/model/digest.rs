//! A few bits for each operation, which rule most out before their records are unpacked.
//!
//! A digest can only say no. What it lets through must be checked against the record.

/// Stands for a method in any letter case.
pub fn of_method(method: &str) -> u8 {
    method.bytes().fold(0, |sum: u8, letter| sum.wrapping_add(letter.to_ascii_uppercase()))
}

/// The bits that a URL must have to fit a path template: one for each segment with no variable.
pub fn of_template(template: &str) -> u32 {
    let path = template.split(['?', '#']).next().unwrap_or(template);
    bits(path).filter(|(segment, _)| !segment.contains('{')).fold(0, |all, (_, bit)| all | bit)
}

/// The bits of the decoded path of a URL.
pub fn of_path(path: &str) -> u32 {
    bits(path).fold(0, |all, (_, bit)| all | bit)
}

/// Places count from the end, since a URL may start with its server's own path.
fn bits(path: &str) -> impl Iterator<Item = (&str, u32)> {
    path.rsplit('/').filter(|segment| !segment.is_empty()).zip(1..).map(|(segment, place)| {
        let hash = segment.bytes().fold(place, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1));
        (segment, 1 << (hash >> 27))
    })
}
