//! What is known of the class of a reference, from its definition and from the tests that it passed.

use quadra_ir::{
    Adjacency, Body, ClassId, ClassRef, Const, Loadable, LoaderId, Op, Operand, QuadId, Reg, Type,
};
use smallvec::SmallVec;

use super::{Definitions, Point, Points, Scope};
use crate::Context;

/// How many definitions one question may visit.
const FUEL: u32 = 32;

/// A reference is null or an instance of `class`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The class.
    pub class: ClassId,
    /// Whether subclasses are ruled out.
    pub is_exact: bool,
}

type Bounds = SmallVec<Bound, 2>;

/// The classes of the references of a body in SSA form.
///
/// A declared class is trusted, since the JVM's verifier holds code to it. A declared interface is
/// not: to the verifier, any object will do.
pub struct Types<'a> {
    body: &'a Body,
    cx: &'a Context<'a>,
    definitions: &'a Definitions,
    points: &'a Points,
    /// The casts and type tests of each register, and where they have passed.
    tests: Adjacency<Reg, (QuadId, Scope)>,
}

struct Search {
    fuel: u32,
    phis: SmallVec<Reg, 4>,
}

impl<'a> Types<'a> {
    /// Gathers the tests. Nothing is linked or loaded until it is asked about.
    pub fn new(
        body: &'a Body,
        cx: &'a Context,
        definitions: &'a Definitions,
        points: &'a Points,
    ) -> Self {
        let tests = points.quads(body).filter_map(|(block, quad, point)| {
            let (test, scope) = match body[quad].op {
                Op::Cast { .. } => (quad, points.after(body, block, quad, point)),
                Op::Branch { .. } => {
                    let (test, passed, _) = definitions.type_test(body, block)?;
                    (test, points.beyond(body, block, passed))
                }
                _ => return None,
            };
            Some((definitions.source(body, tested(&body[test].op)?).reg()?, (test, scope)))
        });
        let tests: Vec<_> = tests.collect();
        Self {
            body,
            cx,
            definitions,
            points,
            tests: Adjacency::new(body.reg_bound(), tests.iter().copied()),
        }
    }

    /// All that is known of `value` at `point`; `None` if it is null.
    pub fn bounds(&self, value: Operand, point: Point) -> Option<SmallVec<Bound, 2>> {
        self.search(value, point, &mut Search { fuel: FUEL, phis: SmallVec::new() })
    }

    /// The class that `value` has at `point`, unless it is null.
    pub fn exact_class(&self, value: Operand, point: Point) -> Option<ClassId> {
        let bounds = self.bounds(value, point)?;
        let exact = bounds.iter().find(|it| it.is_exact);
        exact
            .or_else(|| bounds.iter().find(|it| self.cx.has_no_subclass(it.class)))
            .map(|it| it.class)
    }

    /// Whether `value` is an instance of `class` at `point`, unless it is null.
    pub fn is_instance(&self, value: Operand, class: ClassId, point: Point) -> Option<bool> {
        let program = self.cx.program();
        let Some(bounds) = self.bounds(value, point) else { return Some(true) };
        let is_plain =
            |class| !program.is_array(class) && !program.class(class).flags.is_interface();
        let excludes = |it: &Bound| {
            it.is_exact
                || is_plain(it.class) && is_plain(class) && !program.is_subtype(class, it.class)
        };
        match bounds.iter().any(|it| program.is_subtype(it.class, class)) {
            true => Some(true),
            false => bounds.iter().any(excludes).then_some(false),
        }
    }

    /// Whether a store of `value` in `array` at `point` is sure to pass its check.
    pub fn can_hold(&self, array: Operand, value: Operand, point: Point) -> bool {
        let (program, source) = (self.cx.program(), |it| self.definitions.source(self.body, it));
        let is_from_it = match self.definitions.op(self.body, source(value)) {
            Some(&Op::ArrayLoad { array: from, .. }) => source(from) == source(array),
            _ => source(value) == Operand::NULL,
        };
        let fits = |component| {
            program.class_symbol(component) == program.well_known().object
                || self.is_instance(value, component, point) == Some(true)
        };
        is_from_it
            || self
                .exact_class(array, point)
                .and_then(|it| program.component_class(it))
                .is_some_and(fits)
    }

    /// The outcome of an `instanceof` or `has_class` quad at `point` for a `value` that is not null.
    pub fn passes(&self, test: QuadId, value: Operand, point: Point) -> Option<bool> {
        let class = self.cx.linked_class(self.body, test)?;
        match (&self.body[test].op, self.is_instance(value, class, point)?) {
            (Op::HasClass { .. }, true) => {
                self.exact_class(value, point).map(|exact| exact == class)
            }
            (_, is_instance) => Some(is_instance),
        }
    }

    fn search(&self, value: Operand, point: Point, search: &mut Search) -> Option<Bounds> {
        const MOST_TESTS: usize = 32;
        let reg = match self.definitions.source(self.body, value) {
            Operand::Reg(reg) => reg,
            Operand::Const(Const::String(_)) => {
                let string = Type::Object(self.cx.program().well_known().string);
                return Some(self.declared(LoaderId::BOOT, string));
            }
            Operand::Const(_) => return None,
        };
        let mut bounds = self.by_definition(reg, point, search)?;
        let passed =
            self.tests.of(reg).iter().rev().take(MOST_TESTS).filter(|it| it.1.contains(point));
        bounds.extend(passed.filter_map(|&(test, _)| {
            let is_exact = matches!(self.body[test].op, Op::HasClass { .. });
            Some(Bound { class: self.cx.linked_class(self.body, test)?, is_exact })
        }));
        Some(bounds)
    }

    fn by_definition(&self, reg: Reg, point: Point, search: &mut Search) -> Option<Bounds> {
        let (body, program) = (self.body, self.cx.program());
        let Some((quad, block)) = self.definitions.place(reg) else {
            return Some(self.of_parameter(reg));
        };
        let member = |class: ClassRef, ty| self.declared(program.class_ref_loader(class), ty);
        Some(match &body[quad].op {
            Op::New { .. } | Op::NewArray { .. } | Op::NewMultiArray { .. } => self
                .cx
                .linked_class(body, quad)
                .map(|class| Bound { class, is_exact: true })
                .into_iter()
                .collect(),
            Op::LoadConstant { constant: Loadable::Class(_) } => {
                self.declared(LoaderId::BOOT, Type::Object(program.well_known().class))
            }
            Op::GetField { .. } | Op::GetStatic { .. }
                if let Some(class) = self.cx.facts_of_load(body, quad).class =>
            {
                SmallVec::from([Bound { class, is_exact: true }])
            }
            Op::GetField { field, .. } | Op::GetStatic { field } => {
                let name = program.field_ref_name(*field);
                member(name.class, name.ty)
            }
            Op::Call { method, .. } => {
                let name = program.method_ref_name(*method);
                member(name.class, program.prototype(name.signature.ty).result?)
            }
            // A loop's own value adds nothing to the values that enter the loop.
            Op::Phi { .. } if search.phis.contains(&reg) => return None,
            _ if search.fuel == 0 => Bounds::new(),
            Op::ArrayLoad { array, .. } => {
                search.fuel -= 1;
                let outer = std::mem::take(&mut search.phis);
                let arrays = self.search(*array, point, search).unwrap_or_default();
                search.phis = outer;
                let components = arrays.iter().filter_map(|it| program.component_class(it.class));
                components.map(|class| Bound { class, is_exact: false }).collect()
            }
            Op::Phi { inputs } if inputs.len() <= FUEL as usize => {
                search.fuel -= 1;
                search.phis.push(reg);
                let mut common: Option<Bounds> = None;
                for &(from, input) in inputs {
                    if common.as_ref().is_none_or(|it| !it.is_empty())
                        && let Some(other) =
                            self.search(input, self.points.on_edge(body, from, block), search)
                    {
                        common = Some(
                            common.map_or(other.clone(), |common| self.either(&common, &other)),
                        );
                    }
                }
                search.phis.pop();
                return common;
            }
            _ => Bounds::new(),
        })
    }

    /// The bounds of each side that the other side meets too.
    fn either(&self, a: &Bounds, b: &Bounds) -> Bounds {
        let is_met = |bound: Bound, by: &Bounds| match bound.is_exact {
            true => by.contains(&bound),
            false => by.iter().any(|it| self.cx.program().is_subtype(it.class, bound.class)),
        };
        let mut common = Bounds::new();
        for bound in a.iter().chain(b).flat_map(|&it| [it, Bound { is_exact: false, ..it }]) {
            if is_met(bound, a) && is_met(bound, b) && !common.contains(&bound) {
                common.push(bound);
            }
        }
        common
    }

    fn of_parameter(&self, reg: Reg) -> Bounds {
        let (program, params) = (self.cx.program(), self.body.params());
        let class = program.method_class(self.body.method());
        let declared = &program.prototype(program.signature(self.body.method()).ty).params;
        let Some(from_end) = params.iter().rev().position(|&it| it == reg) else {
            return Bounds::new();
        };
        let ty = declared.iter().rev().nth(from_end).copied();
        self.declared(
            program.class_loader(class),
            ty.unwrap_or(Type::Object(program.class_symbol(class))),
        )
    }

    fn declared(&self, loader: LoaderId, ty: Type) -> Bounds {
        match ty.class_name().and_then(|name| self.cx.trusted_class(loader, name)) {
            Some(class) => SmallVec::from([Bound { class, is_exact: false }]),
            None => Bounds::new(),
        }
    }
}

fn tested(op: &Op) -> Option<Operand> {
    match *op {
        Op::Cast { value, .. } | Op::InstanceOf { value, .. } | Op::HasClass { value, .. } => {
            Some(value)
        }
        _ => None,
    }
}
