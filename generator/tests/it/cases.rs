//! One small spec for each kind of fault that users of similar tools have reported, with what its answers must hold.

use std::path::Path;

use serde_json::Value;

use crate::support::{Project, assert_has, repository};

fn check(folder: &Path) {
    let case: Value = serde_json::from_slice(&std::fs::read(folder.join("expect.json")).unwrap()).unwrap();
    let mut client = Project::new().serve(&[folder.join(case["spec"].as_str().unwrap()).to_str().unwrap()]);
    for check in case["checks"].as_array().unwrap() {
        let (tool, arguments) = (check["tool"].as_str().unwrap(), check["arguments"].clone());
        let text = if check["error"] == true { client.refused(tool, arguments) } else { client.ask(tool, arguments) };
        for (key, mark) in [("has", ""), ("lacks", "!")] {
            check[key]
                .as_array()
                .into_iter()
                .flatten()
                .for_each(|word| assert_has(&text, &[&[mark, word.as_str().unwrap()].concat()]));
        }
        assert!(text.len() as u64 <= check["max_bytes"].as_u64().unwrap_or(8000).min(8000));
    }
}

#[test]
fn every_case_holds() {
    let folders: Vec<_> = repository().join("generator/tests/cases").read_dir().unwrap().flatten().collect();
    assert!(folders.len() > 20);
    // Each has a thread of its name, so that one run reports every case that fails.
    let mut failed = Vec::new();
    for folder in folders {
        let name = folder.file_name().into_string().unwrap();
        if std::thread::Builder::new().name(name.clone()).spawn(move || check(&folder.path())).unwrap().join().is_err()
        {
            failed.push(name);
        }
    }
    assert_eq!(failed, [""; 0]);
}
