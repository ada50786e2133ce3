//! The part of a study that needs no call graph, and so can be done while that is built.

use std::sync::Arc;

use quadra_alias::{TypeTable, World, own_classes};
use quadra_ir::{MethodId, Program};

use super::StudyOptions;
use super::calls::Verdicts;
use crate::{GraphRequest, Loaded, Project, RootsError};

/// The merged table and, for a study of calls, the verdicts on all the application's sites.
pub struct Groundwork {
    pub(super) world: World,
    pub(super) table: Arc<TypeTable>,
    pub(super) verdicts: Option<Verdicts>,
}

impl Groundwork {
    /// Builds a project, and meanwhile the groundwork for [its study](super::Study::on).
    pub fn with_project(
        loaded: Loaded,
        request: GraphRequest,
        options: &StudyOptions,
        resolves_calls: bool,
    ) -> Result<(Project, Self), RootsError> {
        Project::beside(loaded, request, |program, roots, is_library| {
            let mut this = Self::new(program, is_library, options);
            if resolves_calls {
                this.verdicts = Some(Verdicts::of(program, &this.table, roots, &methods(program)));
            }
            this
        })
    }

    pub(super) fn new(program: &Program, is_library: bool, options: &StudyOptions) -> Self {
        let world = match options.closed_world {
            true => World::Closed,
            false if is_library => World::Library,
            false => World::Program,
        };
        Self { world, table: Arc::new(TypeTable::new(program, world)), verdicts: None }
    }
}

fn methods(program: &Program) -> Vec<MethodId> {
    let is_wanted = |&class: &_| program.try_class(class).is_ok_and(|it| it.is_application);
    let classes = own_classes(program).into_iter().filter(is_wanted);
    classes.flat_map(|class| program.methods(class)).copied().collect()
}
