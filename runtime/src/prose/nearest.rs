//! Finds the known names that look most like a wrong one.

/// Few enough for a table on the stack, and enough that the pairs of one name seldom collide.
const PAIRS: usize = 1024;

/// The pairs of neighbouring letters in a name, each hashed to a number under [`PAIRS`].
///
/// Comparing these is linear in the names' length, where edit distance would be quadratic.
fn visit_pairs(name: &str, mut visit: impl FnMut(usize)) {
    let mut previous = 0;
    for letter in name.bytes().filter(|b| b.is_ascii_alphanumeric() || !b.is_ascii()) {
        let letter = usize::from(letter.to_ascii_lowercase());
        visit((previous * 37 + letter) % PAIRS);
        previous = letter;
    }
    visit(previous * 37 % PAIRS);
}

/// How like `name` another is, from 0 to 1.
pub(crate) fn likeness_to(name: &str) -> impl Fn(&str) -> f32 {
    let (mut wanted, mut wanted_size) = ([false; PAIRS], 0u16);
    visit_pairs(name, |pair| wanted_size += u16::from(!std::mem::replace(&mut wanted[pair], true)));
    move |other| {
        let (mut seen, mut size, mut shared) = ([false; PAIRS], 0u16, 0u16);
        visit_pairs(other, |pair| {
            let is_new = !std::mem::replace(&mut seen[pair], true);
            size += u16::from(is_new);
            shared += u16::from(is_new & wanted[pair]);
        });
        // Holding the whole of a short name counts for more than being of its length.
        f32::from(shared) / (0.7 * f32::from(wanted_size) + 0.3 * f32::from(size))
    }
}

/// Up to `count` of `known`, the most like `name` first.
pub fn nearest<'n>(name: &str, known: impl IntoIterator<Item = &'n str>, count: usize) -> Vec<&'n str> {
    let likeness = likeness_to(name);
    let mut best: Vec<(f32, &str)> = Vec::with_capacity(count + 1);
    for other in known {
        let score = likeness(other);
        let place = best.partition_point(|&(better, _)| better >= score);
        if place < count && best.iter().all(|&(_, listed)| listed != other) {
            best.insert(place, (score, other));
            best.truncate(count);
        }
    }
    best.into_iter().map(|(_, name)| name).collect()
}
