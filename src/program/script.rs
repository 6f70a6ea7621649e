//! Commands compiled for a ruleset.

use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::{Function, FunctionId, Program, TableId, Value};
use crate::diagnostic::Sources;

/// Totals as runs from a lowest to a highest, in rising order.
pub type Runs = Arc<[(i64, i64)]>;

/// Possible totals, and the steps that finding them cost.
pub type Surveyed = (Runs, u64);

/// A program with the functions of some commands after its own.
#[derive(Debug, Default)]
pub struct Script {
    pub program: Arc<Program>,
    pub functions: Vec<Function>,
    pub sources: Sources,
    /// The rows that `reached(…)` asks about.
    pub watched: Vec<(TableId, u32)>,
    /// The possible totals found so far, of functions that depend only on their arguments.
    pub surveyed: RwLock<FxHashMap<(FunctionId, Vec<Value>), Surveyed>>,
}

impl Script {
    /// A script with no commands, for running the program's own functions.
    pub fn of(program: &Arc<Program>, sources: &Sources) -> Self {
        Self {
            program: program.clone(),
            functions: vec![],
            sources: sources.clone(),
            watched: vec![],
            surveyed: RwLock::default(),
        }
    }

    #[inline]
    pub fn function(&self, id: FunctionId) -> &Function {
        let own = &self.program.functions;
        own.get(id.index()).unwrap_or_else(|| &self.functions[id.index() - own.len()])
    }
}
