//! Labelled queries, each with the features for the operations on its shortlist.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use specbake::bake::{Options, bake};
use specbake_runtime::model::OperationId;
use specbake_runtime::search::{Network, features_for};

#[derive(serde::Deserialize)]
struct Row {
    spec: PathBuf,
    query: String,
    relevant: Vec<String>,
}

pub struct Case {
    pub set: usize,
    pub api: usize,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone)]
pub struct Candidate {
    pub is_right: bool,
    pub features: Vec<f32>,
}

impl Case {
    /// How many wrong operations `network` puts before the first right one, if there is one.
    pub fn place(&self, network: &Network<'_>) -> Option<usize> {
        let logit = |candidate: &Candidate| network.logit(&network.hidden_layer(&candidate.features));
        let mut ranked: Vec<_> =
            self.candidates.iter().map(|candidate| (logit(candidate), candidate.is_right)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.iter().position(|&(_, is_right)| is_right)
    }
}

pub fn read(sets: &[PathBuf], directory: &Path) -> Result<Vec<Case>> {
    let mut by_spec = BTreeMap::<PathBuf, (PathBuf, Vec<(usize, Row)>)>::new();
    for (set, path) in sets.iter().enumerate() {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        for (line, number) in text.lines().zip(1..) {
            let row: Row = serde_json::from_str(line).with_context(|| format!("{}:{number}", path.display()))?;
            let beside = path.with_file_name(&row.spec);
            let file = if beside.exists() { beside } else { directory.join(&row.spec) };
            by_spec.entry(row.spec.clone()).or_insert((file, Vec::new())).1.push((set, row));
        }
    }
    let mut cases = Vec::new();
    for (api, (file, rows)) in by_spec.into_values().enumerate() {
        let baked = bake(&Options::for_file(&file).for_owner()).baked;
        let archive = baked.map_err(|_| anyhow!("cannot bake {}; `specbake check` says why", file.display()))?.archive;
        for (set, row) in rows {
            let candidate = |(id, features)| {
                let operation = archive.row::<OperationId>(id);
                let route = format!("{} {}", operation.method, archive.key(operation.path));
                Candidate { is_right: row.relevant.contains(&route), features }
            };
            let candidates = features_for(&archive, &row.query).into_iter().map(candidate).collect();
            cases.push(Case { set, api, candidates });
        }
    }
    Ok(cases)
}
