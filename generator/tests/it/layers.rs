//! Each crate's modules are layers, in the order of its `lib.rs`.

use std::fs;

use crate::support::repository;

/// Each layer's name and all its text, from the top down.
fn layers(name: &str) -> Vec<(String, String)> {
    let folder = repository().join(name).join("src");
    let root = fs::read_to_string(folder.join("lib.rs")).unwrap();
    let names = root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let layer = |name: &str| {
        let starts = [folder.join(name), folder.join(format!("{name}.rs"))];
        let files = starts.into_iter().flat_map(walkdir::WalkDir::new).flatten();
        (name.to_owned(), files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect())
    };
    names.map(layer).collect()
}

#[test]
fn a_layer_imports_only_from_those_above_it() {
    for name in ["runtime", "generator"] {
        let layers = layers(name);
        assert!(layers.len() > 4);
        for (at, (layer, text)) in layers.iter().enumerate() {
            assert!(!text.contains("crate::{") && !text.contains("super::super::"), "{layer} hides what it imports");
            for (below, _) in &layers[at + 1..] {
                assert!(!text.contains(&format!("crate::{below}")), "{name}: {layer} imports from {below}");
            }
        }
    }
}

#[test]
fn no_layer_is_most_of_the_runtime() {
    let layers = layers("runtime");
    let all: usize = layers.iter().map(|(_, text)| text.lines().count()).sum();
    for (layer, text) in layers {
        assert!(text.lines().count() * 100 <= all * 40, "{layer} is over 40% of the runtime; split it");
    }
}
