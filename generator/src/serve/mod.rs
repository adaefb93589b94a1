//! Docs that are baked in memory, and baked again on request or when their files change.

mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Instant;

use serde_json::{Value, json};
use specbake_runtime::bundle::Bundle;
use specbake_runtime::server::Live;

pub use self::watch::watch;
use crate::bake::load::{Input, Spec};
use crate::bake::{Options, Outcome, bake};

type Reply = (Result<String, String>, Value);

pub struct Served {
    options: Options,
    current: RwLock<Arc<Bundle>>,
    /// Held for the length of a bake: when the last one began, and how it went.
    last_reload: Mutex<Option<(Instant, Reply)>>,
    inputs: Mutex<Vec<Input>>,
}

/// A panic in one bake must not end all later ones, and what these locks hold is always whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn operation_count(bundle: &Bundle) -> u32 {
    bundle.archive().root().operations.rows()
}

impl Served {
    pub fn new(options: Options, bundle: Bundle, inputs: Vec<Input>) -> Self {
        Self {
            options,
            current: RwLock::new(Arc::new(bundle)),
            last_reload: Mutex::new(None),
            inputs: Mutex::new(inputs),
        }
    }

    fn bake_again(&self) -> Reply {
        let (source, previous) = (self.options.load.spec.to_string(), operation_count(&self.bundle()));
        let failed = |reason: &str| {
            let error = format!("The reload failed, so the earlier docs stay in use.\n{reason}");
            (Err(error.clone()), json!({ "error": error, "source": source, "activeOperationCount": previous }))
        };
        if matches!(self.options.load.spec, Spec::Stdin) {
            return failed("A spec from standard input cannot be read twice.");
        }
        let Outcome { baked, report, mut inputs } = bake(&self.options);
        let Ok(baked) = baked else {
            // A bake that stopped early did not come to all of the files, and a fix may be in any of them.
            let mut known = lock(&self.inputs);
            let unread: Vec<Input> = known.drain(..).filter(|old| !inputs.iter().any(|new| new.is_same(old))).collect();
            inputs.extend(unread);
            *known = inputs;
            return failed(&report.errors());
        };
        let (version, bundle) = (baked.version, baked.into_bundle());
        let count = operation_count(&bundle);
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(bundle);
        *lock(&self.inputs) = inputs;
        let warnings: Vec<Value> =
            report.tally().map(|(message, count)| json!({ "message": message, "count": count })).collect();
        let lines: String = report.tally().map(|(message, count)| format!("\n{count} × {message}")).collect();
        let reply = json!({ "source": source, "version": version.number(), "previousOperationCount": previous, "operationCount": count, "validationWarnings": warnings });
        (Ok(format!("Reloaded {source}: {count} operations, {previous} before.{lines}")), reply)
    }
}

impl Live for Served {
    fn bundle(&self) -> Arc<Bundle> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Callers share a bake that began after they asked. One that was already under way may have missed their edit.
    fn reload(&self) -> Reply {
        let asked = Instant::now();
        let mut last = lock(&self.last_reload);
        match &*last {
            Some((began, reply)) if *began > asked => reply.clone(),
            _ => last.insert((Instant::now(), self.bake_again())).1.clone(),
        }
    }
}
