//! Finds the operations that accept or return something, nearest first, by walking the baked links upward.

use std::cell::Cell;
use std::collections::VecDeque;

use foldhash::HashSet;

use crate::model::{Archive, Direction, FieldName, OperationId, Site, StructureId, UsersId};
use crate::store::{KeyId, RowId};

pub(crate) struct Use {
    pub operation: OperationId,
    /// Whether it is in the request or in a response.
    pub direction: Direction,
    /// The `part` path that leads to it.
    pub path: String,
}

/// How many links the walks of one call may follow between them. In a cyclic API each walk could cover all of it.
pub(crate) struct Budget(Cell<usize>);

impl Default for Budget {
    fn default() -> Self {
        /// Enough for one whole walk over the largest public specs.
        const LINKS: usize = 200_000;
        Self(Cell::new(LINKS))
    }
}

impl Budget {
    /// For a call that makes one walk only, which is linear in the API.
    pub fn unlimited() -> Self {
        Self(Cell::new(usize::MAX))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    fn spend(&self, links: usize) {
        self.0.set(self.0.get().saturating_sub(links));
    }
}

/// Which operations a walk may yield.
pub(crate) type Admits<'f> = &'f dyn Fn(OperationId) -> bool;

/// The operations that have a field as a parameter, then those that hold it in a schema.
pub(crate) fn of_field<'a>(
    archive: &'a Archive,
    field: &'a FieldName<'a>,
    admits: Admits<'a>,
    budget: &'a Budget,
) -> impl Iterator<Item = Use> {
    let name = field.name;
    let as_parameter =
        move |&operation| Use { operation, direction: Direction::Request, path: ["parameters.", name].concat() };
    let parameters = field.parameters.iter().filter(|&&operation| admits(operation)).map(as_parameter);
    parameters.chain(Uses::new(archive, &field.structures, Some(name), admits, budget))
}

struct Step {
    structure: StructureId,
    direction: Direction,
    /// The field that leads from here toward the start, and the step that it leads to.
    field: Option<KeyId>,
    next: Option<usize>,
}

/// Yields each operation at most once per direction, with its shortest path.
pub(crate) struct Uses<'a> {
    archive: &'a Archive,
    steps: Vec<Step>,
    queue: VecDeque<usize>,
    visited: HashSet<(StructureId, Direction)>,
    listed: HashSet<(OperationId, Direction)>,
    /// The operations of the last step taken.
    pending: (usize, std::vec::IntoIter<(OperationId, Site)>),
    /// The name of the field that is sought, if it is not a whole structure.
    leaf: Option<&'a str>,
    admits: Admits<'a>,
    budget: &'a Budget,
}

impl<'a> Uses<'a> {
    pub fn new(
        archive: &'a Archive,
        starts: &[(StructureId, Direction)],
        leaf: Option<&'a str>,
        admits: Admits<'a>,
        budget: &'a Budget,
    ) -> Self {
        let steps: Vec<_> = starts
            .iter()
            .map(|&(structure, direction)| Step { structure, direction, field: None, next: None })
            .collect();
        let (queue, visited) = ((0..steps.len()).collect(), starts.iter().copied().collect());
        Self {
            archive,
            steps,
            queue,
            visited,
            listed: HashSet::default(),
            pending: (0, Vec::new().into_iter()),
            leaf,
            admits,
            budget,
        }
    }

    fn advance(&mut self) -> Option<()> {
        if self.budget.is_spent() {
            return None;
        }
        let at = self.queue.pop_front()?;
        let Step { structure, direction, .. } = self.steps[at];
        let users = self.archive.row(UsersId::new(structure.index()));
        self.budget.spend(1 + users.structures.len() + users.operations.len());
        for holder in users.structures {
            let Some(direction) = holder.direction.meet(direction) else { continue };
            if !self.visited.contains(&(holder.structure, Direction::Both))
                && self.visited.insert((holder.structure, direction))
            {
                if holder.field.is_some() {
                    self.queue.push_back(self.steps.len())
                } else {
                    self.queue.push_front(self.steps.len())
                }
                self.steps.push(Step { structure: holder.structure, direction, field: holder.field, next: Some(at) });
            }
        }
        self.pending = (at, users.operations.into_iter());
        Some(())
    }

    fn path(&self, operation: OperationId, place: Site, from: usize) -> String {
        let archive = self.archive;
        let mut path = match place {
            Site::Parameter(at) => {
                ["parameters.", archive.get(archive.get(archive.row(operation).details).parameters[at as usize]).name]
                    .concat()
            }
            Site::Body => "body".to_owned(),
            Site::Response(status) => ["responses.", archive.key(status)].concat(),
        };
        let steps = std::iter::successors(Some(&self.steps[from]), |step| Some(&self.steps[step.next?]));
        for name in steps.filter_map(|step| step.field).map(|field| archive.key(field)).chain(self.leaf) {
            path.extend([".", name]);
        }
        path
    }
}

impl Iterator for Uses<'_> {
    type Item = Use;

    fn next(&mut self) -> Option<Use> {
        loop {
            let Some((operation, place)) = self.pending.1.next() else {
                self.advance()?;
                continue;
            };
            if !(self.admits)(operation) {
                continue;
            }
            let is_response = matches!(place, Site::Response(_));
            let direction = if is_response { Direction::Response } else { Direction::Request };
            let travels = self.steps[self.pending.0].direction;
            let carried = || self.archive.row(operation).role.directions()[usize::from(is_response)];
            if (travels == Direction::Both || travels == carried()) && self.listed.insert((operation, direction)) {
                return Some(Use { operation, direction, path: self.path(operation, place, self.pending.0) });
            }
        }
    }
}
