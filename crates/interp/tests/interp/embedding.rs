//! Calling single methods, handing over bodies, and observing.

use std::sync::Arc;

use quadra_interp::{Access, Address, Cause, Ending, Interest, Observer, Site, Value};
use quadra_ir::{Body, MethodId, Op, Program};

use crate::support::Application;

const MEMBERS: &str = r#"
    static int calls;
    int field;
    static long scale(long a, int b) { calls++; return a * b; }
    static int calls() { return calls; }
    static Object[] describe(String text, byte[] bytes) {
        return new Object[] {text.toUpperCase(), bytes[1], 0.5, null, new Main()};
    }
    static int read(Main main) { return main.field; }
    static int traffic() {
        Main main = new Main();
        Object[] array = {main};
        main.field = 7;
        try { read(null); } catch (NullPointerException e) {}
        System.gc();
        return array[0].hashCode() * 0 + read(main);
    }"#;

#[test]
fn calls_take_values_and_share_the_heap() {
    let application = Application::with_members(MEMBERS);
    let mut interpreter = application.interpreter();
    let mut call = |name, args: &[Value]| interpreter.call(application.method(name), args).unwrap();
    let returned = |value| Ending::Returned(Some(value));
    for _ in 0..2 {
        let outcome = call("scale", &[Value::Int(6), Value::Int(7)]);
        // Three quads to increment, a conversion, a product and a return.
        assert_eq!((outcome.ending, outcome.counts.quads), (returned(Value::Long(42)), 6));
    }
    assert_eq!(call("calls", &[]).ending, returned(Value::Int(2)));
    let args = [Value::String("é".into()), Value::Array(vec![Value::Int(1), Value::Int(-2)])];
    let described = [
        Value::String("É".into()),
        Value::Int(-2),
        Value::Double(0.5),
        Value::Null,
        Value::Object("Main".into()),
    ];
    assert_eq!(call("describe", &args).ending, returned(Value::Array(described.into())));
    let message =
        r#"java.lang.NullPointerException: Cannot read field "field" because "main" is null"#;
    assert_eq!(call("read", &[Value::Null]).ending, Ending::Threw(message.into()));
    let error = interpreter.call(application.method("read"), &[Value::Int(1)]).unwrap_err();
    assert_eq!(error.cause, Cause::Usage("the argument 1 is no Main".into()));
}

#[test]
fn a_body_without_a_needed_check_stops_the_run() {
    let application = Application::with_members(MEMBERS);
    let mut asked = Vec::new();
    let mut interpreter = application.interpreter().with_bodies(|method| {
        asked.push(method);
        let mut body = application.program.lift(method)?;
        let entry = body.entry();
        let check = body[entry].quads.remove(0);
        assert!(matches!(body[check].op, Op::NullCheck { .. }));
        Ok(Arc::new(body))
    });
    let error = interpreter.call(application.method("read"), &[Value::Null]).unwrap_err();
    assert!(error.to_string().contains("lacks a check that would have failed"), "{error}");
    drop(interpreter);
    assert_eq!(asked, [application.method("read")], "the start-up must not ask");
}

struct Recorder<'p> {
    program: &'p Program,
    calls: Vec<String>,
    accesses: Vec<Access>,
    open: Vec<u64>,
}

impl Observer for Recorder<'_> {
    fn interest(&mut self, body: &Body) -> Interest {
        let all = self.program.is_application_method(body.method());
        Interest { calls: all, accesses: all, activations: all, quads: false }
    }

    fn call(&mut self, _: Site<'_>, target: MethodId) {
        self.calls.push(self.program.method_name(target).to_owned());
    }

    fn implicit_call(&mut self, site: Site<'_>, target: MethodId) {
        let class = self.program.show_class(self.program.method_class(target));
        self.calls.push(format!("{} makes {class}", self.program.method_name(site.method())));
    }

    fn access(&mut self, site: Site<'_>, access: Access) {
        assert_eq!(self.open.last(), Some(&site.activation));
        self.accesses.push(access);
    }

    fn enter(&mut self, _: &Body, activation: u64) {
        self.open.push(activation);
    }

    fn leave(&mut self, activation: u64) {
        assert_eq!(self.open.pop(), Some(activation));
    }
}

#[test]
fn an_observer_hears_calls_and_accesses() {
    let application = Application::with_members(MEMBERS);
    let program = &application.program;
    let mut recorder =
        Recorder { program, calls: Vec::new(), accesses: Vec::new(), open: Vec::new() };
    let outcome = application
        .interpreter()
        .with_observer(&mut recorder)
        .call(application.method("traffic"), &[]);
    assert_eq!(outcome.unwrap().ending, Ending::Returned(Some(Value::Int(7))));
    recorder.calls.retain(|it| !it.contains("makes") || it.contains("NullPointer"));
    let thrown = "read makes java.lang.NullPointerException";
    assert_eq!(recorder.calls, ["<init>", "<init>", "read", thrown, "gc", "hashCode", "read"]);
    let element = Address::Element { array: 1, index: 0 };
    let field = Address::Field { object: 2, field: program.fields(application.class("Main"))[1] };
    let expected = [(element, 2, true), (field, 7, true), (element, 2, false), (field, 7, false)];
    assert_eq!(
        recorder.accesses,
        expected.map(|(address, value, is_store)| Access { address, value, is_store })
    );
    assert!(recorder.open.is_empty());
}

#[test]
fn a_first_call_names_its_callers_and_the_initialized_classes() {
    let application = Application::with_members(MEMBERS);
    let (program, read) = (&application.program, application.method("read"));
    let mut heard = None;
    let mut interpreter = application.interpreter().with_bodies_for_calls(|call| {
        if call.method == read {
            heard = Some((call.callers.to_vec(), call.initialized.to_vec()));
        }
        program.body(call.method).cloned()
    });
    interpreter.call(application.method("traffic"), &[]).unwrap();
    drop(interpreter);
    let (callers, initialized) = heard.unwrap();
    let [(caller, quad)] = callers[..] else { panic!("{callers:?}") };
    let Op::Call { method, .. } = program.body(caller).unwrap()[quad].op else { panic!("no call") };
    assert_eq!((caller, program.resolve_method(method)), (application.method("traffic"), Ok(read)));
    assert!(initialized.contains(&program.method_class(read)));
}
