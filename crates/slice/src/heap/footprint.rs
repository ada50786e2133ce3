//! The cells that each quad may read and write.

use std::cell::OnceCell;

use quadra_alias::{Accesses, Aliasing, Exit, Path, Touch};
use quadra_dataflow::{FixedBitSet, bits};
use quadra_ir::{Body, Const, EntityRef, Linked, LoaderId, Op, Place, QuadId, Reg};

/// What one quad reads, or what it writes.
#[derive(Clone, Debug)]
pub(super) enum Footprint {
    Nothing,
    /// The cell of a load or store.
    One(Cell),
    /// The cells of a call's summary.
    Some(Vec<Path>),
    /// Any cell that other code can reach; as a write, final fields only if it runs a constructor.
    Anything {
        constructs: bool,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    path: Path,
    /// The only register that ever holds the array.
    private_to: Option<Reg>,
    index: Option<Const>,
    is_final: bool,
}

pub(super) struct Footprints<'a> {
    body: &'a Body,
    aliasing: &'a Aliasing<'a>,
    accesses: Accesses<'a>,
    private_arrays: FixedBitSet,
    /// Reads and writes. Summing up a call is costly, and a slice may never meet it.
    known: Vec<OnceCell<[Footprint; 2]>>,
}

impl<'a> Footprints<'a> {
    pub(super) fn new(body: &'a Body, aliasing: &'a Aliasing<'a>) -> Self {
        let (accesses, known) = (aliasing.accesses(body), vec![OnceCell::new(); body.quad_bound()]);
        Self { body, aliasing, accesses, private_arrays: private_arrays(body), known }
    }

    pub(super) fn reads(&self, quad: QuadId) -> &Footprint {
        &self.of(quad)[0]
    }

    pub(super) fn writes(&self, quad: QuadId) -> &Footprint {
        &self.of(quad)[1]
    }

    /// The cell that `quad` itself loads or stores.
    pub(super) fn cell(&self, quad: QuadId) -> Footprint {
        let Some((path, access)) = self.accesses.path(quad).zip(self.body[quad].op.heap_access())
        else {
            return Footprint::Nothing;
        };
        let (array, index) = match access.place {
            Place::Element { array, index, .. } => (array.reg(), index.constant()),
            Place::Field { .. } | Place::Static { .. } => (None, None),
        };
        let program = self.aliasing.program();
        let is_final = matches!(
            program.linked(self.body, quad),
            Some(Linked::Field(field)) if program.field(field).flags.is_final()
        );
        let private_to = array.filter(|reg| self.private_arrays.contains(reg.index()));
        Footprint::One(Cell { path, private_to, index, is_final })
    }

    /// Whether the writes may touch a cell of the reads.
    pub(super) fn meet(&self, writes: &Footprint, reads: &Footprint) -> bool {
        use Footprint::{Anything, Nothing, One, Some};
        let any = |paths: &[Path], path| paths.iter().any(|it| self.aliasing.may_alias(it, path));
        match (writes, reads) {
            (Nothing, _) | (_, Nothing) => false,
            (One(a), One(b)) => {
                a.private_to == b.private_to
                    && a.index.zip(b.index).is_none_or(|(a, b)| a == b)
                    && self.aliasing.may_alias(&a.path, &b.path)
            }
            (One(cell), _) | (_, One(cell)) if cell.private_to.is_some() => false,
            (Anything { constructs }, One(cell)) => *constructs || !cell.is_final,
            (Anything { .. }, _) | (_, Anything { .. }) => true,
            (One(cell), Some(paths)) | (Some(paths), One(cell)) => any(paths, &cell.path),
            (Some(writes), Some(reads)) => reads.iter().any(|path| any(writes, path)),
        }
    }

    fn of(&self, quad: QuadId) -> &[Footprint; 2] {
        self.known[quad.index()].get_or_init(|| self.summarize(quad))
    }

    fn summarize(&self, id: QuadId) -> [Footprint; 2] {
        let (program, quad) = (self.aliasing.program(), &self.body[id]);
        // What a callee does on its way to throwing matters only to a handler here.
        let exit = if quad.handlers.is_empty() { Exit::Normal } else { Exit::Any };
        let mut summary = self.accesses.summary(id, exit);
        // The method's own class is initialized, and the JDK's initializers set up only the JDK.
        let own = program.method_class(self.body.method());
        summary.assume_initialized(|class| {
            program.class_loader(class) == LoaderId::BOOT
                || program.ancestry(own).chain.contains(&class)
        });
        if !summary.is_bounded() {
            let constructs = matches!(
                quad.op,
                Op::Call { method, .. }
                    if program.method_ref_name(method).signature.name == program.well_known().init
            );
            return [Footprint::Anything { constructs: false }, Footprint::Anything { constructs }];
        }
        let listed = |touches: &[Touch]| match touches {
            [] => Footprint::Nothing,
            _ => Footprint::Some(touches.iter().map(|touch| touch.path.clone()).collect()),
        };
        match quad.op.heap_access() {
            Some(access) if access.stored.is_some() => [Footprint::Nothing, self.cell(id)],
            Some(_) => [self.cell(id), Footprint::Nothing],
            None => [listed(summary.reads()), listed(summary.writes())],
        }
    }
}

/// The registers that only ever hold an array made here, and never hand it on while the method
/// runs. Types alone would let every call, and every other array of the type, touch it.
fn private_arrays(body: &Body) -> FixedBitSet {
    let mut private = bits::full(body.reg_bound());
    body.params().iter().for_each(|reg| private.remove(reg.index()));
    for quad in body.quads().map(|id| &body[id]) {
        let mut share = |reg: Reg| private.remove(reg.index());
        if !matches!(quad.op, Op::NewArray { .. }) {
            quad.result.into_iter().for_each(&mut share);
        }
        match &quad.op {
            Op::ArrayStore { value, .. } => value.reg().into_iter().for_each(share),
            Op::ArrayLoad { .. } | Op::ArrayLength { .. } | Op::Return { .. } => {}
            op if op.is_check() => {}
            op => op.for_each_use(share),
        }
    }
    private
}
