//! Finds the known names that look most like a wrong one.

/// The pairs of neighbouring letters in a name, hashed into a set of bits.
///
/// Comparing these is linear in the names' length, where edit distance would be quadratic.
fn pairs(name: &str) -> [u64; 16] {
    let mut set = [0; 16];
    let mut previous = 0;
    let letters = name.bytes().filter(|b| !b.is_ascii_punctuation() && !b.is_ascii_whitespace());
    for letter in letters.map(|b| usize::from(b.to_ascii_lowercase())).chain([0]) {
        let bit = (previous * 37 + letter) % 1024;
        set[bit / 64] |= 1 << (bit % 64);
        previous = letter;
    }
    set
}

/// Up to `count` of `known`, the most like `name` first.
pub fn nearest<'n>(name: &str, known: impl IntoIterator<Item = &'n str>, count: usize) -> Vec<&'n str> {
    let wanted = pairs(name);
    let size = |set: &[u64; 16]| set.iter().map(|bits| bits.count_ones()).sum::<u32>() as f32;
    let likeness = |other: &str| {
        let set = pairs(other);
        let shared = size(&std::array::from_fn(|word| set[word] & wanted[word]));
        // Holding the whole of a short name counts for more than being of its length.
        shared / (0.7 * size(&wanted) + 0.3 * size(&set))
    };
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
