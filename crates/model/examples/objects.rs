//! Decodes and patches objects of any Go types, served or not, for the conformance suite.
//!
//! Its arguments are patterns. Each line of its input is a [`Request`], and is answered by a line
//! with an `object` or an `error`.

use std::error::Error;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use typekube_api::Catalog;
use typekube_loader::Loader;
use typekube_model::builtin::Definitions;
use typekube_model::{Model, catalog};
use typekube_object::patch::{Patch, Type};
use typekube_object::protobuf;

#[derive(Deserialize)]
#[serde(untagged)]
enum Request {
    Decode { definition: String, file: PathBuf },
    Patch { definition: String, object: Value, media: String, patch: Value },
}

fn main() -> Result<(), Box<dyn Error>> {
    let loader = Loader::new(&std::env::current_dir()?, None);
    let model = Model::new(&loader);
    let patterns: Vec<String> = std::env::args().skip(1).collect();
    let matches = loader.find(&patterns).map_err(|error| error.message)?;
    let packages = model.packages(&matches).map_err(|errors| format!("{errors:?}"))?;
    let structs = packages
        .iter()
        .flat_map(|package| package.types())
        .filter(|decl| decl.own_struct().is_some());
    let structs: Vec<_> = structs.map(|decl| decl.named()).collect();

    let (mut catalog, mut definitions) = (Catalog::default(), Definitions::default());
    structs.iter().for_each(|named| drop(definitions.add(named)));
    definitions
        .derive()
        .0
        .into_iter()
        .for_each(|(name, schema)| catalog.define(name, schema.into()));
    catalog::define_messages(&mut catalog, structs);

    for line in std::io::stdin().lines() {
        match answer(serde_json::from_str(&line?)?, &catalog) {
            Ok(object) => println!("{}", json!({ "object": object })),
            Err(error) => println!("{}", json!({ "error": error.to_string() })),
        }
    }
    Ok(())
}

fn answer(request: Request, catalog: &Catalog) -> Result<Value, Box<dyn Error>> {
    let document = match request {
        Request::Decode { definition, file } => {
            protobuf::decode(&std::fs::read(file)?, catalog, &definition)?
        }
        Request::Patch { definition, object, media, patch } => {
            let ty = Type::of_media_type(&media).ok_or("no such patch type")?;
            Patch::new(ty, patch.into())?.apply(object, catalog, &definition)?
        }
    };
    Ok(document.value)
}
