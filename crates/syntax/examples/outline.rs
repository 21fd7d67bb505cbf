//! Prints what the parser finds in each Go file named on standard input, one line per item.
//! The conformance suite prints the same from go/parser and compares.

use std::io::{self, BufWriter, Write};

use typekube_syntax::ast::{DeclarationKind, File, Function, Parameter, Type, TypeKind, ValueSpec};
use typekube_syntax::{CommentGroup, Source, Span, parse};

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for path in io::stdin().lines() {
        let path = path?;
        writeln!(out, "file {path}")?;
        match Source::new(&path, std::fs::read(&path)?).and_then(|source| parse(&source)) {
            Ok(file) => Outline { file: &file, out: &mut out }.print()?,
            Err(error) => writeln!(out, "error {error}")?,
        }
    }
    out.flush()
}

struct Outline<'a, W> {
    file: &'a File,
    out: W,
}

impl<W: Write> Outline<'_, W> {
    fn print(&mut self) -> io::Result<()> {
        let file = self.file;
        writeln!(
            self.out,
            "package {} generated={}",
            file.text(file.package),
            file.is_generated()
        )?;
        self.comment("doc", file.doc)?;
        for declaration in &file.declarations {
            writeln!(self.out, "declaration grouped={}", declaration.grouped)?;
            self.comment("doc", declaration.doc)?;
            match &declaration.kind {
                DeclarationKind::Imports(imports) => {
                    for import in imports {
                        writeln!(
                            self.out,
                            "import {} {}",
                            self.names(import.name.as_slice()),
                            import.path
                        )?;
                    }
                }
                DeclarationKind::Types(specs) => {
                    for spec in specs {
                        let (name, parameters) =
                            (file.text(spec.name), self.names(&spec.parameters));
                        writeln!(self.out, "type {name} [{parameters}] alias={}", spec.is_alias)?;
                        self.comment("doc", spec.doc)?;
                        self.ty(&spec.ty)?;
                    }
                }
                DeclarationKind::Constants(specs) => self.values("const", specs)?,
                DeclarationKind::Variables(specs) => self.values("var", specs)?,
                DeclarationKind::Function(function) => self.function(function)?,
            }
        }
        Ok(())
    }

    fn values(&mut self, keyword: &str, specs: &[ValueSpec]) -> io::Result<()> {
        for spec in specs {
            writeln!(self.out, "{keyword} {}", self.names(&spec.names))?;
            self.comment("doc", spec.doc)?;
            spec.ty.iter().try_for_each(|ty| self.ty(ty))?;
            for value in &spec.values {
                writeln!(self.out, "value {}", value.span.range().len())?;
            }
        }
        Ok(())
    }

    fn function(&mut self, function: &Function) -> io::Result<()> {
        let body = function.body.map_or(0, |body| body.range().len());
        writeln!(self.out, "func {} body={body}", self.file.text(function.name))?;
        function.receiver.iter().try_for_each(|receiver| self.ty(receiver))?;
        self.parameters("parameter", &function.parameters)?;
        self.parameters("result", &function.results)
    }

    fn parameters(&mut self, label: &str, parameters: &[Parameter]) -> io::Result<()> {
        for parameter in parameters {
            writeln!(self.out, "{label} count={}", parameter.count)?;
            self.ty(&parameter.ty)?;
        }
        Ok(())
    }

    fn ty(&mut self, ty: &Type) -> io::Result<()> {
        let (label, inner): (String, Vec<&Type>) = match &ty.kind {
            TypeKind::Name { package, name, arguments } => {
                let name =
                    format!("name {}.{}", self.names(package.as_slice()), self.file.text(*name));
                (name, arguments.iter().collect())
            }
            TypeKind::Pointer(element) => ("pointer".into(), vec![element]),
            TypeKind::Slice(element) => ("slice".into(), vec![element]),
            TypeKind::Array { length, element } => {
                (format!("array {}", length.span.range().len()), vec![element])
            }
            TypeKind::Map { key, value } => ("map".into(), vec![key, value]),
            TypeKind::Struct(fields) => (format!("struct {}", fields.len()), vec![]),
            TypeKind::Interface { is_empty } => (format!("interface empty={is_empty}"), vec![]),
            TypeKind::Function => ("function".into(), vec![]),
            TypeKind::Channel => ("channel".into(), vec![]),
        };
        writeln!(self.out, "{label}")?;
        if let TypeKind::Struct(fields) = &ty.kind {
            for field in fields {
                let json = self.file.tag(field).get("json").unwrap_or("(none)".into());
                writeln!(self.out, "field {} json={json}", self.names(&field.names))?;
                self.comment("doc", field.doc)?;
                self.comment("trailing", field.trailing)?;
                self.ty(&field.ty)?;
            }
        }
        inner.into_iter().try_for_each(|ty| self.ty(ty))
    }

    fn comment(&mut self, label: &str, group: Option<CommentGroup>) -> io::Result<()> {
        let Some(group) = group else { return Ok(()) };
        writeln!(self.out, "{label} {}", group.text(&self.file.source).replace('\n', "\\n"))
    }

    fn names(&self, names: &[Span]) -> String {
        names.iter().map(|&name| self.file.text(name)).collect::<Vec<_>>().join(",")
    }
}
