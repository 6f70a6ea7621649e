//! Which files share their names, and which keep them behind a `use … as`.

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashMap;

use super::catalog::FileScope;
use super::declare::Declared;
use super::load::Loaded;
use crate::diagnostic::FileId;

#[derive(Default)]
pub struct Namespaces {
    /// For each file, the namespaces that its names join. Its own code looks in the first.
    pub holding: Vec<Vec<usize>>,
    pub of_alias: FxHashMap<FileId, usize>,
    /// What a command writes before the names of each namespace.
    pub prefixes: Vec<EcoString>,
}

impl Declared<'_> {
    pub(super) fn lay_out_namespaces(&mut self, loaded: &Loaded) -> Namespaces {
        let mut spaces = Namespaces {
            holding: vec![vec![]; loaded.files.len()],
            prefixes: vec!["".into()],
            ..Namespaces::default()
        };
        let mut starts = vec![loaded.roots.clone()];
        let mut namespace = 0;
        while let Some(file) = starts.get_mut(namespace).map(Vec::pop) {
            match file {
                None => namespace += 1,
                Some(file) if spaces.holding[file as usize].last() == Some(&namespace) => {}
                Some(file) => {
                    spaces.holding[file as usize].push(namespace);
                    for (used, alias) in &loaded.files[file as usize].uses {
                        match alias {
                            None => starts[namespace].push(*used),
                            Some(_) if spaces.of_alias.contains_key(used) => {}
                            Some(alias) => {
                                spaces.of_alias.insert(*used, starts.len());
                                spaces.prefixes.push(eco_format!("{}{}.", spaces.prefixes[namespace], alias.text));
                                starts.push(vec![*used]);
                            }
                        }
                    }
                }
            }
        }
        let scope = |(file, homes): (&super::load::LoadedFile, &Vec<usize>)| FileScope {
            namespace: homes[0],
            reaches: file.reaches.clone(),
        };
        self.catalog.files = loaded.files.iter().zip(&spaces.holding).map(scope).collect();
        self.catalog.namespaces = vec![FxHashMap::default(); starts.len()];
        self.catalog.roots.clone_from(&loaded.roots);
        spaces
    }
}
