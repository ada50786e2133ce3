//! The formats of java-callgraph and of the JCG test suite.

use std::io::{self, Write};

use quadra_callgraph::{CallSite, SiteKind};
use quadra_ir::{CallKind, MethodId, Program, Signature, Symbol, Type};
use rayon::prelude::*;
use serde_json::json;

use super::Listing;
use crate::output::{JsonList, Sink};

impl Listing<'_> {
    pub(super) fn write_java_callgraph(&self, out: &mut Sink) -> io::Result<()> {
        let program = self.program;
        let spell = |&(_, method): &(String, MethodId)| {
            let params = program.prototype(program.signature(method).ty).params.iter();
            let params: Vec<_> = params.map(|&it| program.show_type(it)).collect();
            let name = quadra_ir::text::printable(program.method_name(method));
            format!(
                "{}:{name}({})",
                program.show_class(program.method_class(method)),
                params.join(",")
            )
        };
        let names: Vec<_> = self.methods.par_iter().map(spell).collect();
        let lines = |_: &Self, caller| {
            let mut calls = Vec::new();
            for site in self.sites(caller) {
                let named = site.callees().iter().map(|&it| (it, true));
                for (callee, is_named) in
                    named.chain(site.implicit_callees().iter().map(|&it| (it, false)))
                {
                    calls.extend(
                        self.numbers
                            .get(&callee)
                            .map(|&it| (&names[it], call_letter(program, site, callee, is_named))),
                    );
                }
            }
            calls.sort_unstable();
            calls.dedup();
            let caller = &names[self.numbers[&caller]];
            calls
                .into_iter()
                .map(|(callee, letter)| format!("M:{caller} ({letter}){callee}\n"))
                .collect()
        };
        self.for_each(lines, |it| out.write_all(it.as_bytes()))
    }

    pub(super) fn write_jcg(&self, out: &mut Sink) -> io::Result<()> {
        let program = self.program;
        let spell = |it: &(String, MethodId)| {
            jcg_method(
                program,
                program.class_symbol(program.method_class(it.1)),
                program.signature(it.1),
            )
        };
        let records: Vec<_> = self.methods.par_iter().map(spell).collect();
        let method = |_: &Self, method| {
            let mut sites = Vec::new();
            for site in self.sites(method) {
                let (line, pc) = (site.line.map_or(-1, i64::from), site.offset);
                let mut add = |declared: &str, targets: &str| {
                    sites.push(format!(r#"{{"declaredTarget":{declared},"line":{line},"pc":{pc},"targets":[{targets}]}}"#));
                };
                let spelt = |methods: &[MethodId]| -> Vec<_> {
                    self.numbered(methods.iter().copied())
                        .into_iter()
                        .map(|it| &*records[it])
                        .collect()
                };
                if let SiteKind::Call(_, named) = site.kind {
                    let name = program.method_ref_name(named);
                    add(
                        &jcg_method(program, program.class_ref_name(name.class), name.signature),
                        &spelt(site.callees()).join(","),
                    );
                }
                spelt(site.implicit_callees()).into_iter().for_each(|it| add(it, it));
            }
            format!(
                r#"{{"method":{},"callSites":[{}]}}"#,
                records[self.numbers[&method]],
                sites.join(",")
            )
        };
        let mut list = JsonList::open(out, "reachableMethods")?;
        self.for_each(method, |it| list.push(out, it))?;
        list.close(out)
    }
}

/// An implicit call takes the letter of the instruction that could have made it.
fn call_letter(program: &Program, site: &CallSite, callee: MethodId, is_named: bool) -> char {
    match site.kind {
        SiteKind::Call(CallKind::Interface, _) if is_named => 'I',
        SiteKind::Call(CallKind::Special | CallKind::Direct, _) if is_named => 'O',
        SiteKind::Dynamic => 'D',
        _ if program.method(callee).flags.is_static() => 'S',
        _ if program.signature(callee).name == program.well_known().init => 'O',
        _ => 'M',
    }
}

fn jcg_method(program: &Program, class: Symbol, signature: Signature) -> String {
    let prototype = program.prototype(signature.ty);
    let parameters: Vec<_> =
        prototype.params.iter().map(|&it| program.type_descriptor(it)).collect();
    let record = json!({
        "name": program.text(signature.name),
        "declaringClass": program.type_descriptor(Type::Object(class)),
        "returnType": prototype.result.map_or("V".into(), |it| program.type_descriptor(it)),
        "parameterTypes": parameters,
    });
    record.to_string()
}
