//! A named transformation of one body.

use std::fmt;
use std::sync::Arc;

use quadra_ir::{Body, Form};

use crate::Context;

/// A named transformation of one body. It says whether it changed anything.
#[derive(Clone)]
pub struct Pass {
    name: &'static str,
    form: Option<Form>,
    code: Code,
}

type Function = dyn Fn(&mut Body, &Context) -> bool + Send + Sync;

#[derive(Clone)]
enum Code {
    BuiltIn(fn(&mut Body, &Context) -> bool),
    Custom(Arc<Function>),
}

impl Pass {
    /// A pass of your own. The driver first converts the body to `form`; `None` takes either.
    pub fn new(
        name: &'static str,
        form: Option<Form>,
        run: impl Fn(&mut Body, &Context) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { name, form, code: Code::Custom(Arc::new(run)) }
    }

    pub(crate) const fn built_in(
        name: &'static str,
        form: Option<Form>,
        run: fn(&mut Body, &Context) -> bool,
    ) -> Self {
        Self { name, form, code: Code::BuiltIn(run) }
    }

    /// The name by which plans, dumps and timings know it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The form that it needs; `None` if it takes either.
    pub fn form(&self) -> Option<Form> {
        self.form
    }

    /// Runs the pass on a body that has its form.
    pub fn run(&self, body: &mut Body, cx: &Context) -> bool {
        match &self.code {
            Code::BuiltIn(run) => run(body, cx),
            Code::Custom(run) => run(body, cx),
        }
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
