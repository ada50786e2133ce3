//! Why each check that is left in a body has stayed.

use quadra_ir::{Body, Cond, Const, Kind, Op, Operand, QuadId};

use crate::analysis::{Definitions, NonNull, Point, Points, Ranges, Types};
use crate::{Context, Optimizer, ssa};

impl Optimizer<'_> {
    /// For each reachable check and cast of `body`, in order of their ids: what could not be proved,
    /// or else the pass that would remove it.
    pub fn explain(&self, body: &Body) -> Vec<(QuadId, String)> {
        let (cx, body) = (&Context::new(self), &ssa::copy_of(body));
        let (definitions, points) = (&Definitions::new(body), &Points::new(body));
        let ranges = Ranges::new(body, cx, definitions, points);
        let types = Types::new(body, cx, definitions, points);
        let explainer = Explainer { body, cx, definitions, ranges, types };
        let quads = points.quads(body);
        let mut reasons: Vec<_> = quads
            .filter_map(|(_, quad, point)| Some((quad, explainer.reason(quad, point)?)))
            .collect();

        let checked = |quad: QuadId| match body[quad].op {
            Op::NullCheck { value } => Some(value),
            _ => None,
        };
        let non_null = NonNull::solve(body, cx, body.quads().filter_map(checked));
        non_null.for_each_quad(|quad, fact| {
            reasons.extend(checked(quad).map(|value| {
                match non_null.analysis().holds(fact, body, value) {
                    true => (quad, needless("null-checks")),
                    false => (quad, format!("{} may be null", explainer.describe(value))),
                }
            }));
        });
        reasons.sort_unstable_by_key(|reason| reason.0);
        reasons
    }
}

struct Explainer<'a> {
    body: &'a Body,
    cx: &'a Context<'a>,
    definitions: &'a Definitions,
    ranges: Ranges<'a>,
    types: Types<'a>,
}

fn needless(pass: &str) -> String {
    format!("it cannot fail: a further run of `{pass}` would remove it")
}

impl Explainer<'_> {
    fn reason(&self, quad: QuadId, point: Point) -> Option<String> {
        let (body, program) = (self.body, self.cx.program());
        let proves = |lhs, cond, rhs| self.ranges.proves(lhs, cond, rhs, point);
        let doubt = |value, fault: &str| format!("{} may be {fault}", self.describe(value));
        Some(match body[quad].op {
            Op::BoundsCheck { array, index } => {
                let fault =
                    match (proves(index, Cond::Ge, 0.into()), proves(index, Cond::Lt, array)) {
                        (true, true) => return Some(needless("ranges")),
                        (true, false) => "too large",
                        (false, true) => "negative",
                        (false, false) => "negative or too large",
                    };
                format!("{} for {}", doubt(index, fault), self.describe(array))
            }
            Op::SizeCheck { value } if proves(value, Cond::Ge, 0.into()) => needless("ranges"),
            Op::SizeCheck { value } => doubt(value, "negative"),
            Op::ZeroCheck { value }
                if body.kind(value) == Kind::Int && proves(value, Cond::Ne, 0.into()) =>
            {
                needless("ranges")
            }
            Op::ZeroCheck { value } => doubt(value, "zero"),
            Op::StoreCheck { array, value } => match self.types.exact_class(array, point) {
                _ if self.types.can_hold(array, value, point) => needless("type-checks"),
                Some(_) => doubt(value, "of a class that the array cannot hold"),
                None => doubt(array, "an array of a narrower class"),
            },
            Op::Cast { class, value } => match self.cx.linked_class(body, quad) {
                None => format!("{} may fail to link", program.show_class_ref(class)),
                Some(class) if self.types.is_instance(value, class, point) == Some(true) => {
                    needless("type-checks")
                }
                Some(_) => doubt(value, "of another class"),
            },
            _ => return None,
        })
    }

    /// Where a value comes from, as the subject of a sentence.
    fn describe(&self, value: Operand) -> String {
        let (body, program) = (self.body, self.cx.program());
        let value = self.definitions.source(body, value);
        let name = value.reg().and_then(|reg| body.reg_name(reg)).map(|it| program.text(it));
        let named = |what: &str| match name {
            Some(name) => format!("the {what} {}", quadra_ir::text::printable(name)),
            None => format!("a {what}"),
        };
        match (value, self.definitions.op(body, value)) {
            (Operand::Const(Const::Int(value)), _) => format!("the constant {value}"),
            (Operand::Const(_), _) => "a constant".to_owned(),
            (_, None) => named("parameter"),
            (_, Some(&(Op::GetField { field, .. } | Op::GetStatic { field }))) => {
                format!("the field {}", program.show_field_ref(field))
            }
            (_, Some(&Op::Call { method, .. })) => {
                format!("the result of {}", program.show_method_ref(method))
            }
            (_, Some(Op::ArrayLoad { .. })) => "an array's element".to_owned(),
            (_, Some(Op::NewArray { .. } | Op::NewMultiArray { .. })) => "a new array".to_owned(),
            (_, Some(Op::New { .. })) => "a new object".to_owned(),
            (_, Some(Op::Phi { .. })) => named("variable"),
            _ => named("computed value"),
        }
    }
}
